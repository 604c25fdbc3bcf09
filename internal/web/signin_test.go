package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
	"relnote/internal/standin"
)

func (r reply) login() string { return r.text("header li.muted") }

func TestSignInLeadsBackAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c := w.stranger()
	page := c.signIn("maintainer", releasePath+"?q=a+crash")
	assert.Equal(t, w.URL+releasePath+"?q=a+crash", page.URL.String())
	assert.Equal(t, "maintainer", page.login())

	require.NoError(t, w.RestartOn(t.Context(), ""))
	assert.Equal(t, "maintainer", c.get("/").login())

	assert.Empty(t, c.post("/auth/sign-out", nil).login())
	assert.True(t, slices.ContainsFunc(w.Hub.Requests(), func(r standin.Request) bool { return r.Is("DELETE /applications/") }), "the token is revoked")
}

func TestSignInLeadsNowhereElse(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, next := range []string{
		"https://other.example/", "//other.example", `/\other.example`, "/\t/other.example", "///other.example", "/%2Fother.example/ x",
		"/a/..//other.example", `/a/../\other.example`, "javascript:alert(1)", "other.example", "/" + strings.Repeat("a", 5000),
	} {
		c := w.stranger().stopping()
		gitHub := c.get("/auth/sign-in?next=" + url.QueryEscape(next)).Header.Get("Location")
		callback := c.post(gitHub, url.Values{"choice": {"maintainer"}}).Header.Get("Location")
		assert.Regexp(t, `^/($|[^/\\])`, c.get(callback).Header.Get("Location"), next)
	}
}

func TestSignInTakesOnlyThisBrowsersStateAndCode(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	begin := func() (client, *url.URL) {
		c := w.stranger().stopping()
		gitHub := c.get("/auth/sign-in").Header.Get("Location")
		assert.Contains(t, gitHub, "code_challenge_method=S256")
		callback, err := url.Parse(c.post(gitHub, url.Values{"choice": {"maintainer"}}).Header.Get("Location"))
		require.NoError(t, err)
		return c, callback
	}
	_, others := begin()
	c, own := begin()
	state := own.Query().Get("state")

	assert.Equal(t, http.StatusBadRequest, w.stranger().get(others.String()).Status)
	assert.Equal(t, http.StatusBadRequest, w.stranger().get("/auth/callback?code="+others.Query().Get("code")).Status)
	assert.Equal(t, http.StatusBadRequest, c.get(others.String()).Status)
	assert.Equal(t, http.StatusBadGateway, c.get("/auth/callback?state="+state+"&code="+others.Query().Get("code")).Status)
	assert.Empty(t, c.get("/").login())

	c, own = begin()
	assert.Equal(t, "/", c.get("/auth/callback?error=access_denied&state="+own.Query().Get("state")).Header.Get("Location"))
	assert.Empty(t, c.get("/").login())
}

func TestAChangedOrForeignCookieIsNoSession(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	c := w.signIn("maintainer")
	address, _ := url.Parse(w.URL)
	session := c.Jar.Cookies(address)[0]
	with := func(value string) string {
		return w.stranger().do(http.MethodGet, "/", "", http.Header{"Cookie": {session.Name + "=" + value}}).login()
	}
	assert.Equal(t, "maintainer", with(session.Value))
	assert.Empty(t, with(session.Value[:40]+"AAAA"+session.Value[44:]))

	w.Env["GITHUB_OAUTH_CLIENT_SECRET"] = "rotated"
	require.NoError(t, w.Restart(t.Context()))
	assert.Empty(t, with(session.Value))
}

func TestCookiesBelongToThePublicHost(t *testing.T) {
	t.Parallel()
	w := startWorld(t, stage.Options{Env: map[string]string{"RELNOTE_PUBLIC_URL": "https://relnote.example"}})
	c := w.stranger().stopping()
	moved, ok := strings.CutPrefix(c.get("/auth/sign-in").Header.Get("Location"), "https://relnote.example")
	require.True(t, ok)
	assert.Regexp(t, `^__Host-.*; Path=/; Max-Age=\d+; HttpOnly; Secure; SameSite=Lax$`, c.get(moved).Header.Get("Set-Cookie"))
}

func TestSignInWithoutAPublicURL(t *testing.T) {
	t.Parallel()
	w := startWorld(t, stage.Options{Env: map[string]string{"RELNOTE_PUBLIC_URL": ""}})
	w.Hub.EditApp(func(app *standin.App) { app.CallbackURLs = []string{w.URL + "/auth/callback"} })
	assert.Equal(t, "maintainer", w.signIn("maintainer").get("/").login())
	assert.Contains(t, w.stranger().get("/auth/callback").text("main"), "RELNOTE_PUBLIC_URL")
}

func TestWithoutOAuthCredentialsOnlyPublicPagesShow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, note)
	c := w.signIn("maintainer")
	w.Env["GITHUB_OAUTH_CLIENT_ID"], w.Env["GITHUB_OAUTH_CLIENT_SECRET"] = "", ""
	require.NoError(t, w.Restart(t.Context()))
	assert.Contains(t, c.get(releasePath).text("main"), note)

	w.makePrivate()
	for path, status := range map[string]int{"/": http.StatusOK, releasePath: http.StatusNotFound, "/auth/sign-in": http.StatusServiceUnavailable} {
		page := c.get(path)
		assert.Equal(t, status, page.Status, path)
		assert.Contains(t, page.text("main"), "GITHUB_OAUTH_CLIENT_ID", path)
		assert.NotContains(t, page.text("main"), "widget", path)
	}
}
