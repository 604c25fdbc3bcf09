package verdict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/verdict"
	"relnote/notes"
)

func withNote(text string, labels ...string) verdict.Input {
	body := notes.Parse("```release-note\n" + text + "\n```")
	return verdict.Input{Config: config.Default(), PR: notes.PullRequest{Body: body, Labels: labels}, Author: "contributor", Base: "main", Release: "v1.5.0"}
}

func TestExemptions(t *testing.T) {
	type input = verdict.Input
	for name, c := range map[string]struct {
		change func(*input)
		want   verdict.Exemption
	}{
		"the App":           {func(in *input) { in.ByApp = true }, verdict.ExemptApp},
		"a bot":             {func(in *input) { in.Author = "renovate[bot]" }, verdict.ExemptAuthor},
		"its namesake":      {func(in *input) { in.Author = "renovate" }, verdict.NotExempt},
		"a label":           {func(in *input) { in.PR.Labels = []string{"Skip"} }, verdict.ExemptLabel},
		"the drafts branch": {func(in *input) { in.Base, in.Release = "relnote/drafts", "" }, verdict.ExemptDrafts},
		"drafts on main":    {func(in *input) { in.Config.Draft.Branch = "main" }, verdict.NotExempt},
		"only docs":         {func(in *input) { in.Files, in.FilesComplete = []string{"docs/a.md"}, true }, verdict.ExemptPaths},
		"docs and code":     {func(in *input) { in.Files, in.FilesComplete = []string{"docs/a.md", "a.go"}, true }, verdict.NotExempt},
		"unseen files":      {func(in *input) { in.Files = []string{"docs/a.md"} }, verdict.NotExempt},
		"no files":          {func(in *input) { in.FilesComplete = true }, verdict.NotExempt},
	} {
		in := withNote("TBD")
		in.Config.Exempt.Labels, in.Config.Exempt.Paths = []string{"skip"}, []string{"docs/**"}
		c.change(&in)
		v := verdict.Of(in)
		assert.Equal(t, c.want, v.Exempt, name)
		assert.Equal(t, c.want != verdict.NotExempt, v.Pass(), name)

		in.ProposedConfig = &config.Error{Problems: []config.Problem{{Line: 3, Message: "wrong"}}}
		assert.False(t, verdict.Of(in).Pass(), name)
	}
}

func TestAdviceFailsOnlyWhereEnforced(t *testing.T) {
	in := withNote("Fixed a crash on start", "bug")
	v := verdict.Of(in)
	assert.True(t, v.Pass())
	assert.Equal(t, []notes.Block{{Text: "Fixed a crash on start."}}, v.Improved())
	require.Len(t, v.Findings(), 1)

	in.Config.Style.Enforce = []string{v.Findings()[0].Rule}
	assert.False(t, verdict.Of(in).Pass())
}

func TestStatusLabels(t *testing.T) {
	for _, c := range []struct {
		in   verdict.Input
		want []string
	}{
		{withNote(""), []string{notes.LabelNoteNeeded, notes.LabelKindNeeded}},
		{withNote("", "bug", notes.LabelNone), []string{notes.LabelNone}},
		{withNote("Action required: move it.", "bug"), []string{notes.LabelActionRequired}},
		{withNote("Fixed.", "bug", notes.LabelActionRequired, notes.LabelNone), []string{notes.LabelNote}},
	} {
		c.in.Config.StatusLabels = true
		assert.Equal(t, c.want, verdict.StatusLabels(verdict.Of(c.in)))
	}
}
