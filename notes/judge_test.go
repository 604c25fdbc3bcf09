package notes_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/notes"
)

func TestSetPhrases(t *testing.T) {
	for want, texts := range map[notes.Verdict][]string{
		notes.VerdictNone:    {"**None**", "- N/A", "na", "`/release-note-none`", "None required!", "«No release note»", "no user facing change."},
		notes.VerdictInvalid: {"tbd.", "TODO: write it", "[TBD]", "- todo", notes.Sample, notes.Sample + "\nFixed a crash."},
		notes.VerdictNote:    {"No longer crashes.", "None 无", "TODO lists are sorted: by date.", "NaN"},
	} {
		for _, text := range texts {
			assert.Equal(t, want, judged(inBlock(text)).Verdict, text)
		}
	}
}

func TestActionRequired(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			"[action required] Move it.", "**Action Required**: move it.", "Moved.\naction\nrequired: rename it.",
			"Action required: none of the old flags work.", "Action required: no longer starts without a key.",
			"No action required on Linux. On Windows, action required: reinstall.", "Defaults to no\nAction required: set it.",
			"It does not start ACTION REQUIRED: set a key.", "It is not kept, action required.",
		},
		false: {
			"No action required.", "NO ACTION REQUIRED", "There is no further user action required.", "No action is required.",
			"Action required: none", "**Action required:** No.", "Moved (action required: N/A).", "Moved, without any action required.",
			"A transaction required two locks.", "Added the `action_required` state.", "Reads release-note-action-required.", "No\naction required.",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, want, judged(inBlock(text)).ActionRequired, text)
		}
	}
	assert.False(t, judged(inBlock("NONE"), notes.LabelActionRequired).ActionRequired)

	pr, rules := notes.PullRequest{Body: notes.Parse(inBlock("A.")), Labels: []string{"Release-Note-Action-Required"}}, notes.DefaultRules()
	assert.True(t, notes.Judge(pr, rules).ActionRequired)
	rules.StatusLabels = true
	assert.False(t, notes.Judge(pr, rules).ActionRequired)
}

func TestLengthCountsCharactersOfAllNotes(t *testing.T) {
	half := strings.Repeat("語", notes.MaxNoteLength/2-1)
	assert.Equal(t, notes.VerdictNote, judged(inBlock(half+"a")+inBlock(half+"b")+inBlock(half+"b")).Verdict)
	assert.Equal(t, notes.VerdictInvalid, judged(inBlock(half+"a")+inBlock(half+"bc")).Verdict)
}

func TestLabels(t *testing.T) {
	result := judged("", "sig/CLI", "area/docs", "Kind/Enhancement", "BUG", "feature", "flake", "kind/other", "SIG/Node")
	assert.Equal(t, []string{"bug", "feature"}, result.Kinds)
	assert.Equal(t, []string{"cli", "node"}, result.Groups)
	assert.Equal(t, []string{"docs"}, result.Areas)
	for label, want := range map[string]bool{"bug": true, "sig/node": true, "needs-kind": false, "kind/other": false, "lgtm": false} {
		assert.Equal(t, want, notes.DefaultRules().Bears(label), label)
	}
}

func TestWhenAKindIsRequired(t *testing.T) {
	for required, want := range map[notes.Requirement][2]bool{notes.Always: {false, false}, notes.WithNote: {false, true}, notes.Never: {true, true}} {
		rules := notes.DefaultRules()
		rules.KindRequired = required
		for i, text := range []string{"A.", "NONE"} {
			assert.Equal(t, want[i], notes.Judge(notes.PullRequest{Body: notes.Parse(inBlock(text))}, rules).Pass(), "%s %s", required, text)
		}
	}
}

func TestCherryPickAndTitle(t *testing.T) {
	a, b, none := judged(inBlock("A."), "bug"), judged(inBlock("B."), "kind/flake"), judged(inBlock("NONE"), "kind/cleanup")
	rules := notes.DefaultRules()
	rules.TitleFallback = true
	for _, c := range []struct {
		body    string
		parents []notes.Result
		want    string
	}{
		{"", []notes.Result{a, none, b, a}, "A.|B. +bug,cleanup,flake"},
		{inBlock(""), []notes.Result{none}, "none +cleanup"},
		{inBlock(""), []notes.Result{none, judged("")}, "missing +cleanup"},
		{inBlock("Own."), []notes.Result{a}, "Own. +bug"},
		{inBlock("NONE"), []notes.Result{a}, "none +bug"},
		{inBlock("TBD"), []notes.Result{a}, "invalid +bug"},
		{"No block.", nil, "Title"},
	} {
		assert.Equal(t, c.want, outcomeOf(notes.Judge(notes.PullRequest{Title: " Title ", Body: notes.Parse(c.body), Parents: c.parents}, rules)))
	}
}

func TestDenialsOfActionRequired(t *testing.T) {
	for note, want := range map[string]bool{
		"Action required: none for most users":               false,
		`Action required: "none".`:                           false,
		"There is no longer any action required.":            false,
		`Action required: "none", the old default, is gone.`: true,
		"The flag no longer works action required":           true,
	} {
		assert.Equal(t, want, judged(inBlock(note)).ActionRequired, note)
	}
}
