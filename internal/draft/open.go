package draft

import (
	"slices"
	"strconv"
	"strings"

	"relnote/notes"
	"relnote/notes/markup"
)

// Open reads a release's files and takes in what people have done to them. Zero Files give an empty
// draft. The error is a *BrokenError.
func Open(f Files, p Project) (*Draft, error) {
	byNumber, file, err := readNotes(f.JSON)
	if err != nil {
		return nil, err
	}
	if err := checkEncoding(f.Markdown); err != nil {
		return nil, err
	}
	d := &Draft{project: p, opened: f, notes: byNumber}
	frame, blocks := cut(f.Markdown)
	if err := checkConflicts(blocks); err != nil {
		return nil, err
	}
	if len(blocks) == 0 && d.expectsEntries() {
		return nil, &BrokenError{MarkdownFile, 1, "the file is missing or empty, but the JSON has entries; " +
			"restore it from its history, or delete the JSON too to start afresh"}
	}
	found := d.findEntries(blocks)
	if err := d.checkSwallowed(blocks, found); err != nil {
		return nil, err
	}
	d.page = newPage(frame, blocks, p.Rules.KindHeadings())
	for number, entries := range found {
		if d.notes[number] == nil {
			d.notes[number] = &note{record: d.recordOf(entries[0])}
		}
	}
	switch {
	case file != nil && len(blocks) > 0:
		d.file = *file
	case file != nil:
		d.file.Thanks = file.Thanks
	case len(blocks) > 0:
		d.adoptFile()
	}
	if d.file.Sections != "" && d.file.Sections != d.page.kindsDigest() {
		d.touched = d.page.sortKinds()
	}
	d.file.Sections = "" // set again on writing
	for _, n := range d.sortedNotes() {
		n.standing = found[n.record.PRNumber]
		if n.Version == 0 {
			d.adopt(n, file != nil || f.Markdown == nil)
		} else {
			d.takeInEdits(n)
		}
	}
	return d, nil
}

func (d *Draft) expectsEntries() bool {
	for _, n := range d.notes {
		if n.Version > 0 && n.stands() || n.Version == 0 && n.record.Published() && d.opened.Markdown != nil {
			return true
		}
	}
	return false
}

func (d *Draft) isOurs(number int, link string) bool {
	if n := d.notes[number]; n != nil && (link == n.record.PRURL || slices.Contains(n.Links, link)) {
		return true
	}
	return strings.EqualFold(strings.TrimSuffix(link, "/"), strings.TrimSuffix(d.project.URL, "/")+"/pull/"+strconv.Itoa(number))
}

// findEntries marks the blocks that are entries, and returns them by number.
func (d *Draft) findEntries(blocks []*block) map[int][]*block {
	found := map[int][]*block{}
	var nested []*block
	for _, b := range blocks {
		if !b.isItem() || b.Unclosed {
			continue
		}
		if it := readEntry(b.Source); it != nil && d.isOurs(it.number, it.link) {
			if b.entry = it; b.Nested > 0 && !d.isAsRecorded(it.number, it.start) {
				nested = append(nested, b)
			} else {
				found[it.number] = append(found[it.number], b)
			}
		}
	}
	// A note may end in a list, but so may a person's own list that quotes an entry.
	for _, b := range nested {
		number := b.entry.number
		n, quoted := d.notes[number], b.Source[min(b.Nested, creditOffset(b.Source)):creditOffset(b.Source)]
		if found[number] != nil || n != nil && (!n.stands() || d.isAsRecorded(number, "- "+quoted)) {
			b.entry = nil
		} else {
			found[number] = []*block{b}
		}
	}
	return found
}

func (d *Draft) isAsRecorded(number int, start string) bool {
	n := d.notes[number]
	return n != nil && n.isWordedAs(start)
}

// isWordedAs also knows a rewording that the bot would write otherwise, such as one in lower case.
func (n *note) isWordedAs(start string) bool {
	return shows(start, n.record.Text) || markup.Note(start) == n.record.Text
}

// shows reports whether an entry's start says this text, however it is wrapped and escaped.
func shows(start, text string) bool { return markup.Same(start, notes.EntryStart(text)) }

// recordOf returns what an entry says about itself.
func (d *Draft) recordOf(b *block) notes.Record {
	it := b.entry
	rec := notes.Record{PRNumber: it.number, PRURL: it.link, Author: it.author, AuthorURL: it.authorURL, ActionRequired: b.in.role == urgent}
	for _, s := range d.project.Rules.Sections {
		if s.Title == b.in.name && len(s.Kinds) > 0 {
			return rec.WithKinds([]string{s.Kinds[0]})
		}
	}
	return rec
}

// adopt takes over a record that the bot did not write. One without an entry was left out of the
// Markdown on purpose, unless it is an addition to a JSON that the bot keeps, or there is no Markdown.
func (d *Draft) adopt(n *note, addition bool) {
	n.Adopted, n.Credit = true, creditDigest(d.project.Rules.Credit(n.record))
	switch {
	case len(n.standing) > 0:
		d.observe(n)
		n.Edited, n.Listed = true, n.record.DoNotPublish
	case strings.TrimSpace(n.record.Text) == "":
		n.Withdrawn = true
	case addition && !n.record.DoNotPublish:
		n.Edited = true
		d.show(n)
	default:
		n.Hidden = true
	}
}

// takeInEdits compares a note's entries and record with how the bot left them.
func (d *Draft) takeInEdits(n *note) {
	publishingEdited := n.record.DoNotPublish != n.unpublished()
	textEdited := digest(n.record.Text) != n.Text && strings.TrimSpace(n.record.Text) != ""
	if textEdited && len(n.standing) > 0 {
		n.Edited, textEdited = true, n.standsAsWritten() // a rewording in the Markdown wins
	}
	text := n.record.Text
	switch {
	case len(n.standing) > 0:
		n.setHidden(false)
		n.Parked = nil
		d.observe(n)
	case n.stands():
		n.Hidden, n.Moved = true, false
	}
	if textEdited {
		n.setText(text)
		n.Edited = true
	}
	if publishingEdited {
		n.setHidden(n.record.DoNotPublish)
		n.Listed = false
	}
	if textEdited || publishingEdited {
		d.show(n)
	}
}

// standsAsWritten is for a record whose text is no longer the one from which the bot wrote the entry.
func (n *note) standsAsWritten() bool {
	n.pickPrimary()
	text := markup.Note(n.standing[0].entry.start)
	was := readEntry("- " + n.record.Markdown + "\n")
	return digest(text) == n.Text || was != nil && shows(was.start, text)
}

// observe records a standing entry's wording and heading.
func (d *Draft) observe(n *note) {
	n.pickPrimary()
	b := n.standing[0]
	if !shows(b.entry.start, n.record.Text) {
		n.record.Text, n.Edited = markup.Note(b.entry.start), true
	}
	if b.in.name != n.Heading || n.Version == 0 {
		n.Heading, n.Moved = b.in.name, b.in.name != d.project.Rules.Heading(n.record)
	}
}

// pickPrimary puts first the entry that is most like the one that the bot wrote. The others are copies.
func (n *note) pickPrimary() {
	if len(n.standing) < 2 {
		return
	}
	best, bestScore := 0, 0
	for i, b := range n.standing {
		score := 0
		for _, trait := range []bool{b.in.name == n.Heading, b.in.role == kind || b.in.role == urgent, n.isWordedAs(b.entry.start)} {
			if score *= 2; trait {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	n.standing[0], n.standing[best] = n.standing[best], n.standing[0]
}
