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

func TestKeepingTheDraftsTextShowsBesideTheLateOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.repo.Pull(1).Edit("contributor", block("Something else."))
	w.settle()
	c := w.signIn("maintainer")
	late := c.press(c.get(releasePath), "#late", "review").text("#late")
	assert.Contains(t, late, "reviewed, by maintainer")
	assert.NotContains(t, late, "Keep the draft's text")
	assert.Contains(t, w.draft(), note)
}

func TestAShortenedAddressLeadsToTheRepository(t *testing.T) {
	t.Parallel()
	c := newWorld(t, note).stranger()
	for _, rest := range []string{"/", "/releases", "/releases/"} {
		assert.Equal(t, "example/widget", c.get(repoPath+rest).text("h1"), rest)
	}
}
