package accept_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"relnote/config"
	"relnote/internal/accept"
	"relnote/notes"
)

var merged = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func body(texts ...string) string {
	var out strings.Builder
	for _, text := range texts {
		out.WriteString("```release-note\n" + text + "\n```\n")
	}
	return out.String()
}

// at is a revision some seconds after the merge. One without texts was erased.
func at(seconds int, by string, texts ...string) accept.Revision {
	revision := accept.Revision{At: merged.Add(time.Duration(seconds) * time.Second), By: by, ByApp: by == "app"}
	if texts != nil {
		revision.Body = new(body(texts...))
	}
	return revision
}

func history(revisions ...accept.Revision) accept.History {
	return accept.History{Current: *revisions[len(revisions)-1].Body, Revisions: revisions, MergedAt: merged, Parse: notes.Parse}
}

func noteOf(text accept.Text) string {
	if text.Unknown {
		return "unknown"
	}
	return strings.Join(notes.Judge(notes.PullRequest{Body: text.Body}, notes.DefaultRules()).Notes, " ")
}

var maintainers = map[string]bool{"maintainer": true}

func TestWhichRevisionCounts(t *testing.T) {
	opened := at(-9, "author", "First.")
	for name, c := range map[string]struct {
		history accept.History
		want    string
		late    bool
	}{
		"the last before the merge":        {history(opened, at(-1, "author", "Merged."), at(1, "author", "Late.")), "Merged.", true},
		"an edit in the merge's second":    {history(opened, at(0, "author", "Late.")), "First.", true},
		"a maintainer's correction":        {history(opened, at(1, "author", "Late."), at(2, "maintainer", "Fixed.")), "Fixed.", false},
		"not what a maintainer left":       {history(opened, at(1, "author", "Late."), at(2, "maintainer", "Late.")), "First.", true},
		"not a block that was carried":     {history(opened, at(1, "author", "First.", "Late."), at(2, "maintainer", "Fixed.", "Late.")), "Fixed.", true},
		"a block that the author replaced": {history(at(-9, "author", "First.", "Second."), at(1, "author", "First.", "Late."), at(2, "maintainer", "Fixed.", "Late.")), "Fixed. Second.", true},
		"a command confirms a late note":   {history(opened, at(1, "author", "Late."), at(2, "app", "Late.")), "Late.", false},
		"erased at the merge":              {history(at(-9, "author"), at(1, "author", "Late.")), "unknown", true},
		"erased, and then corrected":       {history(at(-9, "author"), at(1, "author", "Late."), at(2, "maintainer", "Fixed.")), "Fixed.", false},
		"erased before a maintainer edit":  {history(opened, at(1, "author"), at(2, "maintainer", "Late.")), "First.", true},
	} {
		text := c.history.Replay(nil, maintainers)
		assert.Equal(t, c.want, noteOf(text), name)
		assert.Equal(t, c.late, text.Late != nil, name)
	}
}

func TestTheMergesEventSettlesATie(t *testing.T) {
	h := history(at(-9, "author", "First."), at(0, "author", "Just in time."))
	h.AtMerge = accept.Digest(h.Current)
	assert.Equal(t, "Just in time.", noteOf(h.Replay(nil, nil)))
}

func TestErasingACorrectionDoesNotUndoIt(t *testing.T) {
	earlier := history(at(-9, "author", "First."), at(1, "maintainer", "Fixed.")).Replay(nil, maintainers)
	later := history(at(-9, "author", "First."), at(1, "maintainer"), at(2, "author", "Late.")).Replay(&earlier, maintainers)
	assert.Equal(t, "Fixed.", noteOf(later))
	assert.Equal(t, "author", later.Late.By)
}

func TestReverts(t *testing.T) {
	for name, c := range map[string]struct {
		releases []string // of a change, its revert, the revert of that, and so on
		want     string
	}{
		"withdrawn":                  {[]string{"a", "a"}, ""},
		"released already":           {[]string{"a", "b"}, "a"},
		"restored":                   {[]string{"a", "a", "a"}, "a"},
		"restored in a later one":    {[]string{"a", "a", "b"}, "b"},
		"withdrawn again":            {[]string{"a", "a", "a", "a"}, ""},
		"restored and then released": {[]string{"a", "a", "b", "c"}, "b"},
	} {
		ledger := accept.Ledger{Config: config.Default(), Repo: "example/widget", Pulls: map[int]accept.Pull{}}
		for i := range c.releases {
			text := fmt.Sprintf("Reverts example/widget#%d\n\n", i) + body("NONE")
			if i == 0 {
				text = body("Added a flag.")
			}
			ledger.Pulls[i+1] = accept.Pull{Number: i + 1, Text: accept.Unedited(text, notes.Parse)}
		}
		got := ""
		if change := ledger.Outcomes(func(p accept.Pull) string { return c.releases[p.Number-1] })[0]; change.Listed() {
			got = change.Release
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestKindInTheBodyCountsUnlessItsLabelWasRemoved(t *testing.T) {
	text := accept.Unedited("/kind bug\n\n"+body("Fixed a crash."), notes.Parse)
	ledger := accept.Ledger{Config: config.Default(), Pulls: map[int]accept.Pull{
		1: {Number: 1, Text: text},
		2: {Number: 2, Text: text, Unlabeled: []string{"bug"}},
	}}
	outcomes := ledger.Outcomes(func(accept.Pull) string { return "v1.0.0" })
	assert.Equal(t, []string{"bug"}, outcomes[0].Record.Kinds)
	assert.Equal(t, accept.LackKind, outcomes[1].Lack)
}

func TestABotsCherryPickCreditsTheFirstPerson(t *testing.T) {
	original := accept.Pull{Author: "contributor"}
	pick := accept.Pull{Number: 3, Author: "picker[bot]", Parents: []accept.Pull{{Author: "cherrypick-robot", Parents: []accept.Pull{original}}}}
	assert.Equal(t, notes.Source{Number: 3, Author: "contributor"}, accept.Ledger{}.Source(pick))
}

func TestDraftsOnTheDefaultBranchExemptNobody(t *testing.T) {
	ledger := accept.Ledger{Config: config.Default(), Pulls: map[int]accept.Pull{1: {Number: 1, Base: "main"}}}
	ledger.Config.Draft.Branch = "main"
	assert.Equal(t, accept.LackNote, ledger.Outcomes(func(accept.Pull) string { return "v1.0.0" })[0].Lack)
}
