// Package review is a draft as its reviewers see and change it. It does no I/O.
package review

import (
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"sync"

	"relnote/config"
	"relnote/internal/draft"
	"relnote/internal/web/markdown"
	"relnote/notes"
	"relnote/notes/style"
)

// Sheet is one version of a draft. It never changes, and is safe for concurrent use.
// Its Markdown is rendered and judged when it is first shown, so a long draft costs only the page asked for.
type Sheet struct {
	// Kinds and Groups are those that its entries have, sorted.
	Kinds, Groups []string
	// Listed counts the entries that will be published, Reviewed those of them that are marked so, and Hidden the others.
	Listed, Reviewed, Hidden int

	// parts are the draft in its order, and then the hidden entries.
	parts   []part
	entries map[int]*Entry
}

// part is an entry, a heading or other text.
type part struct {
	entry *Entry
	level int
	html  func() template.HTML
}

// Entry is a draft's entry, ready to show.
type Entry struct {
	draft.Entry
	// Copy says that the same pull request's entry, which changes apply to, stands elsewhere in the draft.
	Copy bool

	html       func() template.HTML
	advice     func() Advice
	searchText string
}

// Advice is what the style rules say. Improved is "" if they can fix nothing.
type Advice struct {
	Findings []style.Finding
	Improved string
	HTML     template.HTML
}

// NewSheet reads a draft, which it does not keep.
func NewSheet(d *draft.Draft, c config.Repo) *Sheet {
	s := &Sheet{entries: map[int]*Entry{}}
	kinds, groups := map[string]bool{}, map[string]bool{}
	var hidden []part
	for _, stored := range d.Entries() {
		e := NewEntry(stored, c.Style.Preset)
		switch {
		case !exists(stored):
			continue
		case !e.Listed():
			hidden = append(hidden, part{entry: e})
		case e.ReviewedBy != "":
			s.Reviewed++
		}
		s.entries[e.Number()] = e
		for _, kind := range e.Record.Kinds {
			kinds[kind] = true
		}
		for _, group := range e.Record.SIGs {
			groups[group] = true
		}
	}
	s.Kinds, s.Groups = slices.Sorted(maps.Keys(kinds)), slices.Sorted(maps.Keys(groups))
	s.Listed, s.Hidden = len(s.entries)-len(hidden), len(hidden)
	s.parts = append(s.arrange(d.Parts()), hidden...)
	return s
}

func (s *Sheet) arrange(pieces []draft.Part) []part {
	parts := make([]part, len(pieces))
	placed := map[int]bool{}
	for i, p := range pieces {
		e := s.entries[p.Number]
		switch {
		case e == nil:
			parts[i] = part{level: p.Level, html: sync.OnceValue(func() template.HTML { return markdown.HTML(p.Markdown) })}
		case placed[p.Number] || p.Markdown != e.item():
			copied := *e
			copied.Copy, copied.html = true, sync.OnceValue(func() template.HTML { return markdown.Item(p.Markdown) })
			parts[i].entry = &copied
		default:
			parts[i].entry, placed[p.Number] = e, true
		}
	}
	return parts
}

// Remaining counts the entries that are still to review.
func (s *Sheet) Remaining() int { return s.Listed - s.Reviewed }

// Entry returns a pull request's entry, or nil.
func (s *Sheet) Entry(number int) *Entry { return s.entries[number] }

// NewEntry prepares an entry to be shown.
func NewEntry(stored draft.Entry, preset style.Preset) *Entry {
	e, rec := &Entry{Entry: stored}, stored.Record
	e.searchText = strings.ToLower(fmt.Sprintf("%s #%d @%s", rec.Text, rec.PRNumber, rec.Author))
	e.html = sync.OnceValue(func() template.HTML { return markdown.Item(e.item()) })
	e.advice = sync.OnceValue(func() Advice { return advise(e.Record, preset) })
	return e
}

// Preview returns the entry that a record would have.
func Preview(rec notes.Record, c config.Repo) *Entry {
	rules := c.Rules()
	rec.Markdown = strings.TrimPrefix(rules.Entry(rec), "- ")
	return NewEntry(draft.Entry{Record: rec, Heading: rules.Heading(rec)}, c.Style.Preset)
}

func advise(rec notes.Record, preset style.Preset) Advice {
	given := style.Advise(rec.Text, preset, rec.ActionRequired)
	advice := Advice{Findings: given.Findings}
	// The draft gives every entry its capital, so that alone is no improvement.
	if improved := notes.EntryStart(given.Suggestion); improved != notes.EntryStart(rec.Text) {
		advice.Improved, advice.HTML = given.Suggestion, markdown.Item(improved)
	} else if given.Suggestion != rec.Text {
		advice.Findings = style.Advise(given.Suggestion, preset, rec.ActionRequired).Findings
	}
	return advice
}

func (e *Entry) item() string { return "- " + e.Record.Markdown }

// Number is that of the entry's pull request.
func (e *Entry) Number() int { return e.Record.PRNumber }

// Listed reports whether the entry will be published.
func (e *Entry) Listed() bool { return !e.Hidden && !e.Withdrawn }

// HTML is the entry with its credit.
func (e *Entry) HTML() template.HTML { return e.html() }

// Advice is on the entry's text.
func (e *Entry) Advice() Advice { return e.advice() }
