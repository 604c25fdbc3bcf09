package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

const note = "Fixed a crash on start."

var repositoryPages = []string{repoPath, releasePath, releasePath + "?q=crash", entryPath(1), repoPath + "/pulls/1"}

func TestAnyoneReadsAPublicRepository(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	for _, c := range []client{w.stranger(), w.signIn("outsider")} {
		for _, path := range append(repositoryPages, "/", "/repos/EXAMPLE/Widget") {
			page := c.get(path)
			assert.Equal(t, http.StatusOK, page.Status, path)
			assert.Contains(t, page.text("main"), "example/widget", path)
			assert.Zero(t, page.Find("main form[method=post]").Length(), path)
		}
	}
}

func TestPublicMeansSignedInWhereGitHubIsInPrivateMode(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.Hub.SetPrivateMode(true)
	stranger, colleague := w.stranger(), w.signIn("outsider")
	for _, path := range repositoryPages {
		assert.Equal(t, http.StatusNotFound, stranger.get(path).Status, path)
		assert.Equal(t, http.StatusOK, colleague.get(path).Status, path)
	}
	assert.NotContains(t, stranger.get("/").text("main"), "widget")
}

func TestAPrivateRepositoryLooksLikeNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.makePrivate()
	w.repo.Protect("*")
	w.merge("Is refused.", "kind/bug")
	w.settle()

	for login, c := range map[string]client{"": w.stranger(), "outsider": w.signIn("outsider")} {
		for _, path := range repositoryPages {
			private, absent := c.get(path), c.get(strings.Replace(path, "widget", "absent", 1))
			assert.Equal(t, http.StatusNotFound, private.Status, path)
			privateHTML, _ := private.Html()
			absentHTML, _ := absent.Html()
			assert.Equal(t, absentHTML, strings.ReplaceAll(privateHTML, "widget", "absent"))
			assert.Equal(t, login == "", strings.Contains(private.text("main"), "Sign in with GitHub"))
		}
		for _, path := range []string{"/", "/?q=widg", "/status"} {
			assert.NotContains(t, c.get(path).text("main"), "widget", path)
		}
		assert.Equal(t, "Nothing is waiting", c.get("/status").text("h2"))
	}
	reader := w.signIn("reader")
	for _, path := range append(repositoryPages, "/", "/?q=widg", "/status") {
		assert.Contains(t, reader.get(path).text("main"), "example/widget", path)
	}
}

func TestAFailingGitHubDoesNotTellThatARepositoryExists(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	w.makePrivate()
	outsider := w.signIn("outsider")
	w.Hub.Throttle(0, standin.Primary, time.Hour)
	assert.Equal(t, http.StatusServiceUnavailable, outsider.get(repoPath).Status)
	assert.Equal(t, http.StatusServiceUnavailable, outsider.get("/repos/example/absent").Status)
}

func TestOddPathsAreNotFound(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c := w.signIn("maintainer")
	c.get(repoPath)
	w.Hub.ResetRequests()
	for _, path := range []string{
		"/absent", "/repos/%2E%2E/user", "/repos/example/%2E%2E", "/repos/example/widget%3F", "/repos/example/widget%2Fbranches",
		repoPath + "/releases/v9.9.9", repoPath + "/releases/%00", repoPath + "/pulls/0", repoPath + "/pulls/x", repoPath + "/pulls/99999999999", entryPath(7),
	} {
		assert.Equal(t, http.StatusNotFound, c.get(path).Status, path)
	}
	assert.Empty(t, w.Hub.Requests())
}

func TestLostAccessTakesEffectWithinMinutes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		login   string
		private bool
		lose    func(*world)
	}{
		"a role is taken away":              {"reader", true, func(w *world) { w.repo.Revoke("reader") }},
		"the token is revoked":              {"reader", true, func(w *world) { w.Hub.RevokeTokens() }},
		"it turns private for a stranger":   {"", false, func(w *world) { w.repo.SetPrivate(true) }},
		"it turns private for an outsider":  {"outsider", false, func(w *world) { w.repo.SetPrivate(true) }},
		"it is taken from the installation": {"", false, func(w *world) { w.repo.SetInstalled(false) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, note)
			if c.private {
				w.makePrivate()
			}
			visitor := w.stranger()
			if c.login != "" {
				visitor.signIn(c.login, "/")
			}
			require.Equal(t, http.StatusOK, visitor.get(releasePath).Status)
			require.Contains(t, visitor.get("/").text("main"), "widget")

			w.Hub.Unheard(func() { c.lose(w) })
			w.pass(2 * time.Minute)
			assert.Equal(t, http.StatusNotFound, visitor.get(releasePath).Status)
			assert.NotContains(t, visitor.get("/").text("main"), "widget")
		})
	}
}

func TestTurningPrivateTakesEffectWithItsWebhook(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	visitors := []client{w.stranger(), w.signIn("outsider")}
	for _, c := range visitors {
		require.Equal(t, http.StatusOK, c.get(releasePath).Status)
	}
	w.makePrivate()
	for _, c := range visitors {
		assert.Equal(t, http.StatusNotFound, c.get(releasePath).Status)
	}
}

func TestPagesOutlastAShortOutageOnly(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c := w.stranger()
	require.Equal(t, http.StatusOK, c.get(releasePath).Status)
	w.Hub.Intercept(func(standin.Request) standin.Fault { return standin.Fault{Status: http.StatusBadGateway} })

	w.pass(3 * time.Minute)
	assert.Equal(t, http.StatusOK, c.get(releasePath).Status)
	w.pass(7 * time.Minute)
	assert.Equal(t, http.StatusServiceUnavailable, c.get(releasePath).Status)
	w.Hub.ResetRequests()
	assert.Contains(t, c.get("/").text("main"), "Some repositories may be missing")
	assert.Empty(t, w.Hub.Requests(), "a failure is remembered for a moment")
}

func TestANewRepositoryShowsAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.stranger()
	c.get("/")
	pr := w.Hub.CreateRepo("example/gadget").Open(standin.Proposal{Fork: true})
	w.settle()
	check, _ := pr.Check()
	assert.Equal(t, http.StatusOK, c.get(check.DetailsURL).Status)
}

func TestACachedPageCostsNoRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	for _, c := range []client{w.stranger(), w.signIn("maintainer")} {
		for range 2 {
			w.Hub.ResetRequests()
			for _, path := range append(repositoryPages, "/", "/status") {
				require.Equal(t, http.StatusOK, c.get(path).Status)
			}
		}
		assert.Empty(t, w.Hub.Requests())
	}
}

func TestRefusedChangesChangeNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	maintainer, demoted := w.signIn("maintainer"), w.signIn("reviewer")
	target, form := demoted.formOf(demoted.get(entryPath(1)), "", "save")
	form.Set("text", "Typed with care.")
	w.repo.Grant("reviewer", standin.Read)
	head := w.repo.Head(draftsBranch)

	for status, c := range map[int][]client{
		http.StatusUnauthorized: {w.stranger()},
		http.StatusForbidden:    {w.signIn("reader"), w.signIn("outsider"), demoted},
	} {
		for _, c := range c {
			page := c.post(target, form)
			assert.Equal(t, status, page.Status)
			assert.Equal(t, "Typed with care.", page.text("textarea"))
		}
	}
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}} {
		assert.Equal(t, http.StatusForbidden, maintainer.post(target, form, header...).Status, header)
		assert.Equal(t, http.StatusForbidden, maintainer.post("/auth/sign-out", nil, header...).Status, header)
	}
	assert.Equal(t, http.StatusOK, maintainer.get(target+"?"+form.Encode()).Status)
	assert.Equal(t, http.StatusBadRequest, maintainer.post(target, url.Values{"action": {"delete"}}).Status)
	assert.Equal(t, http.StatusRequestEntityTooLarge, maintainer.post(target, url.Values{"action": {"save"}, "text": {strings.Repeat("a", 300<<10)}}).Status)

	w.makePrivate()
	page := w.signIn("outsider").post(target, form)
	assert.Equal(t, http.StatusNotFound, page.Status)
	assert.NotContains(t, page.Text(), note)
	assert.Equal(t, head, w.repo.Head(draftsBranch))
}
