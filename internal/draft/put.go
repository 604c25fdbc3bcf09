package draft

import (
	"reflect"
	"strings"
	"time"

	"relnote/notes"
)

// Note is what a merged pull request says now.
type Note struct {
	Record   notes.Record
	MergedAt time.Time
	// Forced is the time of the /release-note-edit that stands, if any.
	Forced time.Time
	// Revised is the time of the revision after the merge that the text is from, if any.
	Revised time.Time
	// Unknown says that the note can no longer be read.
	Unknown bool
	// Withdrawn says that the pull request was reverted. A Record without text is withdrawn too.
	Withdrawn bool
}

// Put adds or updates a note, and is idempotent. Hand edits win, unless n.Forced is later than the
// last one applied: then the text is replaced, and a deleted entry returns.
//
// A withdrawn note leaves the page, and its edits are remembered for when it is put again. But if
// its text is "", a reworded entry stays unless forced. One that the draft never had adds nothing.
//
// The draft remembers more than GitHub may: a note that is unknown, or from an earlier revision than
// the one put before, changes no text.
func (d *Draft) Put(in Note) {
	in.Record.Text = strings.ToValidUTF8(in.Record.Text, "\uFFFD")
	n := d.notes[in.Record.PRNumber]
	if n == nil {
		if in.Withdrawn || !in.Record.Published() || in.Record.PRNumber <= noPullRequest {
			return
		}
		n = &note{}
		d.notes[in.Record.PRNumber] = n
	}
	record, state := n.record, n.state
	if in.Unknown || in.Revised.Before(n.Revised) {
		n.keepText(in)
	} else {
		d.update(n, in)
	}
	d.show(n)
	d.touched = d.touched || !reflect.DeepEqual(record, n.record) || !reflect.DeepEqual(state, n.state)
}

func (n *note) keepText(in Note) {
	n.Withdrawn = in.Withdrawn || n.Retracted || n.record.Text == ""
	if !n.Withdrawn && in.Record.Published() {
		n.setFacts(in.Record)
	}
}

func (d *Draft) update(n *note, in Note) {
	hasText, firstMeeting := strings.TrimSpace(in.Record.Text) != "", n.Adopted && n.MergedAt.IsZero()
	if in.Forced.After(n.Forced) {
		n.Forced = in.Forced.UTC()
		n.Edited, n.Adopted, n.Hidden, n.Restored, n.Listed = false, false, false, false, false
		n.setText(n.record.Text)
	}
	if hasText && n.Edited && shows(n.start(), in.Record.Text) {
		n.Edited, n.Adopted, n.record.Text = false, false, in.Record.Text
	}
	if hasText && !n.Edited && n.record.Text != in.Record.Text {
		n.setText(in.Record.Text)
		n.ReviewedBy = ""
	}
	if in.Revised.After(n.Revised) {
		n.Revised = in.Revised.UTC()
	}
	if in.Withdrawn || !in.Record.Published() {
		n.Withdrawn = n.Withdrawn || hasText || !n.Edited
		n.Retracted = n.Withdrawn && !hasText
		return
	}
	n.Withdrawn, n.Retracted, n.Restored = false, false, false
	n.setFacts(in.Record)
	if firstMeeting && len(n.standing) > 0 {
		// Only now is it known where the bot would have put it.
		n.Moved = n.Heading != d.project.Rules.Heading(n.record)
	}
	if !in.MergedAt.IsZero() && !in.MergedAt.Equal(n.MergedAt) {
		n.MergedAt = in.MergedAt.UTC()
	}
}

// setFacts takes from a pull request's record everything that it alone decides.
func (n *note) setFacts(from notes.Record) {
	r := &n.record
	r.PRNumber, r.PRURL, r.Commit, r.Author, r.AuthorURL = from.PRNumber, from.PRURL, from.Commit, from.Author, from.AuthorURL
	r.Areas, r.SIGs, r.Documentation = ownCopy(from.Areas), ownCopy(from.SIGs), ownCopy(from.Documentation)
	r.ActionRequired = from.ActionRequired
	if n.Kind != "" {
		from.Kinds = []string{n.Kind}
	}
	*r = r.WithKinds(ownCopy(from.Kinds))
}

// ownCopy returns nil for an empty list, as reading the JSON does.
func ownCopy[T any](list []T) []T { return append([]T(nil), list...) }

func (n *note) setText(text string) {
	n.record.Text, n.textChanged = text, true
	if len(n.Parked) > 0 {
		n.Parked = ownCopy(n.Parked)
		n.Parked[0].Start = ""
	}
}

func (n *note) setHidden(hidden bool) {
	n.Hidden, n.Restored = hidden, !hidden && n.Withdrawn && n.record.Text != ""
}

// start returns the entry's text as it stands, or would.
func (n *note) start() string {
	if len(n.standing) > 0 {
		return n.standing[0].entry.start
	}
	return notes.EntryStart(n.record.Text)
}

// Move takes a note to another release's draft, with its rewording, hand-chosen heading, copies,
// deletion and review. If that draft has it already, the one there stays, unless only the moved one
// was worked on by hand.
func Move(number int, from, to *Draft) {
	n := from.notes[number]
	if n == nil || from == to {
		return
	}
	from.takeOut(n)
	delete(from.notes, number)
	from.touched = true
	if there := to.notes[number]; there != nil {
		if there.effort() >= n.effort() {
			return
		}
		to.takeOut(there)
	}
	to.notes[number], to.touched = n, true
	to.show(n)
}

// effort ranks how much of people's work would be lost with the note.
func (n *note) effort() int {
	switch {
	case n.Edited:
		return 3
	case n.handEdited():
		return 2
	case n.ReviewedBy != "":
		return 1
	}
	return 0
}
