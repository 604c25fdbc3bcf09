package web_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
	"relnote/internal/standin"
)

func TestInChromium(t *testing.T) {
	t.Parallel()
	browser := startChromium(t)
	for name, test := range map[string]func(*testing.T, *rod.Browser){
		"set-up through to a first check": setUpToFirstCheck,
		"an edit lands in the draft":      editLands,
		"refusals":                        refusals,
		"script shows as text":            scriptShowsAsText,
		"accessibility":                   accessibility,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, browser)
		})
	}
}

// serverLog keeps a log that many goroutines write.
type serverLog struct {
	sync.Mutex
	lines bytes.Buffer
}

func (l *serverLog) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.lines.Write(line)
}

// unregistered returns a server that offers set-up, and the link in its log.
func unregistered(t *testing.T) (w *world, link string) {
	var log serverLog
	w = startWorld(t, stage.Options{Unregistered: true, Log: &log, Env: map[string]string{"RELNOTE_PUBLIC_URL": ""}})
	log.Lock()
	defer log.Unlock()
	link = regexp.MustCompile(`http://[^"]+token=\w+`).FindString(log.lines.String())
	require.NotEmpty(t, link)
	return w, link
}

func setUpToFirstCheck(t *testing.T, browser *rod.Browser) {
	w, link := unregistered(t)
	b := newTab(t, browser)
	assert.Equal(t, "Not found", b.open(w.URL+"/setup?token=guess").text("h1"))

	b.open(link).fill("#organization", "example").fill("#public_url", w.URL).click("Continue").click("Register on GitHub")
	b.click("Choose repositories").click("^example$")
	pr := w.repo.Open(standin.Proposal{Body: block(note), Labels: []string{"kind/bug"}})
	w.settle()
	check, checked := pr.Check()
	require.True(t, checked)
	assert.Equal(t, "success", check.Conclusion)
	assert.Contains(t, b.open(check.DetailsURL).text("main"), note)

	assert.Contains(t, b.signIn(w, "maintainer").text("header"), "maintainer")
	assert.Equal(t, "Not found", b.open(link).text("h1"), "set-up closes once used")
}

func editLands(t *testing.T, browser *rod.Browser) {
	w := newWorld(t, note)
	b := newTab(t, browser).open(w.URL + releasePath).click("Sign in to review").click("^maintainer$")

	b.click("^Edit$").fill("#text", "Fixed a crash with an **empty** cache.").click("Preview")
	assert.Equal(t, "empty", b.text("#preview strong"))
	b.click("^Save$")
	assert.Contains(t, b.text(":target"), "Fixed a crash with an empty cache.")
	assert.Contains(t, w.draft(), "- Fixed a crash with an **empty** cache. ([#1]")

	// The keyboard goes on from the entry that was changed: its two links, then its button.
	b.loading(func() { require.NoError(t, b.Keyboard.Type(input.Tab, input.Tab, input.Tab, input.Enter)) })
	assert.Equal(t, "Nothing left to review", b.text("#remaining"))

	b.click("^Edit$").fill("#text", "Mine.")
	w.editByHand("**empty**", "cold")
	b.click("^Save$")
	assert.Contains(t, b.text("[role=alert]"), "Someone else changed")
	assert.Equal(t, "Mine.", b.text("#text"))

	assert.NotContains(t, b.click("Sign out").text("header"), "maintainer")
}

func refusals(t *testing.T, browser *rod.Browser) {
	w := newWorld(t, note)
	w.makePrivate()
	b, head := newTab(t, browser), w.repo.Head(draftsBranch)
	assert.Equal(t, "Not found", b.open(w.URL+releasePath).text("h1"))
	assert.Contains(t, b.click("Sign in with GitHub").click("^maintainer$").text("main"), note)

	// Another port is another origin but the same site, so the browser does send the cookie.
	version := b.open(w.URL + entryPath(1)).MustElement("[name=version]").MustProperty("value")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(out, fmt.Sprintf(`<!doctype html><form method="post" action="%s"><input name="version" value="%s">
			<button name="action" value="hide">Send</button></form>`, w.URL+entryPath(1), version))
	}))
	defer elsewhere.Close()
	assert.Equal(t, "Refused", b.open(elsewhere.URL).click("Send").text("h1"))

	b.open(w.URL + entryPath(1))
	w.repo.Grant("maintainer", standin.Read)
	assert.Contains(t, b.fill("#text", "Mine.").click("^Save$").text("[role=alert]"), "takes write access")
	assert.False(t, b.click("Back to the release").MustHas("main form[method=post]"))

	w.repo.Revoke("maintainer")
	w.pass(2 * time.Minute)
	assert.Equal(t, "Not found", b.open(w.URL+releasePath).text("h1"))
	assert.NotContains(t, b.open(w.URL+"/?q=widg").text("main"), "widget")
	assert.Equal(t, head, w.repo.Head(draftsBranch))
}

func scriptShowsAsText(t *testing.T, browser *rod.Browser) {
	const script = `<script>document.title = "ran"</script> <img src=x onerror="document.title = 'ran'">`
	w := newWorld(t, "Added "+script+" and [a link](javascript:alert(1)).")
	w.repo.Open(standin.Proposal{Title: script, Body: block(script)})
	w.editByHand("## Changes by Kind", script+"\n\n## Changes by Kind")
	w.settle()
	b := newTab(t, browser).signIn(w, "maintainer")
	for _, path := range []string{repoPath, releasePath, entryPath(1), repoPath + "/pulls/1", repoPath + "/pulls/2"} {
		assert.Contains(t, b.open(w.URL+path).text("main"), script, path)
		assert.False(t, b.MustHas("script, main img, [href^=javascript]"), path)
	}
	b.MustEval(`() => document.body.append(Object.assign(document.createElement("script"), {text: "document.title = 'ran'"}))`)
	assert.NotEqual(t, "ran", b.MustInfo().Title, "the policy stops a script that did get in")
}
