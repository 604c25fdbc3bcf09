package web_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoneOrAPlaceholderIsNotSavedAsAnEntry(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c, before := w.signIn("maintainer"), w.draft()
	for _, text := range []string{"NONE", " n/a\r\n", "TBD"} {
		page := c.press(c.get(entryPath(1)), "", "save", "text", text)
		assert.Equal(t, http.StatusUnprocessableEntity, page.Status, text)
		assert.Contains(t, page.text("[role=alert]"), "hide it")
	}
	assert.Equal(t, before, w.draft())
}

func TestADeclinedLateNoteLeavesTheListUntilItChangesAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.repo.Pull(1).Edit("contributor", block("Something else."))
	w.settle()
	c := w.signIn("maintainer")
	assert.NotContains(t, c.press(c.get(releasePath), "#late", "decline-late").text("main"), "Something else.")
	w.settle()
	assert.NotContains(t, c.get(releasePath).text("main"), "Something else.")
	assert.Contains(t, w.draft(), note)

	w.repo.Pull(1).Edit("contributor", block("A third wording."))
	w.settle()
	assert.Contains(t, c.get(releasePath).text("#late"), "A third wording.")
}

func TestAShortenedAddressLeadsToTheRepository(t *testing.T) {
	t.Parallel()
	c := newWorld(t, note).stranger()
	for _, rest := range []string{"/", "/releases", "/releases/"} {
		assert.Equal(t, "example/widget", c.get(repoPath+rest).text("h1"), rest)
	}
}
