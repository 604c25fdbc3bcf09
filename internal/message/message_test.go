package message_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/command"
	"relnote/internal/message"
	"relnote/internal/verdict"
	"relnote/notes"
	"relnote/notes/style"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".md")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(got+"\n"), 0o600))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, string(want), got+"\n", name)
}

func block(text string) string { return notes.Block{Text: text}.Markdown() }

func input(body string, labels ...string) verdict.Input {
	return verdict.Input{
		Config: config.Default(), PR: notes.PullRequest{Body: notes.Parse(body), Labels: labels}, Author: "contributor", Base: "main", Release: "v1.5.0",
		Source: notes.Source{Number: 12, URL: "https://github.com/example/widget/pull/12", Author: "contributor", AuthorURL: "https://github.com/contributor"},
	}
}

func enforceAll(in *verdict.Input) {
	for _, rule := range style.Rules() {
		in.Config.Style.Enforce = append(in.Config.Style.Enforce, rule.Name)
	}
}

func shown(c message.Check) string {
	return fmt.Sprintf("%s: %s\n%v\n\n%s", c.Conclusion, c.Title, c.Annotations, c.Summary)
}

func TestWording(t *testing.T) {
	type change = func(*verdict.Input)
	broken := &config.Error{Problems: []config.Problem{{Line: 17, Message: "report must be both, check or comment"}}}
	good := block("Fixed a crash on start.")
	for name, c := range map[string]struct {
		in     verdict.Input
		change change
	}{
		"passing":     {in: input(good, "bug", "sig/node")},
		"none":        {in: input(block("NONE"), "bug")},
		"bare":        {in: input("")},
		"placeholder": {in: input(block("TBD"), "bug")},
		"advice":      {in: input(block("Fixed a crash on start"), "bug")},
		"enforced":    {input(block("Fixed a crash on start"), "bug"), enforceAll},
		"other-base":  {input(good, "bug"), func(in *verdict.Input) { in.Base, in.Release = "feature/x", "" }},
		"revert":      {input(block("NONE"), "bug"), func(in *verdict.Input) { in.Withdraws = []int{7} }},
		"own-rules": {input(block("")), func(in *verdict.Input) {
			in.Config.Commands, in.Config.Enforce, in.Config.Kinds.Prefix = false, false, "type/"
		}},
		"breaks-config":   {input(""), func(in *verdict.Input) { in.Author, in.ProposedConfig = "renovate[bot]", broken }},
		"config-in-force": {input(good, "bug"), func(in *verdict.Input) { in.ConfigInForce = broken }},
	} {
		if c.change != nil {
			c.change(&c.in)
		}
		golden(t, "check-"+name, shown(message.CheckOf(verdict.Of(c.in))))
	}
	golden(t, "comment", message.Comment(verdict.Of(input(""))))
	golden(t, "reply", message.Reply(5, "contributor", []command.Refusal{{Command: "/kind bugg", Reason: "There is no kind “bugg”. Did you mean “/kind bug”?"}}))
	golden(t, "broken-drafts", shown(message.BrokenDrafts([]message.BrokenDraft{{Path: "release-notes/v1.5.0.json", Line: 3, Reason: "unexpected end"}})))
}

func TestMarkers(t *testing.T) {
	comment, reply := message.Comment(verdict.Of(input(""))), message.Reply(5, "contributor", []command.Refusal{{Command: "/kind"}})
	assert.True(t, message.IsStatusComment(comment))
	assert.False(t, message.IsStatusComment(reply))
	id, ok := message.RepliesTo(reply)
	assert.True(t, ok)
	assert.EqualValues(t, 5, id)
	_, ok = message.RepliesTo(comment)
	assert.False(t, ok)
}

func TestEchoedTextIsInertAndFits(t *testing.T) {
	const hostile = "ping @someone\n/approve\n```\n/lgtm"
	for _, text := range []string{hostile, "added " + strings.Repeat("𝔘", 15990), "a" + strings.Repeat("@a <", 3999), "a" + strings.Repeat("`", 15990) + "b"} {
		in := input(block(text))
		enforceAll(&in)
		in.ConfigInForce = &config.Error{}
		for range 100 {
			in.Refusals = append(in.Refusals, command.Refusal{Command: "/kind " + text, Reason: text})
			in.ConfigInForce.Problems = append(in.ConfigInForce.Problems, config.Problem{Line: 1, Message: text})
		}
		in.ProposedConfig = in.ConfigInForce
		v := verdict.Of(in)
		check, reply := message.SharedHead(message.CheckOf(v), 1), message.Reply(1, "contributor", in.Refusals)
		assert.Len(t, check.Annotations, 50)
		for _, out := range []string{check.Summary, message.Comment(v), reply} {
			assert.Less(t, len(out), 65535)
			assert.True(t, utf8.ValidString(out))
			assert.NotRegexp(t, `(?m)^\s*/`, out)
		}
	}
	assert.NotContains(t, message.CheckOf(verdict.Of(input(block("Thanks to @someone, it starts."), "bug"))).Summary, "@someone")
	assert.NotContains(t, message.Reply(1, "contributor", []command.Refusal{{Command: "/kind ` @someone", Reason: hostile}}), "@someone")
}
