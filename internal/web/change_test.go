package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestRewordingWithAPreview(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c, before := w.signIn("maintainer"), w.draft()

	preview := c.press(c.get(entryPath(1)+"?q=%231"), "", "preview", "text", "Added `--safe`.\r\nAsk @team.", "kind", "feature")
	assert.Equal(t, "--safe", preview.text("#preview code"))
	assert.Equal(t, "Feature", preview.text("#preview .tag"))
	assert.Equal(t, before, w.draft())

	page := c.press(preview, "", "save-and-review")
	assert.Equal(t, releasePath+"?q=%231", page.URL.RequestURI())
	assert.Contains(t, page.text("#pr-1"), "Added --safe.")
	assert.Equal(t, "Nothing left to review", page.text("#remaining"))
	assert.Equal(t, "Edit and review note 1 of v0.1.0, by maintainer [skip ci]", strings.TrimSpace(w.repo.Log(draftsBranch)[0].Message))

	w.merge("Fixed another.", "kind/bug")
	w.settle()
	assert.Contains(t, w.draft(), "### Feature\n\n- Added `--safe`.\n  Ask ")
	assert.NotContains(t, w.draft(), "@team")
	assert.Equal(t, "1 of 2 left to review", c.get(releasePath).text("#remaining"))
}

func TestReviewingGoesOnAtTheNextEntry(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "Fixed A.", "Fixed B.", "Fixed C.")
	c := w.signIn("maintainer")

	page := c.press(c.get(releasePath+"?kind=bug&state=unreviewed"), "#pr-2", "review")
	assert.Equal(t, w.URL+releasePath+"?kind=bug&state=unreviewed#pr-3", page.URL.String())
	assert.Equal(t, []string{"pr-1", "pr-3"}, page.entries())
	assert.Equal(t, "2 of 3 left to review", page.text("#remaining"))

	page = c.press(c.get(releasePath), "#pr-2", "unreview")
	assert.Equal(t, w.URL+releasePath+"#pr-2", page.URL.String())
	assert.Equal(t, "3 of 3 left to review", page.text("#remaining"))
}

func TestHidingAndPuttingBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note, "Fixed another.")
	c, before := w.signIn("maintainer"), w.draft()

	assert.Equal(t, []string{"pr-2"}, c.press(c.get(entryPath(1)), "", "hide").entries())
	w.settle()
	assert.NotContains(t, w.draft(), note)

	c.press(c.get(releasePath+"?state=hidden"), "#pr-1", "show")
	w.settle()
	assert.Equal(t, before, w.draft())
}

func TestTheSuggestionTakesOneClick(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "Fixed the --verbose flag")
	c := w.signIn("maintainer")
	page := c.get(releasePath)
	assert.Equal(t, "Suggestion: Fixed the --verbose flag.", page.text(".advice .note"))

	assert.Zero(t, c.press(page, "#pr-1", "improve").Find(".advice").Length())
	assert.Contains(t, w.draft(), "- Fixed the `--verbose` flag. ([#1]")
}

func TestAnEditOnTopOfANewerOneIsAConflict(t *testing.T) {
	t.Parallel()
	for name, editFirst := range map[string]func(*world){
		"on the page": func(w *world) {
			other := w.signIn("reviewer")
			other.press(other.get(entryPath(1)), "", "save", "text", "Theirs.")
		},
		"by hand, and unheard of": func(w *world) { w.Hub.Unheard(func() { w.editByHand(note, "Theirs.") }) },
		"between the read and the commit": func(w *world) {
			w.Hub.Once("createCommitOnBranch", standin.Fault{Before: func() { w.editByHand(note, "Theirs.") }})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, note)
			c := w.signIn("maintainer")
			editor, list := c.get(entryPath(1)), c.get(releasePath)
			editFirst(w)

			conflict := c.press(editor, "", "save", "text", "Mine </textarea>.", "kind", "feature")
			assert.Equal(t, http.StatusConflict, conflict.Status)
			assert.Contains(t, conflict.text("#standing"), "Theirs.")
			assert.Equal(t, "Mine </textarea>.", conflict.text("textarea"))
			assert.Equal(t, http.StatusConflict, c.press(list, "#pr-1", "review").Status, "nobody reviews what they have not read")
			assert.Contains(t, w.draft(), "Theirs.")

			assert.Equal(t, http.StatusOK, c.press(conflict, "", "save").Status)
			assert.Contains(t, w.draft(), "### Feature\n\n- Mine ")
		})
	}
}

func TestAnotherEntrysEditAndADoubleClickAreNoConflict(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note, "Fixed another.")
	c := w.signIn("maintainer")
	editor := c.get(entryPath(1))
	w.editByHand("Fixed another.", "Theirs.")
	commits := len(w.repo.Log(draftsBranch))
	for range 2 {
		assert.Equal(t, http.StatusOK, c.press(editor, "", "save-and-review", "text", "Mine.").Status)
	}
	w.settle()
	assert.Contains(t, w.draft(), "Theirs.")
	assert.Contains(t, w.draft(), "Mine.")
	assert.Len(t, w.repo.Log(draftsBranch), commits+1)
}

func TestAFailureKeepsTheText(t *testing.T) {
	t.Parallel()
	failing := func(match string, fault standin.Fault) func(*world) {
		return func(w *world) {
			w.Hub.Intercept(func(r standin.Request) standin.Fault {
				if r.Is(match) {
					return fault
				}
				return standin.Fault{}
			})
		}
	}
	for name, c := range map[string]struct {
		befall func(*world)
		status int
		says   string
	}{
		"GitHub is down":     {failing("", standin.Fault{Status: 502}), http.StatusServiceUnavailable, "did not answer"},
		"the commit fails":   {failing("createCommitOnBranch", standin.Fault{Status: 502}), http.StatusServiceUnavailable, "Trying again is safe"},
		"its reply is lost":  {failing("createCommitOnBranch", standin.Fault{LoseReply: true}), http.StatusServiceUnavailable, "Trying again is safe"},
		"a ruleset refuses":  {func(w *world) { w.repo.Protect("*") }, http.StatusBadGateway, "bypass list"},
		"the sign-in ends":   {func(w *world) { w.Hub.RevokeTokens() }, http.StatusUnauthorized, "not signed in"},
		"the draft is moved": {func(w *world) { w.repo.Tag("maintainer", "v0.0.1", "main"); w.merge("Later.", "kind/bug"); w.settle() }, http.StatusConflict, "moved it"},
		"the draft is broken": {func(w *world) {
			w.repo.Commit("reviewer", draftsBranch, "Edit", standin.Files{"release-notes/v0.1.0.json": "{"})
			w.settle()
		}, http.StatusConflict, "cannot be read"},
		"writes are paced": {func(w *world) {
			w.Env["RELNOTE_WRITES_PER_MINUTE"] = "1"
			require.NoError(w.t, w.Restart(w.t.Context()))
			w.repo.Open(standin.Proposal{})
			w.settle()
		}, http.StatusServiceUnavailable, "limit of writes"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, note)
			maintainer := w.signIn("maintainer")
			editor := maintainer.get(entryPath(1))
			c.befall(w)
			page := maintainer.press(editor, "", "save", "text", "Typed with care.")
			assert.Equal(t, c.status, page.Status)
			assert.Contains(t, page.text("[role=alert]"), c.says)
			assert.Equal(t, "Typed with care.", page.text("textarea"))
		})
	}
}

func TestAnInvalidChangeSaysWhy(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c, before := w.signIn("maintainer"), w.draft()
	for says, fields := range map[string][]string{
		"is empty":               {"text", " "},
		"longer than 16000":      {"text", strings.Repeat("𝄞", 16001)},
		"not one of this projec": {"text", "Fine.", "kind", "absent"},
	} {
		page := c.press(c.get(entryPath(1)), "", "save", fields...)
		assert.Equal(t, http.StatusUnprocessableEntity, page.Status, says)
		assert.Contains(t, page.text("[role=alert]"), says)
		assert.Equal(t, fields[1], page.Find("textarea").Text())
	}
	assert.Equal(t, before, w.draft())
}

func TestAnAcceptedLateNoteStays(t *testing.T) {
	t.Parallel()
	for name, atMerge := range map[string]string{"over a note": note, "without a note": "", "over NONE": "NONE"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, atMerge)
			c, pr := w.signIn("maintainer"), w.repo.Pull(1)
			pr.Edit("contributor", block("First try."))
			w.settle()
			outdated := c.get(releasePath)
			pr.Edit("contributor", block("Action required: delete the cache."))
			w.settle()
			assert.Equal(t, http.StatusConflict, c.press(outdated, "#late", "accept-late").Status, "only the text that was read is accepted")
			assert.NotContains(t, w.draft(), "cache")

			page := c.press(c.get(releasePath), "#late", "accept-late")
			assert.Contains(t, page.text("#pr-1"), "delete the cache.")
			w.merge("Fixed another.", "kind/bug")
			w.settle()
			assert.Regexp(t, `^# v0.1.0\n\n## Urgent Upgrade Notes\n\n.*\n\n- Action required: delete the cache\. `, w.draft())
			assert.Zero(t, c.get(releasePath).Find("#late, #lacking").Length())
		})
	}
}
