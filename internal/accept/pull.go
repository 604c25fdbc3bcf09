// Package accept decides what a merged pull request contributes to a release. It does no I/O.
package accept

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"relnote/notes"
)

// Pull is a merged pull request with the text that counts: what stood at the merge, and maintainers' corrections.
type Pull struct {
	Number    int       `json:"number"`
	URL       string    `json:"url"`
	Author    string    `json:"author"`
	AuthorURL string    `json:"author_url"`
	ByApp     bool      `json:"by_app,omitempty"`
	Base      string    `json:"base"`
	Commit    string    `json:"commit"`
	MergedAt  time.Time `json:"merged_at"`
	UpdatedAt time.Time `json:"updated_at"`
	Title     string    `json:"title"`
	Labels    []string  `json:"labels,omitempty"`
	// Unlabeled are the labels that were ever removed, which a line in the body does not bring back.
	Unlabeled []string `json:"unlabeled,omitempty"`
	// ExemptFiles is set if every changed file needs no note.
	ExemptFiles bool `json:"exempt_files,omitempty"`
	Text
	// Parents are a cherry-pick's, as they stood when it was read.
	Parents []Pull `json:"parents,omitempty"`
}

// Text is the part of a Pull that comes from its body and the body's history.
type Text struct {
	Body notes.Body `json:"body"`
	// Unknown is set where the history does not show the body at the merge.
	Unknown bool `json:"unknown,omitempty"`
	// Late is the note now in the body, where someone who may not has changed it since the merge.
	Late *Late `json:"late,omitempty"`
	// Forced is the time of the latest /release-note-edit after the merge.
	Forced time.Time `json:"forced,omitzero"`
	// Revised is the time of the revision that the note is from, unless that was before the merge.
	Revised time.Time `json:"revised,omitzero"`
	// Through, Count and Seen are the time, position and digest of the last revision taken into account.
	Count   int       `json:"count,omitempty"`
	Through time.Time `json:"through,omitzero"`
	Seen    string    `json:"seen"`
}

// Late is a note that was written after the merge and does not count.
type Late struct {
	By     string        `json:"by"`
	Blocks []notes.Block `json:"blocks"`
}

// Digest identifies a text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// isBot also goes by the names that projects give the ordinary accounts of their bots.
func isBot(login string) bool {
	login = strings.ToLower(login)
	return strings.HasSuffix(login, "[bot]") || strings.HasSuffix(login, "-bot") || strings.HasSuffix(login, "-robot")
}
