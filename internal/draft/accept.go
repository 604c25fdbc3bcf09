package draft

import "relnote/notes"

// Accept gives an entry a text that its pull request cannot, and adds the entry if need be.
// It counts as a hand edit, so putting the pull request's own note, or its lack of one, keeps it.
func (d *Draft) Accept(in Note) error {
	number := in.Record.PRNumber
	if n := d.notes[number]; n == nil {
		d.Put(in)
	} else if n.Withdrawn {
		in.Revised = n.Revised
		d.Put(in)
	}
	if err := d.Reword(number, in.Record.Text); err != nil {
		return err
	}
	n := d.notes[number]
	n.Edited, d.touched = true, true
	if in.Record.ActionRequired && len(n.standing) > 0 && !n.Moved && n.Heading != notes.UrgentHeading {
		d.replace(n, n.standing[0].entry, d.page.home(notes.UrgentHeading))
		n.Moved = true
	}
	return nil
}

// Decline records that a reviewer prefers the entry's text to a late one.
func (d *Draft) Decline(number int, late string) error {
	n, err := d.find(number)
	if err == nil && n.Declined != digest(late) {
		n.Declined, d.touched = digest(late), true
	}
	return err
}

// Settles reports whether a late note needs no decision any more: the entry says the same, or it was declined.
func (e Entry) Settles(late string) bool { return e.Record.Text == late || e.declined == digest(late) }
