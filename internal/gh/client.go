package gh

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"
)

const (
	// pageSize is the most that GitHub lists at once.
	pageSize = 100
	// fewestPulls is the smallest page of pull requests.
	fewestPulls = 10
)

// Pacer holds writes back to what GitHub allows. Its errors pass through the client unchanged.
type Pacer interface {
	// Write is called before a request that makes n changes.
	Write(ctx context.Context, n int) error
	// Content is called before a commit or a pull request is created.
	Content(ctx context.Context) error
}

// Client talks to GitHub with one token.
type Client struct {
	rest       *github.Client
	graphQLURL string
	appID      int64
	pacer      Pacer
	readTries  uint
	strain     int
}

// NewReader returns a client for a person's token, or for none. It must not be used to write.
func NewReader(config githubapp.Config, token string) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(config.V3APIURL, "/") + "/")
	if err != nil {
		return nil, err
	}
	rest := github.NewClient(&http.Client{Timeout: requestTimeout})
	if token != "" {
		rest = rest.WithAuthToken(token)
	}
	rest.BaseURL, rest.UserAgent = base, userAgent
	return &Client{rest: rest, graphQLURL: config.V4APIURL, readTries: 6}, nil
}

// Strained tells the client how often its job has failed already. GitHub ends a query that is
// too heavy with an error like any other, so after a few failures the client asks for less at once.
func (c *Client) Strained(attempts int) { c.strain = min(max(0, attempts-2), 4) }

// Lightened returns how many pull requests to ask for in place of n.
func (c *Client) Lightened(n int) int { return max(min(n, fewestPulls), n>>c.strain) }

// read tries a read again after a passing fault, so that one bad answer does not undo a long listing.
func read[T any](ctx context.Context, c *Client, try func() (T, error)) (T, error) {
	return retry(ctx, c.readTries, try)
}

// retry is for a request that is safe to repeat.
func retry[T any](ctx context.Context, tries uint, try func() (T, error)) (T, error) {
	wait := backoff.NewExponentialBackOff()
	wait.InitialInterval, wait.Multiplier = 100*time.Millisecond, 2.5
	return backoff.Retry(ctx, func() (T, error) {
		result, err := try()
		if err != nil && !isPassing(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(wait), backoff.WithMaxTries(tries))
}

// Address names a repository. GraphQL goes by Node, which outlives a rename; REST needs the names.
type Address struct {
	ID    int64  `json:"id"`
	Node  string `json:"node"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// FullName is "owner/name".
func (a Address) FullName() string { return a.Owner + "/" + a.Name }

// Repo is a client for one repository. Reads that return the Repository keep its Address current.
type Repo struct {
	*Client
	Address
}

// Repo returns a client for the repository at the address.
func (c *Client) Repo(address Address) *Repo { return &Repo{c, address} }

// Installed lists the installation's repositories that are not archived.
func (c *Client) Installed(ctx context.Context) ([]Address, error) {
	var addresses []Address
	for page := 1; page != 0; {
		list, resp, err := c.rest.Apps.ListRepos(ctx, &github.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, fmt.Errorf("listing the installation's repositories: %w", err)
		}
		for _, r := range list.Repositories {
			if !r.GetArchived() {
				addresses = append(addresses, Address{r.GetID(), r.GetNodeID(), r.GetOwner().GetLogin(), r.GetName()})
			}
		}
		page = resp.NextPage
	}
	return addresses, nil
}
