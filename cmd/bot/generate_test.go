package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/accept"
	"relnote/internal/standin"
)

// generateHub starts a stand-in with example/widget at v1.4.0, and points the command at it.
func generateHub(t *testing.T) (*standin.Hub, *standin.Repo) {
	hub, err := standin.Start()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	for name, value := range hub.Env() {
		t.Setenv(name, value)
	}
	t.Setenv("GITHUB_TOKEN", hub.PersonalToken())
	var repo *standin.Repo
	hub.At(time.Now().AddDate(-2, 0, 0), func() {
		repo = hub.CreateRepo("example/widget")
		repo.Commit("maintainer", "main", "Add a module", standin.Files{"go.mod": "module m\nrequire example.com/a v1.0.0\n"})
		repo.Tag("maintainer", "v1.4.0", "main")
	})
	return hub, repo
}

func mergeNote(repo *standin.Repo, note string) *standin.Pull {
	pull := repo.Open(standin.Proposal{Body: "```release-note:bug\n" + note + "\n```"})
	pull.Merge("maintainer", standin.Squash)
	return pull
}

func runGenerate(t *testing.T, args string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(t.Context(), strings.Fields("generate "+args), nil, &out, &errs)
	return code, out.String(), errs.String()
}

func TestGenerateFindsTheRange(t *testing.T) {
	_, repo := generateHub(t)
	first := mergeNote(repo, "Fixed A.")
	repo.Tag("maintainer", "v1.5.0-rc.1", "main")
	mergeNote(repo, "Fixed B.")
	repo.Tag("maintainer", "v1.5.0-rc.2", "main")
	repo.AnnotatedTag("maintainer", "v1.5.0", "main")
	mergeNote(repo, "Fixed C.")
	repo.Branch("maintainer", "release-1.6", "main")
	mergeNote(repo, "Fixed D.")

	for args, want := range map[string]struct{ title, notes string }{
		"":                             {"# v1.7.0\n\n## Changelog since v1.6.0\n", "D"},
		"--to release-1.6":             {"# v1.6.0\n\n## Changelog since v1.5.0\n", "C"},
		"--to v1.5.0":                  {"# v1.5.0\n\n## Changelog since v1.4.0\n", "AB"},
		"--to v1.5.0-rc.2":             {"## Changelog since v1.5.0-rc.1\n", "B"},
		"--to " + first.MergeCommit():  {"## Changelog since v1.4.0\n", "A"},
		"--from v1.5.0-rc.1 --to main": {"## Changelog since v1.5.0-rc.1\n", "BCD"},
	} {
		code, stdout, stderr := runGenerate(t, "example/widget "+args)
		require.Zero(t, code, stderr)
		assert.Contains(t, stdout, want.title, args)
		for _, letter := range "ABCD" {
			assert.Equal(t, strings.ContainsRune(want.notes, letter), strings.Contains(stdout, "Fixed "+string(letter)), "%s: %c", args, letter)
		}
	}
}

func TestGenerateShowsDependenciesAndWhatIsLacking(t *testing.T) {
	_, repo := generateHub(t)
	repo.Open(standin.Proposal{Body: "No note."}).Merge("maintainer", standin.Squash)
	repo.Open(standin.Proposal{Author: "dependabot[bot]", Files: standin.Files{"go.mod": "module m\nrequire example.com/a v1.1.0\n"}}).Merge("maintainer", standin.Squash)
	mergeNote(repo, "Fixed a crash.").Edit("contributor", "```release-note\nSlipped in.\n```")

	code, stdout, stderr := runGenerate(t, "example/widget")
	require.Zero(t, code, stderr)
	assert.Contains(t, stdout, "- example.com/a: v1.0.0 → v1.1.0")
	assert.Contains(t, stdout, "Fixed a crash.")
	assert.NotContains(t, stdout, "Slipped")
	assert.Contains(t, stderr, "#1 has no release note")
	assert.NotContains(t, stderr, "#2")
	assert.Contains(t, stderr, "#3 had its note changed after the merge")
}

func TestGenerateOfAnOldRangeDoesNotReadAllLaterHistory(t *testing.T) {
	hub, repo := generateHub(t)
	hub.At(time.Now().AddDate(-1, 0, 0), func() {
		mergeNote(repo, "Fixed something long ago.")
		repo.Tag("maintainer", "v1.5.0", "main")
	})
	for range 2500 {
		mergeNote(repo, "NONE")
	}
	code, stdout, stderr := runGenerate(t, "example/widget --to v1.5.0")
	require.Zero(t, code, stderr)
	assert.Contains(t, stdout, "Fixed something long ago.")
	assert.Less(t, len(hub.Requests()), 20)
}

func TestGenerateOfManyKeepsItsBudgetAndLosesNone(t *testing.T) {
	hub, repo := generateHub(t)
	oldest := mergeNote(repo, "Fixed problem 0.")
	for i := 1; i < 1500; i++ {
		mergeNote(repo, fmt.Sprintf("Fixed problem %d.", i))
	}
	var pages atomic.Int32
	hub.Intercept(func(r standin.Request) (fault standin.Fault) {
		if r.Operation == "PullList" && pages.Add(1) == 3 {
			fault = standin.Fault{Status: http.StatusBadGateway, Before: func() { oldest.Comment("maintainer", "This moves it to the top of the list.") }}
		}
		return fault
	})
	code, stdout, stderr := runGenerate(t, "example/widget")
	require.Zero(t, code, stderr)
	assert.Equal(t, 1500, strings.Count(stdout, "- Fixed problem"))
	assert.LessOrEqual(t, len(hub.Requests()), 60)
}

func TestGeneratePrintsNothingAfterAFailure(t *testing.T) {
	hub, repo := generateHub(t)
	mergeNote(repo, "Fixed a crash.")
	hub.Once("PullList", standin.Fault{Status: http.StatusForbidden, Message: "Not today"})
	code, stdout, stderr := runGenerate(t, "example/widget")
	assert.Equal(t, 2, code)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, "Not today")
}

func TestGenerateNamesWhatIsWrong(t *testing.T) {
	hub, repo := generateHub(t)
	mergeNote(repo, "Fixed a crash.")
	for _, c := range []struct{ token, args, want string }{
		{hub.PersonalToken(), "widget", `"widget" is no repository`},
		{hub.PersonalToken(), "example/gadget", "example/gadget: there is no such repository"},
		{hub.PersonalToken(), "example/widget --from v9", `no tag, branch or commit "v9"`},
		{hub.PersonalToken(), "example/widget --from main --to v1.4.0", "swapped"},
		{"mistyped", "example/widget", "GitHub rejects GITHUB_TOKEN"},
		{"", "example/widget", "GITHUB_TOKEN is not set"},
	} {
		t.Setenv("GITHUB_TOKEN", c.token)
		code, stdout, stderr := runGenerate(t, c.args)
		assert.Equal(t, 2, code)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, c.want)
	}
}

func TestGenerateTakesCorrectionsOnlyFromPeopleWithWriteAccessAndRelnote(t *testing.T) {
	_, repo := generateHub(t)
	const late = "```release-note:bug\nSlipped in.\n```"
	mergeNote(repo, "Fixed a crash.").Edit("maintainer", "```release-note:bug\nFixed a rare crash.\n```")
	mergeNote(repo, "Fixed a leak.").Edit("relnote[bot]", "```release-note:bug\nFixed a slow leak.\n```"+accept.Confirmation)
	summarized := mergeNote(repo, "Fixed a hang.")
	summarized.Edit("contributor", late)
	summarized.Edit("summarizer[bot]", late+"\nA summary.")

	code, stdout, stderr := runGenerate(t, "example/widget")
	require.Zero(t, code, stderr)
	for _, note := range []string{"Fixed a rare crash.", "Fixed a slow leak.", "Fixed a hang."} {
		assert.Contains(t, stdout, note)
	}
}
