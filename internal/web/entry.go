package web

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"relnote/internal/web/access"
	"relnote/internal/web/review"
	"relnote/notes"
)

var entryPage = newPage("entry")

// editor is the page of one entry.
type editor struct {
	frame
	desk
	// Entry is how it stands, and Typed what the form holds.
	Entry *review.Entry
	Typed form
	// Problem says why a change was not made.
	Problem string
}

// form is what a reviewer sent.
type form struct{ Text, Kind, Version string }

// Back leads to the entry on the release's page.
func (e editor) Back() string {
	return fmt.Sprintf("%s%s#pr-%d", e.Path(), e.Filter.Query(), e.Entry.Number())
}

// Kinds are those that the project knows.
func (e editor) Kinds() []string {
	var kinds []string
	for _, section := range e.Project.Config.Rules().Sections {
		kinds = append(kinds, section.Kinds...)
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

// Preview is the entry as the form would make it, or nil if that is as it stands or cannot be saved.
func (e editor) Preview() *review.Entry {
	rec, text := e.Entry.Record, strings.TrimSpace(e.Typed.Text)
	if text == rec.Text && e.Typed.Kind == "" || text == "" || utf8.RuneCountInString(text) > notes.MaxNoteLength {
		return nil
	}
	if rec.Text = text; e.Typed.Kind != "" {
		return review.Preview(rec.WithKinds([]string{e.Typed.Kind}), e.Project.Config)
	}
	preview := review.Preview(rec, e.Project.Config)
	preview.Heading = e.Entry.Heading // which a person may have chosen
	return preview
}

// editor opens an entry with a form that holds it as it stands.
func (v visit) editor(d desk, e *review.Entry) editor {
	return editor{frame: v.frame(), desk: d, Entry: e, Typed: form{Text: e.Record.Text, Version: e.Version}}
}

func (v visit) entry() error {
	number, err := v.number()
	if err != nil {
		return err
	}
	p, err := v.project()
	if err != nil {
		return err
	}
	d, err := v.desk(p)
	if err != nil {
		return err
	}
	if d.Sheet == nil || d.Sheet.Entry(number) == nil {
		return access.ErrNotFound
	}
	entryPage.Render(v.w, v.r, http.StatusOK, v.editor(d, d.Sheet.Entry(number)))
	return nil
}
