package notes

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxNoteLength is the number of characters that a pull request's notes may have in all.
const MaxNoteLength = 16000

// Verdict says what a pull request offers as its note.
type Verdict string

// The verdicts.
const (
	VerdictNote    Verdict = "note"
	VerdictNone    Verdict = "none"
	VerdictMissing Verdict = "missing"
	VerdictInvalid Verdict = "invalid"
)

// The values of Problem.Rule that Judge gives.
const (
	RuleMissingNote = "missing-note"
	RulePlaceholder = "placeholder"
	RuleUnclosed    = "unclosed-block"
	RuleTooLong     = "note-too-long"
	RuleDeprecation = "deprecation-needs-note"
	RuleMissingKind = "missing-kind"
)

const deprecationNeedsNote = "A deprecation needs a release note, so that users can prepare. " +
	"Say what is deprecated and what to use instead."

// PullRequest is what Judge looks at.
type PullRequest struct {
	Title  string
	Body   Body
	Labels []string
	// Parents are the judged parents of a cherry-pick, in order.
	Parents []Result
}

// Problem is one reason why a pull request fails. Message is plain text.
type Problem struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Result is the judgement of one pull request.
type Result struct {
	Verdict Verdict
	// Notes is empty unless the verdict is VerdictNote.
	Notes          []string
	ActionRequired bool
	// Kinds, Groups and Areas are sorted, in lower case and without their prefixes.
	Kinds, Groups, Areas []string
	Docs                 []Doc
	Problems             []Problem
	// Inherited is set if the verdict and the notes are those of a cherry-pick's parents.
	Inherited bool
}

// Pass reports whether the pull request has no problem.
func (r Result) Pass() bool { return len(r.Problems) == 0 }

// Judge reports everything that pr must change to satisfy r. It takes the labels as they are,
// and carries out none of the body's commands.
func Judge(pr PullRequest, r Rules) Result {
	result := Result{
		Verdict: VerdictMissing,
		Kinds:   r.kindsOf(pr.Body.Blocks, pr.Labels),
		Groups:  namesUnder(r.GroupPrefix, pr.Labels),
		Areas:   namesUnder(AreaPrefix, pr.Labels),
		Docs:    pr.Body.Docs,
	}
	result.takeBlocks(pr.Body.Blocks)
	if result.Verdict == VerdictMissing && HasName(pr.Labels, LabelNone) {
		result.Verdict = VerdictNone
	}
	result.inherit(pr.Parents)
	if result.Verdict == VerdictMissing && r.TitleFallback && len(pr.Body.Blocks) == 0 {
		result.takeBlocks([]Block{{Text: trimBlank(pr.Title)}})
	}
	if result.Verdict == VerdictNote && !r.StatusLabels && HasName(pr.Labels, LabelActionRequired) {
		result.ActionRequired = true
	}
	result.checkNote()
	result.checkKind(r)
	return result
}

func (r *Result) takeBlocks(blocks []Block) {
	for _, b := range blocks {
		switch {
		case b.Unclosed:
			r.addProblem(RuleUnclosed, "The release-note block is never closed. End it with a line that holds only its "+
				"opening backticks. To put a code block inside a note, open and close the note with four backticks.")
		case b.isPlaceholder():
			r.addProblem(RulePlaceholder, "The release note is still a placeholder. Replace it with what changes for users, or with NONE.")
		case b.isNone():
			r.Verdict = VerdictNone
		case b.Text != "":
			r.Notes = append(r.Notes, b.Text)
			r.ActionRequired = r.ActionRequired || b.Type == TypeBreaking || saysActionRequired(b.Text)
		}
	}
	switch {
	case len(r.Problems) > 0:
		r.Verdict = VerdictInvalid
	case len(r.Notes) > 0:
		r.Verdict = VerdictNote
	}
}

func (r *Result) inherit(parents []Result) {
	if len(r.Kinds) == 0 {
		for _, parent := range parents {
			r.Kinds = append(r.Kinds, parent.Kinds...)
		}
		r.Kinds = sortedSet(r.Kinds)
	}
	if r.Verdict != VerdictMissing || len(parents) == 0 {
		return
	}
	allNone, ownDocs := true, len(r.Docs) > 0
	for _, parent := range parents {
		allNone = allNone && parent.Verdict == VerdictNone
		r.Notes = append(r.Notes, parent.Notes...)
		r.ActionRequired = r.ActionRequired || parent.ActionRequired
		if !ownDocs {
			r.Docs = append(r.Docs, parent.Docs...)
		}
	}
	switch {
	case len(r.Notes) > 0:
		r.Verdict, r.Inherited = VerdictNote, true
	case allNone:
		r.Verdict, r.Inherited = VerdictNone, true
	}
}

func (r *Result) checkNote() {
	r.Notes = withoutRepeats(r.Notes)
	length := 0
	for _, note := range r.Notes {
		length += utf8.RuneCountInString(note)
	}
	if length > MaxNoteLength {
		r.addProblem(RuleTooLong, fmt.Sprintf("The release note has %d characters, and the limit is %d. "+
			"Shorten it and link to the details.", length, MaxNoteLength))
	}
	if r.Verdict == VerdictNone && slices.Contains(r.Kinds, kindDeprecation) {
		r.addProblem(RuleDeprecation, deprecationNeedsNote)
	}
	switch {
	case len(r.Problems) > 0:
		r.Verdict, r.Notes, r.ActionRequired = VerdictInvalid, nil, false
	case r.Verdict == VerdictMissing:
		r.addProblem(RuleMissingNote, "The description has no release note. Add a release-note block that says "+
			"what changes for users, or NONE if they will notice nothing.")
	}
}

func (r *Result) checkKind(rules Rules) {
	excused := rules.KindRequired == Never || rules.KindRequired == WithNote && r.Verdict != VerdictNote
	if len(r.Kinds) == 0 && !excused {
		r.addProblem(RuleMissingKind, "The pull request has no kind. It needs one of: "+strings.Join(rules.Kinds(), ", ")+".")
	}
}

func (r *Result) addProblem(rule, message string) {
	if p := (Problem{rule, message}); !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

// withoutRepeats keeps the first of equal values, in place.
func withoutRepeats[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}
