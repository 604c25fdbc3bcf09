// Package draft merges notes into a release's two files, which people edit too. It does no I/O.
//
// The Markdown is the truth about what people want. Each JSON record says how the bot left its
// entry, so any difference that Open finds is a hand edit. Changes are spliced in: whatever is not
// the changed entry keeps its bytes.
package draft

import (
	"bytes"
	"maps"
	"slices"

	"relnote/notes"
)

// Files are a release's Markdown and JSON. Nil means absent.
type Files struct{ Markdown, JSON []byte }

// Project is the repository that a draft belongs to.
type Project struct {
	// URL is https://host/owner/name.
	URL   string
	Rules notes.Rules
}

// Draft is a release's notes, open for changes. It is not safe for concurrent use, not even for reading.
type Draft struct {
	project Project
	opened  Files
	page    *page
	notes   map[int]*note
	file    fileState
	touched bool
}

// A note is a record, the bot's memory of it, and its entries on the page.
type note struct {
	record notes.Record
	state
	// standing is the entry that the bot keeps current, then the copies that people made of it.
	standing []*block
	// textChanged says that the entry does not show record.Text yet.
	textChanged bool
}

// Has reports whether the draft has a record of the pull request, even a hidden or withdrawn one.
func (d *Draft) Has(number int) bool { return d.notes[number] != nil }

// Changed reports whether there is anything to write. Merely noticing hand edits is no change.
func (d *Draft) Changed() bool {
	d.settle()
	if !d.touched {
		return false
	}
	return !bytes.Equal(d.page.bytes(), d.opened.Markdown) || !bytes.Equal(d.json(), d.opened.JSON)
}

// Empty reports whether nothing is worth a file: no entry, no hand-written text, and no remembered
// deletion or other edit.
func (d *Draft) Empty() bool {
	d.settle()
	for _, n := range d.notes {
		if n.stands() || n.handEdited() {
			return false
		}
	}
	return len(d.handWritten()) == 0
}

// HasTextOf reports whether the draft has all that people wrote around another's entries.
func (d *Draft) HasTextOf(other *Draft) bool {
	own := d.handWritten()
	return !slices.ContainsFunc(other.handWritten(), func(text string) bool { return !slices.Contains(own, text) })
}

// handWritten returns the blocks that are neither entries nor the bot's.
func (d *Draft) handWritten() (texts []string) {
	d.settle()
	for _, s := range d.page.sections {
		for _, b := range s.blocks() {
			if b.entry == nil && (b != s.head || !d.wrote(s)) {
				texts = append(texts, b.Source)
			}
		}
	}
	return texts
}

// Files returns both files as they should now be.
func (d *Draft) Files() Files {
	d.settle()
	return Files{Markdown: d.page.bytes(), JSON: d.json()}
}

// settle brings the page up to date with the changes made so far, in one pass.
func (d *Draft) settle() {
	d.refreshContributors()
	d.page.splice()
}

func (d *Draft) sortedNotes() []*note {
	sorted := make([]*note, 0, len(d.notes))
	for _, number := range slices.Sorted(maps.Keys(d.notes)) {
		sorted = append(sorted, d.notes[number])
	}
	return sorted
}
