package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/standin"
)

func TestAReleaseShowsItsDraftAndWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note, "")
	w.merge("Added an export.", "kind/feature", "sig/cli")
	w.merge("Changed a default.")
	w.repo.Open(standin.Proposal{Title: "Still <open>"})
	w.repo.Open(standin.Proposal{Title: "Passing", Body: block("NONE"), Labels: []string{"kind/bug"}})
	w.settle()
	w.editByHand("## Changes by Kind", "A *short* word first.\n\n## Changes by Kind")
	w.settle()
	c := w.stranger()

	page := c.get(releasePath)
	assert.Regexp(t, `^v0.1.0 A short word first. Changes by Kind Feature Added an export.*\[SIG CLI\] Bug or Regression Fixed .* Uncategorized Changed`, page.text(".draft"))
	assert.Regexp(t, `#2 .*: no release note #4 .*: no kind`, page.text("#lacking"))
	assert.Equal(t, "#5 Still <open>", page.text("#failing a"))
	assert.Regexp(t, `1 open PR failing .* v0.1.0 upcoming on main 2 merged PRs to look at 3 notes, 0 reviewed`, c.get("/").text(".card"))

	for query, want := range map[string][]string{
		"q=CRASH+start": {"pr-1"}, "q=%233": {"pr-3"}, "kind=bug": {"pr-1"}, "kind=-": {"pr-4"}, "group=cli": {"pr-3"},
		"state=reviewed": nil, "kind=bug&group=cli": nil, "page=9&state=odd": {"pr-3", "pr-1", "pr-4"},
	} {
		assert.ElementsMatch(t, want, c.get(releasePath+"?"+query).entries(), query)
	}
}

func TestTheDetailsLinkShowsTheVerdictThenTheEntry(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.stranger()
	assert.Contains(t, c.get(repoPath+"/pulls/1").text("main"), "holds no verdict")

	asked, proceed := make(chan struct{}), make(chan struct{})
	w.Hub.Once("createCheckRun", standin.Fault{Before: func() { close(asked); <-proceed }})
	pr := w.repo.Open(standin.Proposal{Fork: true, Labels: []string{"kind/bug"}})
	<-asked
	assert.Contains(t, c.get(repoPath+"/pulls/1").text("main"), "about to check")
	close(proceed)
	w.settle()
	check, _ := pr.Check()
	assert.Equal(t, "Fails "+check.Title, c.get(check.DetailsURL).text(".card header"))

	pr.Edit("contributor", block(note))
	w.settle()
	assert.Regexp(t, "^Passes .*"+note, c.get(check.DetailsURL).text(".card"))

	pr.Merge("maintainer", standin.Squash)
	w.settle()
	assert.Contains(t, c.get(check.DetailsURL).text(".card"), "In the notes of v0.1.0, under Bug or Regression "+note)
}

func TestStatusShowsRefusedWorkAndNoScheduledSweep(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	maintainer := w.signIn("maintainer")
	assert.Equal(t, "Nothing is waiting", maintainer.get("/status").text("h2"))

	w.repo.Protect("*")
	w.merge("Fixed another.", "kind/bug")
	w.settle()
	assert.Regexp(t, `^1 job Refused Update the drafts in example/widget .*bypass list`, maintainer.get("/status").text(".card"))
	assert.Equal(t, "Work is refused", maintainer.get("/").text(".card header .bad"))
	assert.Contains(t, maintainer.get(releasePath).text(".notice"), "may be out of date")
	assert.Regexp(t, `Next try within \d+ \w+\. People with write access see why\.$`, w.stranger().get("/status").text(".card"))
}

func TestABrokenDraftAndConfigurationAreExplained(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.repo.Commit("reviewer", draftsBranch, "Edit", standin.Files{"release-notes/v0.1.0.json": "{"})
	w.settle()
	w.repo.Commit("maintainer", "main", "Configure", standin.Files{".github/relnote.yml": "enforc: true\n"})
	w.settle()
	c := w.stranger()
	assert.Regexp(t, `Line 1: .*enforc.* The draft cannot be read,.*v0.1.0.json`, c.get(releasePath).text("main"))
	assert.Regexp(t, `Invalid configuration.* The draft cannot be read`, c.get("/").text("main"))
	assert.Equal(t, http.StatusNotFound, c.get(entryPath(1)).Status)
}

func TestALongOverviewIsPagedAndSearchable(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for i := range 30 {
		w.Hub.CreateRepo(fmt.Sprint("example/part-", i))
	}
	w.Hub.Uninstall("example")
	w.Hub.Install("example")
	w.settle()
	c := w.stranger()
	first := c.get("/")
	assert.Equal(t, 30, first.Find(".card").Length())
	assert.Equal(t, "example/widget", c.get(first.Find("[rel=next]").AttrOr("href", "")).text("h2"))
	assert.Equal(t, "example/part-17", c.get("/?q=PART-17").text("h2"))
}
