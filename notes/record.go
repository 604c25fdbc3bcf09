package notes

import (
	"encoding/json"
	"slices"
	"strings"
)

// Doc is a link to documentation of a change.
type Doc struct {
	Description string `json:"description,omitempty" yaml:"description"`
	URL         string `json:"url" yaml:"url"`
	// Type is "KEP", "official" or "external".
	Type string `json:"type" yaml:"type"`
}

// Record is one pull request's note, in the schema of Kubernetes' release notes JSON.
type Record struct {
	Commit string `json:"commit"`
	// Text is the note as its author wrote it: Markdown, not yet escaped.
	Text string `json:"text"`
	// Markdown is the entry without its bullet. WriteRecords derives it, and nothing here reads it.
	Markdown      string   `json:"markdown"`
	Documentation []Doc    `json:"documentation,omitempty"`
	Author        string   `json:"author"`
	AuthorURL     string   `json:"author_url"`
	PRURL         string   `json:"pr_url"`
	PRNumber      int      `json:"pr_number"`
	Areas         []string `json:"areas,omitempty"`
	Kinds         []string `json:"kinds,omitempty"`
	SIGs          []string `json:"sigs,omitempty"`
	// Feature, Duplicate and DuplicateKind say that a kind is feature, that there are several
	// SIGs and that there are several kinds.
	Feature        bool   `json:"feature,omitempty"`
	Duplicate      bool   `json:"duplicate,omitempty"`
	DuplicateKind  bool   `json:"duplicate_kind,omitempty"`
	ActionRequired bool   `json:"action_required,omitempty"`
	DoNotPublish   bool   `json:"do_not_publish,omitempty"`
	IsMapped       bool   `json:"is_mapped,omitempty"`
	PRBody         string `json:"pr_body,omitempty"`
	// Extra holds the keys outside the schema, which ReadRecords and WriteRecords keep.
	Extra map[string]json.RawMessage `json:"-"`
}

// Source says where a note comes from and whom its entry credits.
type Source struct {
	Number                         int
	URL, Author, AuthorURL, Commit string
}

// NewRecord returns the record of a judged pull request. Several notes become its paragraphs.
func NewRecord(r Result, s Source) Record {
	rec := Record{
		Commit: s.Commit, Text: strings.Join(r.Notes, "\n\n"), Documentation: r.Docs,
		Author: s.Author, AuthorURL: s.AuthorURL, PRURL: s.URL, PRNumber: s.Number,
		Areas: sortedNames(r.Areas), SIGs: sortedNames(r.Groups), ActionRequired: r.ActionRequired,
	}
	return rec.WithKinds(sortedNames(r.Kinds))
}

// WithKinds returns the record with these kinds, and with the flags that follow from its labels.
func (rec Record) WithKinds(kinds []string) Record {
	rec.Kinds = kinds
	rec.Feature, rec.Duplicate, rec.DuplicateKind = slices.Contains(kinds, "feature"), len(rec.SIGs) > 1, len(kinds) > 1
	return rec
}

// Published reports whether the record has an entry.
func (rec Record) Published() bool { return !rec.DoNotPublish && strings.TrimSpace(rec.Text) != "" }

func sortedNames(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
