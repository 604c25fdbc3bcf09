package gh

import (
	"context"
	"fmt"

	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"
)

// Access is what a token may do in a repository that it can read.
type Access struct{ Public, Write bool }

// Accesses are by the ids of repositories.
type Accesses map[int64]Access

func (a Accesses) add(repositories ...*github.Repository) {
	for _, r := range repositories {
		a[r.GetID()] = Access{Public: r.Private != nil && !*r.Private, Write: r.GetPermissions()["push"] && !r.GetArchived()}
	}
}

// NewVisitor returns a client for someone who has signed in, and who is waiting for a page.
func NewVisitor(config githubapp.Config, token string) (*Client, error) {
	c, err := NewReader(config, token)
	if err == nil {
		c.readTries = 2
	}
	return c, err
}

// Login returns the name of the person whose token the client has.
func (c *Client) Login(ctx context.Context) (string, error) {
	return read(ctx, c, func() (string, error) {
		user, _, err := c.rest.Users.Get(ctx, "")
		return user.GetLogin(), err
	})
}

// AccessTo returns a person's access to one repository, or none. The names go into a URL as they are.
func (c *Client) AccessTo(ctx context.Context, owner, name string) (Accesses, error) {
	return read(ctx, c, func() (Accesses, error) {
		found := Accesses{}
		repository, _, err := c.rest.Repositories.Get(ctx, owner, name)
		if err == nil {
			found.add(repository)
		}
		return found, unlessDenied(err)
	})
}

// Granted returns the App's repositories in which a person has a role.
func (c *Client) Granted(ctx context.Context) (Accesses, error) {
	found := Accesses{}
	return found, eachPage(ctx, c, func(page *github.ListOptions) (*github.Response, error) {
		installations, resp, err := c.rest.Apps.ListUserInstallations(ctx, page)
		for _, installation := range installations {
			if err := c.collect(ctx, found, func(ctx context.Context, page *github.ListOptions) (*github.ListRepositories, *github.Response, error) {
				return c.rest.Apps.ListUserRepos(ctx, installation.GetID(), page)
			}); err != nil {
				return nil, err
			}
		}
		return resp, err
	})
}

// Covered returns an installation's repositories. One that is suspended or gone has none.
func (c *Client) Covered(ctx context.Context) (Accesses, error) {
	found := Accesses{}
	return found, c.collect(ctx, found, c.rest.Apps.ListRepos)
}

type repositoryLister func(context.Context, *github.ListOptions) (*github.ListRepositories, *github.Response, error)

func (c *Client) collect(ctx context.Context, into Accesses, list repositoryLister) error {
	return unlessDenied(eachPage(ctx, c, func(page *github.ListOptions) (*github.Response, error) {
		listed, resp, err := list(ctx, page)
		if err == nil {
			into.add(listed.Repositories...)
		}
		return resp, err
	}))
}

func eachPage(ctx context.Context, c *Client, fetch func(*github.ListOptions) (*github.Response, error)) error {
	for page := 1; page != 0; {
		resp, err := read(ctx, c, func() (*github.Response, error) { return fetch(&github.ListOptions{Page: page, PerPage: pageSize}) })
		if err != nil {
			return fmt.Errorf("listing repositories: %w", err)
		}
		page = resp.NextPage
	}
	return nil
}

// unlessDenied drops an error that is GitHub's way to say "no access".
func unlessDenied(err error) error {
	if IsNotFound(err) || IsRefusal(err) {
		return nil
	}
	return err
}

// RevokeToken ends a token that signing in gave.
func RevokeToken(ctx context.Context, config githubapp.Config, token string) error {
	c, err := NewVisitor(config, token)
	if err != nil {
		return err
	}
	asApp := github.NewClient((&github.BasicAuthTransport{Username: config.OAuth.ClientID, Password: config.OAuth.ClientSecret}).Client())
	asApp.BaseURL, asApp.UserAgent = c.rest.BaseURL, userAgent
	_, err = asApp.Authorizations.Revoke(ctx, config.OAuth.ClientID, token)
	return err
}
