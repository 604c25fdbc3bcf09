package gh

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Commits are those that a head has and a base lacks.
type Commits struct {
	IDs    []string
	Oldest time.Time // the earliest commit date; zero if there are none
	// Diverged is set if the base is no ancestor of the head.
	Diverged bool
}

// Add adds a commit.
func (c *Commits) Add(id string, at time.Time) {
	c.IDs = append(c.IDs, id)
	if c.Oldest.IsZero() || at.Before(c.Oldest) {
		c.Oldest = at
	}
}

type comparison struct {
	BehindBy     int `json:"behind_by"`
	TotalCommits int `json:"total_commits"`
	Commits      []struct {
		SHA    string
		Commit struct{ Committer struct{ Date time.Time } }
	}
}

// Between lists base..head, both commit ids. It fails rather than return a part.
func (r *Repo) Between(ctx context.Context, base, head string) (Commits, error) {
	if base == head {
		return Commits{}, nil
	}
	commits, err := r.compare(ctx, base, head)
	// A comparison comes with a diff, on which GitHub gives up if it is large.
	if code := status(err); code == http.StatusUnprocessableEntity || code >= http.StatusInternalServerError || errors.Is(err, errCutShort) {
		return r.walkBetween(ctx, base, head)
	}
	return commits, err
}

var errCutShort = errors.New("GitHub listed only some of the commits")

// compare uses REST, as GraphQL's comparison silently ends at 1,000 commits.
func (r *Repo) compare(ctx context.Context, base, head string) (Commits, error) {
	const pagesAtOnce = 4
	first, err := r.comparePage(ctx, base, head, 1)
	if err != nil {
		return Commits{}, err
	}
	rest := make([]comparison, max(0, first.TotalCommits-1)/pageSize)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(pagesAtOnce)
	for i := range rest {
		group.Go(func() (err error) {
			rest[i], err = r.comparePage(groupCtx, base, head, i+2)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Commits{}, err
	}
	commits := Commits{Diverged: first.BehindBy > 0}
	for _, page := range slices.Insert(rest, 0, first) {
		for _, c := range page.Commits {
			commits.Add(c.SHA, c.Commit.Committer.Date)
		}
	}
	if len(commits.IDs) != first.TotalCommits {
		return Commits{}, errCutShort
	}
	return commits, nil
}

func (r *Repo) comparePage(ctx context.Context, base, head string, page int) (comparison, error) {
	return read(ctx, r.Client, func() (reply comparison, err error) {
		url := fmt.Sprintf("repos/%s/compare/%s...%s?per_page=%d&page=%d", r.FullName(), base, head, pageSize, page)
		req, err := r.rest.NewRequest(http.MethodGet, url, nil)
		if err != nil {
			return reply, err
		}
		if _, err = r.rest.Do(ctx, req, &reply); err != nil {
			err = fmt.Errorf("comparing %.7s with %.7s: %w", base, head, err)
		}
		return reply, err
	})
}
