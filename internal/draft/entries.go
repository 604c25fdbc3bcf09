package draft

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"relnote/notes"
)

// Entry is a record as it stands in the draft.
type Entry struct {
	// Record has the draft's wording in Text, and the entry without its bullet in Markdown.
	Record notes.Record
	// Heading is "" for an entry that a person put above all sections.
	Heading  string
	MergedAt time.Time
	// Edited says that the text is a person's, and Adopted that the bot did not write the entry.
	Edited, Adopted, Hidden, Withdrawn bool
	ReviewedBy                         string
	// Version changes whenever the entry does.
	Version string

	declined string
}

// Entries returns every record, also hidden and withdrawn ones, by number.
func (d *Draft) Entries() []Entry {
	entries := make([]Entry, 0, len(d.notes))
	for _, n := range d.sortedNotes() {
		e := Entry{
			Record: n.record, Heading: n.Heading, MergedAt: n.MergedAt, ReviewedBy: n.ReviewedBy, declined: n.Declined,
			Edited: n.Edited, Adopted: n.Adopted, Hidden: n.Hidden, Withdrawn: n.Withdrawn && !n.Restored,
		}
		e.Record.DoNotPublish = !n.stands()
		if len(n.standing) > 0 {
			e.Record.Markdown = n.standing[0].entry.markdown()
		} else {
			e.Record.Markdown = d.project.Rules.Entry(n.record)
			if !n.Moved {
				e.Heading = d.project.Rules.Heading(n.record)
			}
		}
		e.Record.Markdown = strings.TrimPrefix(e.Record.Markdown, "- ")
		e.Version = digest(fmt.Sprintf("%q %q %q %q %q %t %t",
			e.Record.Text, e.Record.Markdown, e.Heading, e.ReviewedBy, e.Record.Kinds, e.Hidden, e.Withdrawn))
		entries = append(entries, e)
	}
	return entries
}

// published returns the record of a standing entry.
func (n *note) published() notes.Record {
	rec := n.record
	rec.DoNotPublish = false
	return rec
}

// Excerpt returns the Markdown of only these entries, as they were edited, under their headings.
func (d *Draft) Excerpt(numbers []int) string {
	d.settle()
	wanted := make(map[int]bool, len(numbers))
	for _, number := range numbers {
		wanted[number] = true
	}
	var parts []string
	var above []*section // headings that are not written yet
	for _, s := range d.page.sections {
		if s.Level > 0 {
			above = slices.DeleteFunc(above, func(h *section) bool { return h.Level >= s.Level })
		}
		if s.Level > 0 && s.name != "" {
			above = append(above, s)
		}
		var list []string
		for _, b := range s.body {
			if b.entry != nil && wanted[b.entry.number] {
				list = append(list, b.entry.markdown())
			}
		}
		if len(list) == 0 {
			continue
		}
		for _, h := range above {
			parts = append(parts, h.headingLine())
		}
		parts, above = append(parts, strings.Join(list, "\n")), nil
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (s *section) headingLine() string {
	if line, _, _ := strings.Cut(s.head.Source, "\n"); strings.HasPrefix(line, "#") {
		return strings.TrimSpace(line)
	}
	return notes.HeadingLine(s.Level, s.Title)
}
