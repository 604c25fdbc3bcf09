package drafts

import (
	"context"
	"slices"
	"strconv"
	"time"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/history"
)

const (
	// maxPullsBack is how far back merged pull requests are read. Older history is for "bot generate".
	maxPullsBack = 5000
	// sweepOverlap is how much a sweep reads again, since GitHub's listing may have lagged.
	sweepOverlap = 2 * time.Minute
)

// listing is how much has been read of the merged pull requests, which GitHub lists by their last update.
type listing struct {
	Newest time.Time `json:"newest,omitzero"`
	Oldest time.Time `json:"oldest,omitzero"`
	// Older is the cursor after Oldest, or "" at the end of the list.
	Older string `json:"older,omitempty"`
	Count int    `json:"count"`
}

func (l *listing) extend(page gh.List[gh.PullRequest]) {
	l.Older, l.Count = "", l.Count+len(page.Nodes)
	if page.Partial() && len(page.Nodes) > 0 {
		l.Older, l.Oldest = page.PageInfo.EndCursor, page.Nodes[len(page.Nodes)-1].UpdatedAt
	}
}

// readMerged brings the index of merged pull requests up to date, starting from the snapshot's page of them.
func (r *run) readMerged(ctx context.Context, first gh.List[gh.PullRequest], spans []span) error {
	pulls, err := r.env.Store.MergedPulls(ctx, r.project.ID)
	if err != nil {
		return err
	}
	for number, p := range pulls { // the repository may have been renamed since
		p.URL = r.project.URL + "/pull/" + strconv.Itoa(number)
		pulls[number] = p
	}
	r.ledger = accept.Ledger{Config: r.project.Config, Repo: r.github.FullName(), Pulls: pulls}
	reader := &history.Reader{GitHub: r.github, Config: r.project.Config, App: r.app, AtMerge: map[int]string{}}
	reader.Known = func(number int) (accept.Pull, bool) {
		p, ok := pulls[number]
		return p, ok
	}
	for number, m := range r.news.merged {
		if m.merge != nil {
			reader.AtMerge[number] = m.merge.Body
		}
	}
	if err := r.readNewer(ctx, reader, first); err != nil {
		return err
	}
	if err := r.readOlder(ctx, reader, spans); err != nil {
		return err
	}
	// The listing may lag more than the pull requests themselves.
	named, err := r.github.Pulls(ctx, r.behind(), history.Detail(r.project.Config))
	if err != nil {
		return err
	}
	return r.index(ctx, reader, named)
}

func (r *run) readNewer(ctx context.Context, reader *history.Reader, page gh.List[gh.PullRequest]) error {
	if len(page.Nodes) == 0 {
		return nil
	}
	newest, stop := page.Nodes[0].UpdatedAt, r.state.Listing.Newest
	if r.news.sweep {
		stop = stop.Add(-sweepOverlap)
	}
	pager := gh.PullPager{Detail: history.Detail(r.project.Config), Cursor: page.PageInfo.EndCursor}
	for read := len(page.Nodes); ; read += len(page.Nodes) {
		if err := r.index(ctx, reader, page.Nodes); err != nil {
			return err
		}
		if r.state.Listing.Newest.IsZero() {
			r.state.Listing.extend(page)
			break
		}
		if !page.Partial() || page.Nodes[len(page.Nodes)-1].UpdatedAt.Before(stop) || read >= maxPullsBack {
			break
		}
		var err error
		if page, err = pager.Next(ctx, r.github); err != nil {
			return err
		}
	}
	if newest.After(r.state.Listing.Newest) {
		r.state.Listing.Newest = newest
	}
	return nil
}

// readOlder reads back to the oldest commit of any span.
func (r *run) readOlder(ctx context.Context, reader *history.Reader, spans []span) error {
	l := &r.state.Listing
	needed := func(s span) bool { return history.MayHoldOlder(s.Commits, l.Oldest) }
	pager := gh.PullPager{Detail: history.Detail(r.project.Config), Cursor: l.Older}
	for l.Older != "" && l.Count < maxPullsBack && slices.ContainsFunc(spans, needed) {
		page, err := pager.Next(ctx, r.github)
		if err != nil {
			return err
		}
		if err := r.index(ctx, reader, page.Nodes); err != nil {
			return err
		}
		l.extend(page)
	}
	return nil
}

// index accepts merged pull requests and stores those that have changed.
func (r *run) index(ctx context.Context, reader *history.Reader, read []gh.PullRequest) error {
	read = slices.DeleteFunc(slices.Clone(read), func(p gh.PullRequest) bool {
		return p.MergedAt.IsZero() || p.UpdatedAt.Before(r.ledger.Pulls[p.Number].UpdatedAt) // a lagging read
	})
	pulls, err := reader.Accept(ctx, read)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(pulls, func(p accept.Pull) bool { return digest(p) == digest(r.ledger.Pulls[p.Number]) })
	var revised []int
	for _, p := range changed {
		touched := r.ledger.Pulls[p.Number]
		touched.UpdatedAt = p.UpdatedAt
		if digest(touched) != digest(p) {
			revised = append(revised, p.Number)
		}
		r.ledger.Pulls[p.Number] = p
	}
	if err := r.env.Store.PutMergedPulls(ctx, r.project.ID, changed); err != nil {
		return err
	}
	return r.env.MarkDependants(ctx, r.project, revised...)
}
