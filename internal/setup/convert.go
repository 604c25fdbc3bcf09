package setup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"
)

// registered is an App that GitHub has created.
type registered struct {
	Credentials
	// InstallURL is GitHub's page for choosing its repositories.
	InstallURL string
}

// convert trades the code that the browser brought for the new App's credentials. A code works once.
func convert(ctx context.Context, gitHub githubapp.Config, code, publicURL string) (*registered, error) {
	client := github.NewClient(nil)
	var err error
	if client.BaseURL, err = url.Parse(strings.TrimSuffix(gitHub.V3APIURL, "/") + "/"); err != nil {
		return nil, err
	}
	app, response, err := client.Apps.CompleteAppManifest(ctx, url.PathEscape(code))
	// The libraries' errors quote the request's URL, and its code is as good as the key.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("GitHub did not answer: %w", withURL.Err)
	}
	switch {
	case err != nil && response != nil && response.StatusCode == http.StatusNotFound:
		return nil, errors.New("GitHub does not know this code, which works once and for an hour")
	case err != nil && response != nil:
		return nil, fmt.Errorf("GitHub's answer (%s) held no credentials", response.Status)
	case err != nil:
		return nil, err
	case app.GetID() == 0 || app.GetPEM() == "" || app.GetWebhookSecret() == "":
		return nil, errors.New("GitHub gave the App no key or no webhook secret; add them in its settings and start relnote with them")
	}
	return &registered{
		Credentials: Credentials{
			AppID: app.GetID(), PrivateKey: app.GetPEM(), WebhookSecret: app.GetWebhookSecret(),
			ClientID: app.GetClientID(), ClientSecret: app.GetClientSecret(), Slug: app.GetSlug(), PublicURL: publicURL,
		},
		InstallURL: app.GetHTMLURL() + "/installations/new",
	}, nil
}
