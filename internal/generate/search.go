package generate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"relnote/internal/gh"
	"relnote/internal/history"
)

// search finds the pull requests whose merge commits are in a range.
type search struct {
	repo     *gh.Repo
	detail   gh.Detail
	commits  gh.Commits
	progress func(done, total int)

	// matched has a key for each commit of the range, which is true once its pull request is found.
	matched map[string]bool
	found   map[int]gh.PullRequest
}

// run pages through the merged pull requests, which is cheapest for a recent range. For one
// far back it stops after about as many pages as the range has commits, and asks by commit for the rest.
func (s *search) run(ctx context.Context) ([]gh.PullRequest, error) {
	const sparePages = 10
	s.matched, s.found = map[string]bool{}, map[int]gh.PullRequest{}
	for _, id := range s.commits.IDs {
		s.matched[id] = false
	}
	if len(s.matched) == 0 {
		return nil, nil
	}
	newest, complete, err := s.list(ctx, len(s.matched)/100+sparePages, func(updated time.Time) bool { return history.MayHoldOlder(s.commits, updated) })
	if err == nil && complete {
		// One that was updated meanwhile has jumped to the top of the list, past the reader.
		_, complete, err = s.list(ctx, sparePages, func(updated time.Time) bool { return updated.After(newest) })
	}
	if err == nil && !complete {
		err = s.askByCommit(ctx)
	}
	s.report(len(s.matched))
	return slices.Collect(maps.Values(s.found)), err
}

// list reads pages while goOn holds for the last one's oldest update, and reports whether mostPages were enough.
func (s *search) list(ctx context.Context, mostPages int, goOn func(time.Time) bool) (newest time.Time, complete bool, err error) {
	pager := gh.PullPager{Detail: s.detail}
	for range mostPages {
		page, err := pager.Next(ctx, s.repo)
		if err != nil || len(page.Nodes) == 0 {
			return newest, true, err
		}
		if newest.IsZero() {
			newest = page.Nodes[0].UpdatedAt
		}
		s.take(page.Nodes)
		if !page.Partial() || !goOn(page.Nodes[len(page.Nodes)-1].UpdatedAt) {
			return newest, true, nil
		}
	}
	return newest, false, nil
}

func (s *search) askByCommit(ctx context.Context) error {
	unmatched := slices.DeleteFunc(slices.Clone(s.commits.IDs), func(id string) bool { return s.matched[id] })
	sharers, err := s.repo.PullsOf(ctx, unmatched)
	if err != nil {
		return err
	}
	wanted := map[int]bool{}
	for _, sharer := range sharers {
		if _, known := s.found[sharer.Number]; sharer.State == "MERGED" && !known {
			wanted[sharer.Number] = true
		}
	}
	pulls, err := s.repo.Pulls(ctx, slices.Sorted(maps.Keys(wanted)), s.detail)
	if err == nil && len(pulls) < len(wanted) {
		err = fmt.Errorf("GitHub shows only %d of %d pull requests that it has just named", len(pulls), len(wanted))
	}
	s.take(pulls)
	return err
}

func (s *search) take(pulls []gh.PullRequest) {
	for _, p := range pulls {
		if _, inRange := s.matched[p.MergeCommit.OID]; inRange {
			s.found[p.Number], s.matched[p.MergeCommit.OID] = p, true
		}
	}
	s.report(min(len(s.found), len(s.matched)))
}

func (s *search) report(done int) {
	if s.progress != nil {
		s.progress(done, len(s.matched))
	}
}
