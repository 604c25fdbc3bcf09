package review

import (
	"errors"
	"fmt"
	"strings"

	"relnote/internal/draft"
	"relnote/notes"
	"relnote/notes/style"
)

// Action is what a reviewer does to an entry.
type Action string

// The actions.
const (
	Save          Action = "save"
	SaveAndReview Action = "save-and-review"
	Improve       Action = "improve"
	AcceptLate    Action = "accept-late"
	DeclineLate   Action = "decline-late"
	Hide          Action = "hide"
	Show          Action = "show"
	Review        Action = "review"
	Unreview      Action = "unreview"
)

// verbs start a commit's subject.
var verbs = map[Action]string{
	Save: "Edit", SaveAndReview: "Edit and review", Improve: "Apply the style advice to", AcceptLate: "Accept the late text of",
	DeclineLate: "Decline the late text of", Hide: "Hide", Show: "Restore", Review: "Review", Unreview: "Take back the review of",
}

// Known reports whether a is one of the actions.
func (a Action) Known() bool { return verbs[a] != "" }

// Change is one reviewer's action on one entry.
type Change struct {
	Action Action
	Login  string
	Number int
	// Version is the entry's as the reviewer saw it, or "" if there was none.
	Version string
	// Text and Kind are for saving. An empty Kind leaves the kinds as they are.
	Text, Kind string
	// Late is for AcceptLate and DeclineLate, and Style for Improve.
	Late  draft.Note
	Style style.Preset
}

// ConflictError says that the entry is no longer what the reviewer saw.
type ConflictError struct{ Current draft.Entry }

func (*ConflictError) Error() string { return "someone else has changed this entry" }

// InvalidError says that the draft does not take a change.
type InvalidError struct{ error }

func (e *InvalidError) Unwrap() error { return e.error }

// Subject is that of the change's commit. It has no "#" or "@", which would notify people.
func (c Change) Subject(release string) string {
	return fmt.Sprintf("%s note %d of %s, by %s", verbs[c.Action], c.Number, release, c.Login)
}

// Apply makes the change. After an error the draft must be thrown away.
// A change that is already made, as after a double click, is no conflict.
func (c Change) Apply(d *draft.Draft) error {
	before := find(d, c.Number)
	if err := c.act(d, before); err != nil {
		return &InvalidError{err}
	}
	if before.Version != c.Version && find(d, c.Number).Version != before.Version {
		return &ConflictError{before}
	}
	return nil
}

func (c Change) act(d *draft.Draft, e draft.Entry) error {
	switch c.Action {
	case Save, SaveAndReview:
		if text := strings.TrimSpace(c.Text); text != "" && !(notes.Block{Text: text}).IsNote() {
			return errors.New("NONE or a placeholder would be published as it stands; to take the entry out, hide it")
		}
		err := d.Reword(c.Number, c.Text)
		if err == nil && c.Kind != "" {
			err = d.SetKind(c.Number, c.Kind)
		}
		if err == nil && c.Action == SaveAndReview {
			err = d.SetReviewed(c.Number, c.Login)
		}
		return err
	case Improve:
		return d.Reword(c.Number, style.Advise(e.Record.Text, c.Style, e.Record.ActionRequired).Suggestion)
	case AcceptLate:
		return d.Accept(c.Late)
	case DeclineLate:
		return d.Decline(c.Number, c.Late.Record.Text)
	case Hide, Show:
		return d.SetHidden(c.Number, c.Action == Hide)
	case Review:
		return d.SetReviewed(c.Number, c.Login)
	case Unreview:
		return d.SetReviewed(c.Number, "")
	}
	return errors.New("there is no such action")
}

// find returns the zero Entry for a pull request that has none to show.
func find(d *draft.Draft, number int) draft.Entry {
	for _, e := range d.Entries() {
		if e.Record.PRNumber == number && exists(e) {
			return e
		}
	}
	return draft.Entry{}
}

// exists leaves out a record that has neither an entry nor a text to restore.
func exists(e draft.Entry) bool { return e.Record.Text != "" || !e.Hidden && !e.Withdrawn }
