package history

import (
	"context"
	"time"

	"relnote/internal/gh"
	"relnote/internal/release"
)

// Span is the commits of a release beyond its base.
type Span struct {
	gh.Commits
	// Ancestor is the tag that the release descends from, or "".
	Ancestor string
}

// ReadSpan reads what head has beyond the highest tag below the version.
// Without such a tag it reads head's history, up to about most commits.
func ReadSpan(ctx context.Context, repo *gh.Repo, layout release.Layout, version release.Version, head string, most int) (Span, error) {
	base, ok := layout.Base(version)
	if ok {
		commits, err := repo.Between(ctx, base.Ref.Commit, head)
		if !gh.IsNotFound(err) { // which means that they share no history
			if err != nil {
				return Span{}, err
			}
			ancestor, err := ancestor(ctx, repo, layout, base, head, commits.Diverged)
			return Span{commits, ancestor}, err
		}
		// A commit that GitHub does not show yet looks the same.
		if exists, resolveErr := repo.Resolve(ctx, base.Ref.Commit); exists == "" || resolveErr != nil {
			return Span{}, err
		}
	}
	commits, err := repo.History(ctx, head, most)
	return Span{Commits: commits}, err
}

// ancestor picks the last tag of the base's series that head contains. Where the whole series
// was tagged on a branch, its first tag is the nearest.
func ancestor(ctx context.Context, repo *gh.Repo, layout release.Layout, base release.Release, head string, diverged bool) (string, error) {
	series := layout.Series(base.Version)
	if !diverged || len(series) == 1 {
		return base.Ref.Name, nil
	}
	contained, err := repo.ContainedIn(ctx, series[1:], head)
	if len(contained) == 0 {
		return series[0], err
	}
	return contained[len(contained)-1], err
}

// clockSlack allows for a commit that is dated after its pull request's merge.
const clockSlack = 24 * time.Hour

// MayHoldOlder reports whether some commit may be the merge of a pull request that was last updated before the given time.
func MayHoldOlder(commits gh.Commits, updated time.Time) bool {
	return len(commits.IDs) > 0 && commits.Oldest.Add(-clockSlack).Before(updated)
}
