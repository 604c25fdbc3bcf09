// Package doctor checks a set-up against GitHub and says how to mend each fault. It changes nothing on GitHub.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"

	"relnote/config"
	"relnote/internal/database"
	"relnote/internal/setup"
)

const (
	requestTimeout = 30 * time.Second
	pageSize       = 100
)

// Status is how a check came out.
type Status string

// A Warning leaves relnote working; a Fault does not, or not for every repository.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Fault   Status = "FAULT"
)

// Finding is the result of one check.
type Finding struct {
	Status           Status
	Subject, Message string
	// Mend says what to do. It is empty if the status is OK.
	Mend string
}

// Run reports each finding as it is made. If repositories ("owner/name") are
// given, it looks into only those.
func Run(ctx context.Context, settings config.Settings, repositories []string, report func(Finding)) {
	settings, stored := checkDatabase(ctx, settings)
	report(stored)
	app := settings.GitHub.App
	if app.IntegrationID == 0 {
		report(Finding{Fault, "credentials", "there are none in the environment or the database",
			`Run doctor with the server's environment and user. If there is no App yet, start "bot serve" and open the link in its log.`})
		return
	}
	e := exam{settings: settings, report: report, only: repositories, clients: githubapp.NewClientCreator(
		settings.GitHub.V3APIURL, settings.GitHub.V4APIURL, app.IntegrationID, []byte(app.PrivateKey),
		githubapp.WithClientUserAgent("relnote"), githubapp.WithClientTimeout(requestTimeout))}
	if e.checkKey(ctx) {
		e.checkAccess()
		report(e.checkWebhook(ctx))
		report(e.checkDeliveries(ctx))
		report(e.checkPages())
		e.checkInstallations(ctx)
	}
}

// exam is one run of the checks that need GitHub.
type exam struct {
	settings config.Settings
	only     []string
	report   func(Finding)
	clients  githubapp.ClientCreator
	// asApp and app are set by checkKey.
	asApp *github.Client
	app   registration
}

// checkDatabase also returns the settings with any stored credentials.
func checkDatabase(ctx context.Context, s config.Settings) (config.Settings, Finding) {
	const subject = "database"
	// A URL may hold a password.
	name := "PostgreSQL"
	if !strings.Contains(s.Database, "://") {
		name = s.Database
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
			return s, Finding{Warning, subject, name + " does not exist",
				`"bot serve" creates it. If the server is running, give doctor the same RELNOTE_DATABASE.`}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	broken := func(err error) Finding {
		return Finding{Fault, subject, fmt.Sprintf("%s: %v", name, err),
			"Check RELNOTE_DATABASE, that this user may write to that database, and that its disk has room."}
	}
	db, err := database.Open(ctx, s.Database)
	if err != nil {
		return s, broken(err)
	}
	defer db.Close()
	credentials, found, err := setup.Load(ctx, db)
	if found {
		s = credentials.Apply(s)
	}
	if err := errors.Join(err, db.Ping(ctx)); err != nil {
		return s, broken(err)
	}
	return s, Finding{Status: OK, Subject: subject, Message: name + " can be written"}
}

// get decodes into the caller's type, for answers that have outgrown go-github's types.
func get[T any](ctx context.Context, client *github.Client, path string) (T, *github.Response, error) {
	var answer T
	request, err := client.NewRequest(http.MethodGet, path, nil)
	if err != nil {
		return answer, nil, err
	}
	response, err := client.Do(ctx, request, &answer)
	return answer, response, err
}

// getAll is get for a list of several pages.
func getAll[T any](ctx context.Context, client *github.Client, path string) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		items, response, err := get[[]T](ctx, client, fmt.Sprintf("%s?per_page=%d&page=%d", path, pageSize, page))
		if err != nil {
			return nil, err
		}
		all, page = append(all, items...), response.NextPage
	}
	return all, nil
}

// statusOf is 0 unless err is a refusal by GitHub other than a rate limit.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// unchecked is a fault, since doctor must not pass what it could not see.
func unchecked(subject string, err error) Finding {
	return Finding{Fault, subject, "could not be checked: " + err.Error(),
		"Check that this machine reaches GITHUB_V3_API_URL, mend any fault above, and run doctor again."}
}
