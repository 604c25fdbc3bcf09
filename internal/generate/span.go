package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/internal/release"
)

// span is a resolved range.
type span struct {
	name, head string
	// previous is empty where the range starts with the history.
	previous gh.Ref
	commits  gh.Commits
}

func resolve(ctx context.Context, repo *gh.Repo, c config.Repo, req Request) (span, error) {
	scheme := release.SchemeOf(c)
	snapshot, err := repo.Snapshot(ctx, gh.SnapshotQuery{Refs: true, BranchSearches: scheme.BranchSearches()})
	if err != nil {
		return span{}, err
	}
	if snapshot.DefaultBranchRef == nil {
		return span{}, errors.New("the repository is empty")
	}
	tags, err := repo.Tags(ctx, snapshot, nil)
	if err != nil {
		return span{}, err
	}
	layout := scheme.Layout(snapshot.DefaultBranch(), snapshot.Branches, tags)
	to := cmp.Or(req.To, snapshot.DefaultBranch().Name)
	s := span{name: to}
	if s.head, err = commitOf(ctx, repo, to); err != nil {
		return s, err
	}
	releases := layout.All()
	i := slices.IndexFunc(releases, func(r release.Release) bool { return r.Ref.Name == to })
	if i >= 0 {
		s.name = releases[i].Name
	}

	_, _, _, isVersion := scheme.Tag(to)
	switch {
	case req.From != "":
		s.previous.Name = req.From
		s.previous.Commit, err = commitOf(ctx, repo, req.From)
	case i >= 0:
		return sinceRelease(ctx, repo, layout, releases[i], s)
	case isVersion: // a prerelease, as a stable tag is among the releases
		s.previous, _ = layout.Before(to)
	default:
		s.previous, err = lastTagIn(ctx, repo, layout, s.head)
	}
	if err != nil {
		return s, err
	}
	if s.previous.Commit == "" {
		s.commits, err = repo.History(ctx, s.head, math.MaxInt)
		return s, err
	}
	s.commits, err = repo.Between(ctx, s.previous.Commit, s.head)
	switch {
	case gh.IsNotFound(err):
		err = fmt.Errorf("%q and %q share no history", s.previous.Name, to)
	case err == nil && len(s.commits.IDs) == 0 && s.commits.Diverged:
		err = fmt.Errorf("%q comes after %q; are --from and --to swapped?", s.previous.Name, to)
	}
	return s, err
}

func commitOf(ctx context.Context, repo *gh.Repo, ref string) (string, error) {
	commit, err := repo.Resolve(ctx, ref)
	if err == nil && commit == "" {
		err = fmt.Errorf("there is no tag, branch or commit %q", ref)
	}
	return commit, err
}

// sinceRelease takes the commits that the release's draft would cover.
func sinceRelease(ctx context.Context, repo *gh.Repo, layout release.Layout, rel release.Release, s span) (span, error) {
	read, err := history.ReadSpan(ctx, repo, layout, rel.Version, s.head, math.MaxInt)
	if err != nil {
		return s, err
	}
	previous, found := layout.Previous(rel, read.Ancestor)
	s.commits, s.previous = read.Commits, gh.Ref{Name: previous.Name, Commit: previous.Ref.Commit}
	if found && !previous.Tagged { // a branch that has been cut takes its share
		s.commits, err = repo.Between(ctx, previous.Ref.Commit, s.head)
	}
	return s, err
}

// lastTagIn returns the highest stable tag before a commit, if there is one.
func lastTagIn(ctx context.Context, repo *gh.Repo, layout release.Layout, head string) (gh.Ref, error) {
	const tagsAtOnce = 25
	tags := slices.DeleteFunc(slices.Clone(layout.Tags), func(tag release.Release) bool { return tag.Ref.Commit == head })
	slices.Reverse(tags)
	for batch := range slices.Chunk(tags, tagsAtOnce) {
		var names []string
		for _, tag := range batch {
			names = append(names, tag.Ref.Name)
		}
		contained, err := repo.ContainedIn(ctx, names, head)
		if err != nil {
			return gh.Ref{}, err
		}
		if len(contained) > 0 {
			return batch[slices.Index(names, contained[0])].Ref, nil
		}
	}
	return gh.Ref{}, nil
}
