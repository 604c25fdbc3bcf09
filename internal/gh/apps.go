// Package gh is relnote's only way to GitHub's API. It reads as much as it can
// in one GraphQL request, and no go-github type leaves it.
package gh

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v56/github"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/palantir/go-githubapp/githubapp"
	"github.com/prometheus/client_golang/prometheus"
)

const (
	requestTimeout = time.Minute
	cachedClients  = 1024
	userAgent      = "relnote"
	// appTries is few, since the queue runs a failed job again.
	appTries = 3
)

// App is the GitHub App, and the source of its installations' clients.
type App struct {
	config  githubapp.Config
	creator githubapp.ClientCreator
	self    *github.Client
	clients *lru.Cache[int64, *github.Client]
	login   atomic.Pointer[string]
}

// NewApp makes no request. It fails if the private key cannot be read.
func NewApp(config githubapp.Config, registry prometheus.Registerer) (*App, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	creator := githubapp.NewClientCreator(config.V3APIURL, config.V4APIURL, config.App.IntegrationID, []byte(config.App.PrivateKey),
		githubapp.WithClientUserAgent(userAgent), githubapp.WithClientTimeout(requestTimeout),
		githubapp.WithTransport(transport), githubapp.WithClientMiddleware(newMeter(registry).wrap))
	self, err := creator.NewAppClient()
	if err != nil {
		return nil, fmt.Errorf("reading the App's private key: %w", err)
	}
	clients, err := lru.New[int64, *github.Client](cachedClients)
	return &App{config: config, creator: creator, self: self, clients: clients}, err
}

// Login is the App's name as an author, such as "relnote[bot]". It is asked for once.
func (a *App) Login(ctx context.Context) (string, error) {
	if login := a.login.Load(); login != nil {
		return *login, nil
	}
	app, _, err := a.self.Apps.Get(ctx, "")
	if err != nil {
		return "", fmt.Errorf("reading the App: %w", err)
	}
	login := app.GetSlug() + botSuffix
	a.login.Store(&login)
	return login, nil
}

// Installation returns a client that acts for one installation and writes at the pacer's speed.
func (a *App) Installation(id int64, pacer Pacer) (*Client, error) {
	rest, ok := a.clients.Get(id)
	if !ok {
		created, err := a.creator.NewInstallationClient(id)
		if err != nil {
			return nil, err
		}
		// Jobs that start together share one client, and so one token.
		if rest, ok, _ = a.clients.PeekOrAdd(id, created); !ok {
			rest = created
		}
	}
	return &Client{rest: rest, graphQLURL: a.config.V4APIURL, appID: a.config.App.IntegrationID, pacer: pacer, readTries: appTries}, nil
}

// Forget drops an installation's token, so that the next client asks for a new one.
func (a *App) Forget(installation int64) { a.clients.Remove(installation) }

// Installations lists the ids of the App's installations, and whether each is suspended.
func (a *App) Installations(ctx context.Context) (suspended map[int64]bool, err error) {
	suspended = map[int64]bool{}
	for page := 1; page != 0; {
		list, resp, err := a.self.Apps.ListInstallations(ctx, &github.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, fmt.Errorf("listing installations: %w", err)
		}
		for _, installation := range list {
			suspended[installation.GetID()] = installation.SuspendedAt != nil
		}
		page = resp.NextPage
	}
	return suspended, nil
}

// Delivery is one attempt to deliver a webhook.
type Delivery struct {
	ID                  int64
	GUID, Event, Action string
	At                  time.Time
	Status              int // 0 if there was no answer
}

// Deliveries lists the attempts since the given time, newest first.
func (a *App) Deliveries(ctx context.Context, since time.Time, most int) ([]Delivery, error) {
	var deliveries []Delivery
	options := &github.ListCursorOptions{PerPage: pageSize}
	for {
		var list []*github.HookDelivery
		resp, err := retry(ctx, appTries, func() (resp *github.Response, err error) {
			list, resp, err = a.self.Apps.ListHookDeliveries(ctx, options)
			return resp, err
		})
		if err != nil {
			return nil, fmt.Errorf("listing webhook deliveries: %w", err)
		}
		for _, d := range list {
			if d.GetDeliveredAt().Before(since) {
				return deliveries, nil
			}
			deliveries = append(deliveries, Delivery{d.GetID(), d.GetGUID(), d.GetEvent(), d.GetAction(), d.GetDeliveredAt().Time, d.GetStatusCode()})
		}
		if options.Cursor = resp.Cursor; resp.Cursor == "" || len(deliveries) >= most {
			return deliveries, nil
		}
	}
}

// Redeliver asks GitHub to send a delivery again. It may then come more than once.
func (a *App) Redeliver(ctx context.Context, id int64) error {
	_, err := retry(ctx, appTries, func() (*github.Response, error) {
		_, resp, err := a.self.Apps.RedeliverHookDelivery(ctx, id)
		if resp != nil && resp.StatusCode == http.StatusAccepted { // which go-github reports as an error
			err = nil
		}
		return resp, err
	})
	if err != nil {
		return fmt.Errorf("asking for delivery %d again: %w", id, err)
	}
	return nil
}
