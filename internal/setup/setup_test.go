package setup_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/setup"
	"relnote/internal/standin"
)

const publicURL = "https://relnote.example.com"

var update = flag.Bool("update", false, "rewrite deploy/app-manifest.json")

// site is a set-up served on loopback, with a GitHub stand-in behind it.
type site struct {
	*testing.T
	hub        *standin.Hub
	url, token string
	saves      chan setup.Credentials
	// saveErrors are returned by the next saves.
	saveErrors chan error
}

func newSite(t *testing.T, change func(*config.Settings)) *site {
	hub, err := standin.Start()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	var settings config.Settings
	settings.GitHub, err = config.LoadURLs(func(name string) string { return hub.URLEnv()[name] })
	require.NoError(t, err)
	if change != nil {
		change(&settings)
	}

	s := &site{T: t, hub: hub, saves: make(chan setup.Credentials, 9), saveErrors: make(chan error, 9)}
	handler := setup.New(settings, func(_ context.Context, c setup.Credentials) error {
		if len(s.saveErrors) > 0 {
			return <-s.saveErrors
		}
		s.saves <- c
		return nil
	})
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.url = server.URL
	_, s.token, _ = strings.Cut(handler.Link(), "token=")
	return s
}

type view struct {
	status    int
	header    http.Header
	url, text string
}

// visit posts the form, if there is one, and follows redirects as a browser does.
func (s *site) visit(address string, form url.Values) view {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, address, strings.NewReader(form.Encode()))
	require.NoError(s, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Origin", s.url)
	response, err := http.DefaultClient.Do(request)
	require.NoError(s, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s, err)
	return view{response.StatusCode, response.Header, response.Request.URL.String(), string(body)}
}

func (s *site) answer(organization, address string) view {
	return s.visit(s.url+"/setup", url.Values{"token": {s.token}, "organization": {organization}, "public_url": {address}})
}

func (s *site) find(v view, pattern string) string {
	match := regexp.MustCompile(pattern + `="([^"]*)"`).FindStringSubmatch(v.text)
	require.NotNil(s, match, "%s in %s", pattern, v.text)
	return html.UnescapeString(match[1])
}

func (s *site) register(confirm view) view {
	return s.visit(s.find(confirm, "action"), url.Values{"manifest": {s.find(confirm, `name="manifest" value`)}})
}

func TestFromTheLinkToInstalling(t *testing.T) {
	s := newSite(t, nil)
	assert.Equal(t, s.token, s.find(s.visit(s.url+"/setup?token="+s.token, nil), `name="token" value`))

	confirm, otherTab := s.answer(" @example ", publicURL+"/"), s.answer("", publicURL)
	assert.Contains(t, s.find(confirm, "action"), s.hub.URL+"/organizations/example/settings/apps/new?state=")
	assert.Contains(t, s.find(otherTab, "action"), s.hub.URL+"/settings/apps/new?state=")
	assert.Contains(t, confirm.header.Get("Content-Security-Policy"), "form-action 'self' "+s.hub.URL)
	assert.NotContains(t, s.find(confirm, "action")+s.find(confirm, `name="manifest" value`), s.token, "GitHub never learns the token")

	done := s.register(confirm)
	require.Equal(t, http.StatusOK, done.status, done.text)
	app := s.hub.App()
	assert.Equal(t, setup.Credentials{
		AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret,
		ClientID: app.ClientID, ClientSecret: app.ClientSecret, Slug: "relnote-example", PublicURL: publicURL,
	}, <-s.saves)
	assert.Equal(t, publicURL+"/api/github/hook", app.HookURL)
	assert.Equal(t, []string{publicURL + "/auth/callback"}, app.CallbackURLs)
	assert.Equal(t, s.hub.URL+"/apps/relnote-example/installations/new", s.find(done, `role="button" href`))
	assert.NotContains(t, done.text, app.WebhookSecret)

	for _, again := range []view{s.visit(s.url+"/setup?token="+s.token, nil), s.visit(done.url, nil), s.register(otherTab)} {
		assert.Equal(t, http.StatusNotFound, again.status, "set-up is closed")
	}
	assert.Empty(t, s.saves)
}

func TestNothingOpensWithoutTheToken(t *testing.T) {
	s := newSite(t, nil)
	_, state, _ := strings.Cut(s.find(s.answer("example", publicURL), "action"), "state=")
	for _, v := range []view{
		s.visit(s.url+"/setup", nil),
		s.visit(s.url+"/setup/", nil),
		s.visit(s.url+"/setup?token="+s.token[1:], nil),
		s.visit(s.url+"/setup?token="+state, nil),
		s.visit(s.url+"/setup", url.Values{"public_url": {publicURL}}),
		s.visit(s.url+"/setup", url.Values{"token": {s.token}, "organization": {strings.Repeat("a", 1<<14)}}),
		s.visit(s.url+"/setup/callback?code=a", nil),
		s.visit(s.url+"/setup/callback?code=a&state="+s.token, nil),
		s.visit(s.url+"/setup/download", url.Values{"state": {state}}),
	} {
		assert.Equal(t, http.StatusNotFound, v.status, v.url)
		assert.NotContains(t, v.text, "<form")
	}
	assert.Empty(t, s.hub.Requests())
	assert.Empty(t, s.saves)
}

func TestWrongAnswersAreExplainedAndKept(t *testing.T) {
	s := newSite(t, func(c *config.Settings) { c.GitHub.WebURL = "https://git.example.com" })
	for _, c := range []struct{ organization, address, want string }{
		{"example/widget", publicURL, "login"},
		{`"><b>`, publicURL, "login"},
		{"example", "relnote.example.com", "https://"},
		{"example", publicURL + "/bot", "without a path"},
		{"example", "http://localhost:8080", "cannot send webhooks"},
	} {
		v := s.answer(c.organization, c.address)
		assert.Equal(t, http.StatusUnprocessableEntity, v.status)
		assert.Regexp(t, `aria-invalid="true"[^<]*<small[^<]*`+c.want, v.text)
		assert.Equal(t, c.organization, s.find(v, `name="organization" value`))
		assert.Equal(t, c.address, s.find(v, `required value`))
	}
}

func TestTheEnvironmentsPublicURLIsRegistered(t *testing.T) {
	s := newSite(t, func(c *config.Settings) { c.PublicURL = publicURL })
	assert.NotContains(t, s.answer("", "https://other.example.com").text, "other.example.com")
}

func TestAFailedSaveKeepsTheCredentials(t *testing.T) {
	s := newSite(t, nil)
	s.saveErrors <- errors.New("the disk is full")
	failed := s.register(s.answer("example", publicURL))
	assert.Equal(t, http.StatusServiceUnavailable, failed.status)
	assert.Contains(t, failed.text, "the disk is full")

	file := s.visit(s.url+"/setup/download", url.Values{"state": {s.find(failed, `name="state" value`)}})
	env := map[string]string{"RELNOTE_DATABASE": "relnote.db"}
	for line := range strings.Lines(file.text) {
		name, value, _ := strings.Cut(line, "=")
		env[name] = strings.Trim(value, "'\n")
	}
	fromFile, err := config.LoadSettings(func(name string) string { return env[name] })
	require.NoError(t, err)

	require.Equal(t, http.StatusOK, s.visit(failed.url, nil).status)
	saved := (<-s.saves).Apply(config.Settings{})
	assert.Equal(t, s.hub.App().PrivateKey, saved.GitHub.App.PrivateKey)
	assert.Equal(t, saved.GitHub.App, fromFile.GitHub.App)
	assert.Equal(t, saved.GitHub.OAuth, fromFile.GitHub.OAuth)
}

func TestAFailedConversionCanBeRepeated(t *testing.T) {
	s := newSite(t, nil)
	s.hub.Once("app-manifests", standin.Fault{Status: http.StatusBadGateway})
	failed := s.register(s.answer("example", publicURL))
	assert.Equal(t, http.StatusServiceUnavailable, failed.status)
	assert.NotContains(t, failed.text, "Download")
	assert.Equal(t, 1, strings.Count(failed.text, s.find(failed, `name="code" value`)), "the reason, which is logged, leaves the code out")

	assert.Contains(t, s.visit(strings.Replace(failed.url, "code=", "code=x", 1), nil).text, "does not know this code")
	assert.Equal(t, http.StatusOK, s.visit(failed.url, nil).status)
	assert.Len(t, s.saves, 1)
}

func TestLink(t *testing.T) {
	for want, settings := range map[string]config.Settings{
		"http://127.0.0.1:8080": {Listen: ":8080"},
		"http://127.0.0.1:81":   {Listen: "[::]:81"},
		"http://[::1]:8080":     {Listen: "[::1]:8080"},
		publicURL:               {Listen: ":8080", PublicURL: publicURL},
	} {
		link := setup.New(settings, nil).Link()
		assert.Regexp(t, "^"+regexp.QuoteMeta(want)+`/setup\?token=\w{26}$`, link)
		assert.NotEqual(t, link, setup.New(settings, nil).Link())
	}
}

func TestCanReach(t *testing.T) {
	for address, want := range map[string][2]bool{ // from github.com, from an Enterprise Server
		publicURL:              {true, true},
		"http://10.1.2.3:8080": {false, true},
		"http://relnote":       {false, true},
		"http://localhost.":    {false, false},
		"http://127.0.0.2":     {false, false},
		"http://[::1]:8080":    {false, false},
		"http://0.0.0.0:8080":  {false, false},
	} {
		assert.Equal(t, want, [2]bool{setup.CanReach(config.GitHubCom, address), setup.CanReach("https://git.example.com", address)}, address)
	}
}

func TestTheCommittedManifestIsTheSetUpPages(t *testing.T) {
	const file = "../../deploy/app-manifest.json"
	s := newSite(t, nil)
	sent := strings.ReplaceAll(s.find(s.answer("", publicURL), `name="manifest" value`), s.url, publicURL)
	if *update {
		data, err := json.MarshalIndent(json.RawMessage(sent), "", "  ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, append(data, '\n'), 0o644))
	}
	committed, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.JSONEq(t, sent, string(committed), "run: go test ./internal/setup -update")
}
