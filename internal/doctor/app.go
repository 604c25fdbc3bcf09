package doctor

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v56/github"

	"relnote/config"
	"relnote/internal/setup"
)

// access is what an App asks for, or an installation has granted. go-github's type lacks merge_queues.
type access struct {
	Permissions map[string]string `json:"permissions"`
	Events      []string          `json:"events"`
}

func (a access) missingPermissions() []string {
	var missing []string
	for _, p := range setup.Permissions() {
		if level := a.Permissions[p.Scope]; level != p.Level && level != "write" {
			missing = append(missing, p.Title+" ("+p.Level+")")
		}
	}
	return missing
}

func (a access) missingEvents() []string {
	return slices.DeleteFunc(setup.Events(), func(event string) bool { return slices.Contains(a.Events, event) })
}

type registration struct {
	access
	Slug     string      `json:"slug"`
	URL      string      `json:"html_url"`
	ClientID string      `json:"client_id"`
	Owner    github.User `json:"owner"`
}

// settingsURL is the page on GitHub where the App is edited.
func (e *exam) settingsURL() string {
	owner := ""
	if e.app.Owner.GetType() == "Organization" {
		owner = "/organizations/" + e.app.Owner.GetLogin()
	}
	return e.settings.GitHub.WebURL + owner + "/settings/apps/" + e.app.Slug
}

// checkKey reports whether GitHub takes the key, without which nothing else can be asked.
func (e *exam) checkKey(ctx context.Context) bool {
	const subject = "key"
	id := e.settings.GitHub.App.IntegrationID
	var err error
	if e.asApp, err = e.clients.NewAppClient(); err == nil {
		e.app, _, err = get[registration](ctx, e.asApp, "app")
	}
	switch status := statusOf(err); {
	case err == nil:
		e.report(Finding{Status: OK, Subject: subject, Message: fmt.Sprintf("GitHub accepts it for %s (App %d)", e.app.Slug, id)})
	case status == http.StatusUnauthorized, status == http.StatusNotFound:
		e.report(Finding{Fault, subject, fmt.Sprintf("GitHub does not accept it for App %d: %v", id, err),
			"Check " + config.EnvAppID + ", GITHUB_WEB_URL and this machine's clock. Else generate a key in the App's settings and set " + config.EnvPrivateKey + "_FILE."})
	default:
		e.report(unchecked(subject, err))
	}
	return err == nil
}

func (e *exam) checkAccess() {
	page := e.settingsURL() + "/permissions"
	e.report(lacking("permissions", e.app.missingPermissions(), `Add them under "Repository permissions" at `+page))
	e.report(lacking("events", e.app.missingEvents(), `Tick them under "Subscribe to events" at `+page))
}

func lacking(subject string, missing []string, mend string) Finding {
	if len(missing) > 0 {
		return Finding{Fault, subject, "the App lacks " + strings.Join(missing, ", "), mend}
	}
	return Finding{Status: OK, Subject: subject, Message: "the App has all that it needs"}
}

func (e *exam) checkPages() Finding {
	const subject = "pages"
	switch id := e.settings.GitHub.OAuth.ClientID; {
	case e.settings.PublicURL == "":
		return Finding{Warning, subject, "without a public URL, nobody can sign in", "Set RELNOTE_PUBLIC_URL."}
	case id == "":
		return Finding{Warning, subject, "without a client secret, nobody can sign in",
			"Set " + config.EnvClientID + " and " + config.EnvClientSecret + " from " + e.settingsURL()}
	case e.app.ClientID != "" && e.app.ClientID != id:
		return Finding{Fault, subject, "the client id is another App's", "Set " + config.EnvClientID + " to " + e.app.ClientID}
	}
	return Finding{Status: OK, Subject: subject, Message: "sign-in is configured for " + e.settings.PublicURL}
}
