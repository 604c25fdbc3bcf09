package draft

import (
	"cmp"

	"relnote/notes"
	"relnote/notes/markup"
)

// show makes the page agree with a note. It touches only the parts of the entry that are the bot's,
// and the text if that was just set.
func (d *Draft) show(n *note) {
	switch {
	case !n.stands():
		d.takeOut(n)
	case len(n.standing) == 0:
		d.putBack(n)
	default:
		d.refresh(n)
	}
	n.textChanged = false
}

func (d *Draft) refresh(n *note) {
	b := n.standing[0]
	it, credit := b.entry, d.project.Rules.Credit(n.record)
	if start := it.start; n.textChanged {
		if want := notes.EntryStart(n.record.Text); !markup.Same(start, want) {
			it = newItem(want, it.credit)
		}
	}
	if standing, want := creditDigest(it.credit), creditDigest(credit); standing == want {
		n.Credit = want
	} else if standing == n.Credit {
		it, n.Credit = newItem(it.start, credit), want
	}
	heading := d.project.Rules.Heading(n.record)
	switch {
	case !n.Moved && b.in.name != heading:
		d.replace(n, it, d.page.home(heading))
	case it.start != b.entry.start && !n.Moved && !n.Edited && !b.pinned:
		d.replace(n, it, b.in)
	case it != b.entry:
		d.page.rewrite(b, it)
		d.touched = true
	}
}

// replace sorts a note's entry into a section anew.
func (d *Draft) replace(n *note, it *item, to *section) {
	d.page.remove(n.standing[0], !n.Moved)
	n.standing[0], n.Heading, d.touched = d.page.add(it, to), to.name, true
}

// takeOut removes a note's entries, and parks whatever of them the bot could not write again.
func (d *Draft) takeOut(n *note) {
	if len(n.standing) == 0 {
		return
	}
	var first parked
	b := n.standing[0]
	if n.Moved {
		first.Place = b.in.spot()
	}
	if n.Edited && !n.textChanged && b.entry.start != notes.EntryStart(n.record.Text) {
		first.Start = b.entry.start
	}
	if n.creditEdited() {
		first.Credit = b.entry.credit
	}
	d.page.remove(b, !n.Moved)
	if first != (parked{}) || len(n.standing) > 1 {
		n.Parked = []parked{first}
	}
	for _, b := range n.standing[1:] {
		n.Parked = append(n.Parked, parked{b.in.spot(), b.entry.start, b.entry.credit})
		d.page.remove(b, false)
	}
	n.standing, d.touched = nil, true
}

func (d *Draft) putBack(n *note) {
	entries := ownCopy(n.Parked)
	if len(entries) == 0 {
		entries = []parked{{}}
	}
	first := &entries[0]
	if !n.Moved {
		first.Place = place{Title: d.project.Rules.Heading(n.record)}
	}
	if first.Credit == "" {
		first.Credit = d.project.Rules.Credit(n.record)
		n.Credit = creditDigest(first.Credit)
	}
	first.Start = cmp.Or(first.Start, notes.EntryStart(n.record.Text))
	for _, e := range entries {
		n.standing = append(n.standing, d.page.add(newItem(e.Start, e.Credit), d.page.sectionAt(e.Place)))
	}
	n.Heading, n.Parked, d.touched = n.standing[0].in.name, nil, true
}
