package verdict

import (
	"slices"

	"relnote/notes"
)

// AllStatusLabels returns the labels that relnote keeps under status_labels.
func AllStatusLabels() []string {
	return []string{notes.LabelNote, notes.LabelNone, notes.LabelActionRequired, notes.LabelNoteNeeded, notes.LabelKindNeeded}
}

// StatusLabels returns those that belong on the pull request: one for its note, and needs-kind if it lacks a kind.
func StatusLabels(v Verdict) []string {
	want := []string{noteLabel(v)}
	if slices.ContainsFunc(v.Problems, func(p notes.Problem) bool { return p.Rule == notes.RuleMissingKind }) {
		want = append(want, notes.LabelKindNeeded)
	}
	return want
}

func noteLabel(v Verdict) string {
	switch {
	case v.Result.ActionRequired:
		return notes.LabelActionRequired
	case v.Result.Verdict == notes.VerdictNote:
		return notes.LabelNote
	case v.Result.Verdict == notes.VerdictNone, v.Exempt != NotExempt:
		return notes.LabelNone
	}
	return notes.LabelNoteNeeded
}
