package standin_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"

	"relnote/internal/standin"
)

// submit posts a form and returns the parameters of the redirect, without following it.
func submit(t *testing.T, address string, form url.Values) url.Values {
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := browser.PostForm(address, form)
	require.NoError(t, err)
	defer resp.Body.Close()
	location, err := resp.Location()
	require.NoError(t, err)
	return location.Query()
}

func TestManifestFlowReplacesTheApp(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	oldKey := w.App().PrivateKey
	back := submit(t, w.URL+"/organizations/example/settings/apps/new?state=s", url.Values{"manifest": {
		`{"name": "My Notes", "url": "http://localhost", "redirect_url": "http://localhost/done", "default_events": ["push"]}`,
	}})
	assert.Equal(t, "s", back.Get("state"))
	config, _, err := w.as(w.PersonalToken()).Apps.CompleteAppManifest(ctx, back.Get("code"))
	require.NoError(t, err)
	assert.Equal(t, w.Env()["GITHUB_APP_WEBHOOK_SECRET"], config.GetWebhookSecret())

	for key, valid := range map[string]bool{config.GetPEM(): true, oldKey: false} {
		client, err := w.creator(key).NewAppClient()
		require.NoError(t, err)
		_, _, err = client.Apps.Get(ctx, "")
		assert.Equal(t, valid, err == nil)
	}
	assert.Contains(t, get(t, w.URL+"/apps/my-notes/installations/new"), `value="example"`)
}

func TestSignIn(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.repo.Grant("maintainer", standin.Write)
	config := oauth2.Config{
		ClientID: w.App().ClientID, ClientSecret: w.App().ClientSecret, RedirectURL: "http://127.0.0.1/callback",
		Endpoint: oauth2.Endpoint{AuthURL: w.URL + "/login/oauth/authorize", TokenURL: w.URL + "/login/oauth/access_token"},
	}
	verifier := oauth2.GenerateVerifier()
	address := config.AuthCodeURL("s", oauth2.S256ChallengeOption(verifier))
	assert.Contains(t, get(t, address), `value="maintainer"`)
	exchange := func(verifier string) (*oauth2.Token, error) {
		code := submit(t, address, url.Values{"choice": {"maintainer"}}).Get("code")
		return config.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	}

	_, err := exchange("wrong")
	assert.ErrorContains(t, err, "bad_verification_code")
	token, err := exchange(verifier)
	require.NoError(t, err)
	user, _, err := w.as(token.AccessToken).Users.Get(ctx, "")
	require.NoError(t, err)
	assert.Equal(t, "maintainer", user.GetLogin())
	config.ClientSecret = "wrong"
	_, err = exchange(verifier)
	assert.ErrorContains(t, err, "incorrect_client_credentials")
}

func TestPagesShowTextAsText(t *testing.T) {
	w := newWorld(t)
	assert.Contains(t, get(t, w.repo.Open(standin.Proposal{Body: "<b>"}).URL()), "&lt;b&gt;")
	w.repo.Commit("maintainer", "relnote/drafts", "Start", standin.Files{"notes/v1.md": "The draft"})
	assert.Contains(t, get(t, w.repo.URL()+"/blob/relnote/drafts/notes/v1.md"), "The draft")
}
