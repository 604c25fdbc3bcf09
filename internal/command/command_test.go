package command_test

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"relnote/internal/command"
	"relnote/notes"
)

func block(text string) string { return "```release-note\n" + text + "\n```\n" }

func at(second int) time.Time { return time.Unix(int64(second), 0) }

func said(second int, login, text string) command.Said {
	return command.Said{CommentID: int64(second), Login: login, At: at(second), Maintainer: login == "maintainer", Commands: notes.Parse(text).Commands}
}

func pull(body string, comments ...command.Said) command.Input {
	return command.Input{
		Rules: notes.DefaultRules(), Author: "contributor", Open: true, Body: body, Parsed: notes.Parse(body), Comments: comments,
		RepoLabels: []string{"bug", "enhancement", "Kind/Feature", "sig/node", "area/docs"},
	}
}

func TestLabelsAreSpelledAsInTheRepository(t *testing.T) {
	plan := command.Decide(pull("/kind bug enhancement design\n/sig Node"))
	assert.Equal(t, []string{"Kind/Feature", "bug", "kind/design", "sig/node"}, plan.Labels)
	assert.Equal(t, []string{"kind/bug", "kind/design"}, plan.Sought)

	in := pull("", said(1, "contributor", "/remove-kind feature\n/kind bug"))
	in.Labels = []string{"enhancement", "Kind/Feature", "kind/bug"}
	assert.Equal(t, command.Plan{Labels: []string{"kind/bug"}}, command.Decide(in))
}

func TestWhoMayCommand(t *testing.T) {
	in := pull("/area docs", said(1, "stranger", "/kind feature mystery"), said(2, "contributor", "/kind bug"), said(3, "maintainer", "/sig node"))
	plan := command.Decide(in)
	assert.Equal(t, []string{"area/docs", "bug", "sig/node"}, plan.Labels)
	assert.Empty(t, plan.Refusals)

	in.Open, in.Comments[1].Closed, in.Comments[2].Closed = false, true, true
	plan = command.Decide(in)
	assert.Equal(t, []string{"sig/node"}, plan.Labels)
	require.Len(t, plan.Refusals, 1)
	assert.Equal(t, "/kind bug", plan.Refusals[0].Command)
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ body, comment, want string }{
		{"", "/kind bugg", "“/kind bug”"},
		{"", "/kind docs", "“/kind documentation”"},
		{"", "/kind", "api-change, bug"},
		{"", "/area dcos", "“/area docs”"},
		{block("Fixed."), "/release-note-none", "has a release note"},
		{block("TBD"), "/release-note-none", "placeholder"},
		{"/kind deprecation", "/release-note-none", "deprecation"},
		{"/kind deprecation", "/release-note-edit\n" + block("NONE"), "deprecation"},
		{"", "/release-note-edit\nNew words.", "needs a release-note block"},
		{"", "/release-note-edit\n" + block("TBD"), "placeholder"},
		{strings.Repeat("a", notes.MaxBodyLength), "/release-note-edit\n" + block("New."), "limit"},
		{"```release-note:bug A.```", "/remove-kind bug", "block's type"},
	} {
		plan := command.Decide(pull(c.body, said(1, "contributor", c.comment)))
		require.Len(t, plan.Refusals, 1, c.comment)
		assert.Contains(t, plan.Refusals[0].Reason, c.want)
		assert.Equal(t, c.body, plan.Body)
		assert.NotContains(t, plan.Labels, notes.LabelNone)
	}
	assert.Len(t, command.Decide(pull("/kind a b c d e f g h i j k l m")).Refusals, 10)
}

func TestTheTimelineWins(t *testing.T) {
	added := func(second int) command.LabelEvent {
		return command.LabelEvent{Label: "bug", Added: true, ByApp: true, At: at(second)}
	}
	removed := func(second int) command.LabelEvent { return command.LabelEvent{Label: "kind/bug", At: at(second)} }
	comment := said(5, "contributor", "/kind bug")
	for name, c := range map[string]struct {
		in       command.Input
		timeline []command.LabelEvent
		want     []string
	}{
		"over the body":                {pull("/kind bug"), []command.LabelEvent{added(1), removed(2)}, nil},
		"over an older comment":        {pull("", comment), []command.LabelEvent{added(6), removed(7)}, nil},
		"within the comment's second":  {pull("", comment), []command.LabelEvent{added(5), removed(5)}, nil},
		"but not over a newer comment": {pull("/kind bug", comment), []command.LabelEvent{added(1), removed(5)}, []string{"bug"}},
	} {
		c.in.Timeline = c.timeline
		assert.Equal(t, c.want, command.Decide(c.in).Labels, name)
	}
}

func TestALineInTheBodyRemovesOnlyOlderLabels(t *testing.T) {
	for _, byApp := range []bool{false, true} {
		in := pull("/remove-kind bug")
		in.Labels, in.Timeline = []string{"bug"}, []command.LabelEvent{{Label: "bug", Added: true, ByApp: byApp, At: at(5)}}
		for edited, want := range map[int][]string{4: {"bug"}, 5: {"bug"}, 6: nil} {
			in.BodyEditedAt = at(edited)
			assert.Equal(t, want, command.Decide(in).Labels, edited)
		}
	}
}

func TestRemovingWhatTheBodyHasYetToAdd(t *testing.T) {
	in := pull("/kind bug feature", said(1, "maintainer", "/remove-kind bug feature design"), said(2, "maintainer", "/kind feature"))
	for _, in.Open = range []bool{true, false} {
		plan := command.Decide(in)
		assert.Equal(t, []string{"Kind/Feature"}, plan.Labels)
		assert.Equal(t, []string{"bug"}, plan.Retracted)
	}
}

func TestNoneIsDoneIfItsLabelIsThere(t *testing.T) {
	in := pull(block("Written since."), said(1, "contributor", "/release-note-none"))
	in.Labels = []string{notes.LabelNone}
	assert.Empty(t, command.Decide(in).Refusals)
}

func TestEditingTheNote(t *testing.T) {
	edit := said(5, "maintainer", "/release-note-edit\n"+block("New."))
	in := pull("Why.\n```release-note:bug\nOld.\n```\nEnd.", edit)
	plan := command.Decide(in)
	assert.Equal(t, "Why.\n```release-note:bug\nNew.\n```\nEnd.", plan.Body)
	assert.Equal(t, at(5), plan.NoteEdit)

	in.NoteEditedAt = at(6)
	assert.Equal(t, command.Plan{Body: in.Body}, command.Decide(in))

	in = pull("<details>\n\n"+block("Theirs.")+"</details>\n", edit)
	in.Parsed, in.Dialect = notes.AsBot.Parse(in.Body), notes.AsBot
	assert.Equal(t, in.Body+"\n"+block("New."), command.Decide(in).Body)
}

func TestDecidingAgainChangesNoLabel(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"/kind bug", "/remove-kind bug", "/kind enhancement", "/remove-kind feature", "/sig node", "/remove-sig node", "/sig none", "/release-note-none",
	}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Join(lines.Draw(t, "lines"), "\n") }
		in := pull(text(), said(1, "contributor", text()), said(2, "maintainer", text()))
		in.Labels = rapid.SampledFrom([][]string{nil, {"bug"}, {"enhancement", "sig/node"}}).Draw(t, "labels")
		plan := command.Decide(in)
		for _, label := range slices.Concat(plan.Labels, plan.Retracted) {
			if !slices.Contains(in.Labels, label) {
				in.Timeline = append(in.Timeline, command.LabelEvent{Label: label, Added: true, ByApp: true, At: at(3)})
			}
		}
		for _, label := range slices.Concat(in.Labels, plan.Retracted) {
			if !slices.Contains(plan.Labels, label) {
				in.Timeline = append(in.Timeline, command.LabelEvent{Label: label, ByApp: true, At: at(3)})
			}
		}
		in.Labels = plan.Labels
		require.Equal(t, plan.Labels, command.Decide(in).Labels)
	})
}
