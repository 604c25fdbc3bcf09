package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v56/github"

	"relnote/config"
	"relnote/internal/setup"
)

// redeliveryWindow is how long GitHub can send a delivery again.
const redeliveryWindow = 3 * 24 * time.Hour

// hookConfig leaves out insecure_ssl, which GitHub sends as text or as a number.
type hookConfig struct {
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	Secret      string `json:"secret"`
}

func (e *exam) checkWebhook(ctx context.Context) Finding {
	const subject = "webhook"
	hook, _, err := get[hookConfig](ctx, e.asApp, "app/hook/config")
	if err != nil && statusOf(err) != http.StatusNotFound {
		return unchecked(subject, err)
	}
	public := e.settings.PublicURL
	want := cmp.Or(public, "this server's public address plus ") + setup.HookPath
	setURL := fmt.Sprintf(`Tick "Active" and set "Webhook URL" to %s at %s`, want, e.settingsURL())
	// The rest of a URL may hold a proxy's password or token.
	shown := ""
	if u, err := url.Parse(hook.URL); err == nil && u.Host != "" {
		shown = u.Scheme + "://" + u.Host + u.Path
	}
	switch {
	case shown == "":
		return Finding{Fault, subject, "the App has no webhook URL", setURL}
	case !strings.HasSuffix(shown, setup.HookPath), public != "" && !strings.EqualFold(shown, want):
		return Finding{Fault, subject, "GitHub delivers to " + shown, setURL}
	case !setup.CanReach(e.settings.GitHub.WebURL, shown):
		return Finding{Fault, subject, "GitHub cannot reach " + shown,
			`Put a proxy or tunnel in front of the server. Give its address in RELNOTE_PUBLIC_URL, and in "Webhook URL" at ` + e.settingsURL()}
	case hook.Secret == "":
		return Finding{Fault, subject, "GitHub does not sign its deliveries, so all are refused", e.mendSecret()}
	case hook.ContentType != "json":
		return Finding{Fault, subject, "deliveries are not sent as JSON", `Set content_type to "json" with PATCH /app/hook/config.`}
	}
	return Finding{Status: OK, Subject: subject, Message: "GitHub delivers to " + shown}
}

func (e *exam) mendSecret() string {
	return "Set the same secret in " + config.EnvWebhookSecret + " and at " + e.settingsURL()
}

func (e *exam) checkDeliveries(ctx context.Context) Finding {
	const subject = "deliveries"
	attempts, _, err := e.asApp.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: pageSize})
	if err != nil && statusOf(err) != http.StatusNotFound {
		return unchecked(subject, err)
	}
	failed, total := failures(attempts, time.Now().Add(-redeliveryWindow))
	switch {
	case total == 0:
		return Finding{Warning, subject, "there were none in the last three days", "Edit a pull request's description and run doctor again."}
	case len(failed) == 0:
		return Finding{Status: OK, Subject: subject, Message: fmt.Sprintf("the latest %d arrived", total)}
	}
	last := failed[0]
	return Finding{Fault, subject,
		fmt.Sprintf("%d of the latest %d failed; the last was %s at %s, with status %d (%s)", len(failed), total,
			last.GetEvent(), last.GetDeliveredAt().UTC().Format(time.RFC3339), last.GetStatusCode(), last.GetStatus()),
		e.mendDelivery(last.GetStatusCode()) + "\nThe next sweep asks for them again. They are listed at " + e.settingsURL() + "/advanced"}
}

// failures returns the newest attempt of each delivery that never arrived, and counts all deliveries.
// Pings do not count: GitHub sends the first before the server can know the secret.
func failures(newestFirst []*github.HookDelivery, since time.Time) (failed []*github.HookDelivery, total int) {
	arrived, seen := map[string]bool{}, map[string]bool{}
	for _, d := range newestFirst {
		arrived[d.GetGUID()] = arrived[d.GetGUID()] || d.GetStatusCode()/100 == 2
	}
	for _, d := range newestFirst {
		if seen[d.GetGUID()] || d.GetEvent() == "ping" || d.GetDeliveredAt().Before(since) {
			continue
		}
		seen[d.GetGUID()] = true
		if !arrived[d.GetGUID()] {
			failed = append(failed, d)
		}
	}
	return failed, len(seen)
}

func (e *exam) mendDelivery(status int) string {
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized:
		return "The signature was probably refused. " + e.mendSecret()
	case 0, http.StatusBadGateway, http.StatusGatewayTimeout:
		return "GitHub did not reach the server. Check that it runs, and the DNS name, certificate, firewall and proxy in front of it."
	case http.StatusRequestEntityTooLarge:
		return "Let the proxy pass bodies of up to 25 MB."
	case http.StatusInternalServerError, http.StatusServiceUnavailable:
		return "The server was down or could not store them. Read its log, and check its database."
	}
	return "Something else answered. Let the proxy pass POST " + setup.HookPath + " to the server, without a redirect or sign-in."
}
