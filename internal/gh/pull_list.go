package gh

import (
	"context"
	"fmt"
)

// PullPager walks a repository's open or merged pull requests, most recently updated first.
// Open ones come with only their number, title, body, state, labels, base and head.
type PullPager struct {
	Open   bool
	Detail Detail
	// Cursor is where the next page starts; "" is the top.
	Cursor string
	size   int
}

// Next reads a page. After a fault it asks for half as many, since GitHub ends a heavy query with one.
func (p *PullPager) Next(ctx context.Context, r *Repo) (List[PullRequest], error) {
	if p.size == 0 {
		p.size = r.Lightened(pageSize)
	}
	reply, err := read(ctx, r.Client, func() (inRepository[paged[PullRequest]], error) {
		reply, err := queryOnce[inRepository[paged[PullRequest]]](ctx, r.Client, "pull_list", struct {
			repoInput
			Detail
			First  int    `json:"first"`
			Cursor string `json:"cursor,omitempty"`
			Open   bool   `json:"-"`
		}{r.input(), p.Detail, p.size, p.Cursor, p.Open})
		if err != nil {
			p.size = max(fewestPulls, p.size/2)
		}
		return reply, err
	})
	if err != nil {
		return List[PullRequest]{}, fmt.Errorf("listing pull requests: %w", err)
	}
	p.size = min(r.Lightened(pageSize), p.size+fewestPulls)
	p.Cursor = reply.Repository.Page.PageInfo.EndCursor
	return reply.Repository.Page, nil
}
