// Package access decides which repositories a visitor may read and change.
//
// GitHub has the last word, also on whether a repository is public: the index may have missed a webhook.
// A visitor is named by their token, which is "" for one who has not signed in.
package access

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/palantir/go-githubapp/githubapp"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/store"
	"relnote/internal/work"
)

var (
	// ErrNotFound is the one answer for a repository that does not exist and one that the visitor may not read.
	ErrNotFound = errors.New("there is no such repository")
	// ErrSignedOut means that GitHub no longer takes the visitor's token.
	ErrSignedOut = errors.New("the sign-in has ended")
)

// Repository is one that the visitor may read.
type Repository struct {
	store.Repository
	// Write says that the visitor may change its drafts too.
	Write bool
}

// Guard answers from GitHub's recent word. It is safe for concurrent use.
type Guard struct {
	// Now is the clock by which answers age.
	Now func() time.Time

	env    *work.Env
	gitHub githubapp.Config
	memory *memory
}

// New makes no request.
func New(env *work.Env, gitHub githubapp.Config) *Guard {
	return &Guard{Now: time.Now, env: env, gitHub: gitHub, memory: newMemory()}
}

// namePattern also keeps a name from leading to another of GitHub's paths.
var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]{1,100}/[\w.-]{1,100}$`) })

// Find returns a repository by its name, in any letter case.
func (g *Guard) Find(ctx context.Context, token, owner, name string) (Repository, error) {
	found, err := g.find(ctx, token, owner, name, freshFor)
	if err == nil || errors.Is(err, ErrSignedOut) {
		return found, err
	}
	public, publicErr := g.public(ctx, token, func(r store.Repository) bool { return strings.EqualFold(r.FullName(), owner+"/"+name) })
	switch {
	case len(public) > 0:
		return public[len(public)-1], nil
	case publicErr != nil:
		return Repository{}, publicErr
	}
	return Repository{}, err
}

// Confirm is Find for a change: it asks GitHub now, and finds nothing for a visitor who has not signed in.
func (g *Guard) Confirm(ctx context.Context, token, owner, name string) (Repository, error) {
	return g.find(ctx, token, owner, name, 0)
}

// find asks GitHub before the index, so that neither a failure nor the time taken tells what the index holds.
func (g *Guard) find(ctx context.Context, token, owner, name string, maxAge time.Duration) (Repository, error) {
	if token == "" || !namePattern().MatchString(owner+"/"+name) || name == "." || name == ".." {
		return Repository{}, ErrNotFound
	}
	answer, err := g.askAs(ctx, token, strings.ToLower(owner+"/"+name), maxAge, func(ctx context.Context, c *gh.Client) (gh.Accesses, error) {
		return c.AccessTo(ctx, owner, name)
	})
	if err != nil {
		return Repository{}, err
	}
	for id, access := range answer {
		stored, _, err := g.env.Store.Repository(ctx, id)
		switch {
		case err != nil:
			return Repository{}, err
		case stored != nil && stored.Private && access.Public && maxAge > 0: // it has just turned private
			return g.find(ctx, token, owner, name, 0)
		case stored != nil:
			return Repository{*stored, access.Write}, nil
		}
	}
	return Repository{}, ErrNotFound
}

// Readable lists a visitor's repositories by name. Beside an error, it lists those that GitHub did confirm.
func (g *Guard) Readable(ctx context.Context, token string) ([]Repository, error) {
	var granted gh.Accesses
	var grantedErr error
	if token != "" {
		granted, grantedErr = g.askAs(ctx, token, "", freshFor, func(ctx context.Context, c *gh.Client) (gh.Accesses, error) { return c.Granted(ctx) })
	}
	var own []Repository
	public, err := g.public(ctx, token, func(r store.Repository) bool {
		access, ok := granted[r.ID]
		if ok {
			own = append(own, Repository{r, access.Write})
		}
		return !ok
	})
	return slices.SortedFunc(slices.Values(append(own, public...)), func(a, b Repository) int {
		return strings.Compare(strings.ToLower(a.FullName()), strings.ToLower(b.FullName()))
	}), errors.Join(grantedErr, err)
}

// public offers every indexed repository to wanted, and returns those of them that anyone may read.
// It asks once for a whole installation, so that strangers cannot use up its rate limit.
func (g *Guard) public(ctx context.Context, token string, wanted func(store.Repository) bool) ([]Repository, error) {
	all, err := g.env.Store.Repositories(ctx)
	indexedAsPublic, candidates := map[int64][]int64{}, map[int64][]store.Repository{}
	for _, r := range all {
		if wanted(r) && !r.Private {
			candidates[r.Installation] = append(candidates[r.Installation], r)
		}
		if !r.Private {
			indexedAsPublic[r.Installation] = append(indexedAsPublic[r.Installation], r.ID)
		}
	}
	var public []Repository
	for installation, repositories := range candidates {
		// A repository that is new to the index makes it another question.
		question := fmt.Sprint(installation, indexedAsPublic[installation])
		covered, askErr := g.memory.recall(ctx, question, g.Now(), freshFor, func(ctx context.Context) (gh.Accesses, error) {
			return g.covered(ctx, installation)
		})
		err = errors.Join(err, askErr)
		for _, r := range repositories {
			if covered[r.ID].Public {
				public = append(public, Repository{Repository: r})
			}
		}
	}
	if token == "" && len(public) > 0 {
		if open, askErr := g.isOpenToAll(ctx, public[0]); !open {
			return nil, errors.Join(err, askErr)
		}
	}
	return public, err
}

// isOpenToAll reports whether GitHub itself shows a public repository without sign-in.
// An Enterprise Server in private mode does not: there, public means the whole company.
func (g *Guard) isOpenToAll(ctx context.Context, sample Repository) (bool, error) {
	if g.gitHub.WebURL == config.GitHubCom {
		return true, nil
	}
	shown, err := g.askAs(ctx, "", "anything", freshFor, func(ctx context.Context, c *gh.Client) (gh.Accesses, error) {
		return c.AccessTo(ctx, sample.Owner, sample.Name)
	})
	if errors.Is(err, ErrSignedOut) {
		return false, nil
	}
	return len(shown) > 0, err
}

func (g *Guard) covered(ctx context.Context, installation int64) (gh.Accesses, error) {
	client, err := g.env.Client(installation)
	if err != nil {
		return nil, err
	}
	covered, err := client.Covered(ctx)
	if gh.IsUnauthorized(err) {
		g.env.App.Forget(installation)
	}
	return covered, err
}

func (g *Guard) askAs(ctx context.Context, token, about string, maxAge time.Duration, ask func(context.Context, *gh.Client) (gh.Accesses, error)) (gh.Accesses, error) {
	return g.memory.recall(ctx, token+" "+about, g.Now(), maxAge, func(ctx context.Context) (gh.Accesses, error) {
		client, err := gh.NewVisitor(g.gitHub, token)
		if err != nil {
			return nil, err
		}
		answer, err := ask(ctx, client)
		if gh.IsUnauthorized(err) {
			return nil, ErrSignedOut
		}
		return answer, err
	})
}
