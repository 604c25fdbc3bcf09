package draft

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"relnote/notes"
)

// ErrNoEntry says that the draft has no record of a pull request.
var ErrNoEntry = errors.New("the draft has no such entry")

func (d *Draft) find(number int) (*note, error) {
	if n := d.notes[number]; n != nil {
		return n, nil
	}
	return nil, fmt.Errorf("#%d: %w", number, ErrNoEntry)
}

// Reword gives an entry a person's text, which then stays like any hand edit.
func (d *Draft) Reword(number int, text string) error {
	n, err := d.find(number)
	if err != nil {
		return err
	}
	text = strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
	switch {
	case text == "":
		return errors.New("the text is empty; to take the entry out, hide it")
	case utf8.RuneCountInString(text) > notes.MaxNoteLength:
		return fmt.Errorf("the text is longer than %d characters", notes.MaxNoteLength)
	case text == n.record.Text || shows(n.start(), text):
		return nil
	}
	n.setText(text)
	n.Edited, d.touched = true, true
	d.show(n)
	return nil
}

// SetKind gives an entry one kind, whatever its labels say from then on, and moves it to that kind's
// heading. One that requires action stays urgent.
func (d *Draft) SetKind(number int, kind string) error {
	n, err := d.find(number)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(d.project.Rules.Sections, func(s notes.Section) bool { return slices.Contains(s.Kinds, kind) }) {
		return fmt.Errorf("%q is not one of this project's kinds", kind)
	}
	if slices.Equal(n.record.Kinds, []string{kind}) && !n.Moved {
		return nil
	}
	n.Kind, n.record, d.touched = kind, n.record.WithKinds([]string{kind}), true
	if home := d.project.Rules.Heading(n.record); len(n.standing) > 0 && n.Heading != home {
		d.replace(n, n.standing[0].entry, d.page.home(home))
	}
	n.Moved = false
	return nil
}

// SetHidden takes an entry off the page or puts it back, with its edits. It also restores a withdrawn one.
func (d *Draft) SetHidden(number int, hidden bool) error {
	n, err := d.find(number)
	if err != nil {
		return err
	}
	if hidden && n.Hidden || !hidden && n.stands() {
		return nil
	}
	n.setHidden(hidden)
	n.Listed, d.touched = false, true
	d.show(n)
	return nil
}

// SetReviewed notes who has reviewed an entry; "" takes that back. A new text from the pull request does too.
func (d *Draft) SetReviewed(number int, by string) error {
	n, err := d.find(number)
	if err == nil && n.ReviewedBy != by {
		n.ReviewedBy, d.touched = by, true
	}
	return err
}
