package gh

import (
	"context"
	"fmt"
	"slices"
	"time"
)

type ancestor struct {
	OID           string
	CommittedDate time.Time
	Parents       List[struct{ OID string }]
}

// ancestry walks back from a commit, newest first.
type ancestry struct {
	repo         *Repo
	head, cursor string
	withParents  bool
	done         bool
}

func (a *ancestry) next(ctx context.Context) ([]ancestor, error) {
	reply, err := query[inRepository[struct{ Object *paged[ancestor] }]](ctx, a.repo.Client, "history", struct {
		repoInput
		Head    string `json:"head"`
		Cursor  string `json:"cursor,omitempty"`
		Parents bool   `json:"-"`
	}{a.repo.input(), a.head, a.cursor, a.withParents})
	if err != nil {
		return nil, err
	}
	if reply.Repository.Object == nil {
		return nil, fmt.Errorf("GitHub does not show commit %.7s", a.head)
	}
	page := reply.Repository.Object.Page
	a.cursor, a.done = page.PageInfo.EndCursor, !page.Partial()
	return page.Nodes, nil
}

// History lists head and its ancestors, newest first, until it has at least most of them.
func (r *Repo) History(ctx context.Context, head string, most int) (Commits, error) {
	var commits Commits
	for walk := (ancestry{repo: r, head: head}); !walk.done && len(commits.IDs) < most; {
		page, err := walk.next(ctx)
		if err != nil {
			return Commits{}, err
		}
		for _, c := range page {
			commits.Add(c.OID, c.CommittedDate)
		}
	}
	return commits, nil
}

// walkBetween is Between by way of both histories, at about twice the requests. It reads
// head's until every path from it has reached base's, and base's at least as far back.
func (r *Repo) walkBetween(ctx context.Context, base, head string) (Commits, error) {
	baseWalk, headWalk := ancestry{repo: r, head: base}, ancestry{repo: r, head: head, withParents: true}
	inBase, read := map[string]bool{base: true}, map[string]ancestor{}
	var baseReached time.Time
	for {
		page, err := headWalk.next(ctx)
		if err != nil {
			return Commits{}, err
		}
		for _, c := range page {
			read[c.OID] = c
		}
		for len(page) > 0 && !baseWalk.done && (baseReached.IsZero() || !baseReached.Before(page[len(page)-1].CommittedDate)) {
			older, err := baseWalk.next(ctx)
			if err != nil {
				return Commits{}, err
			}
			for _, c := range older {
				inBase[c.OID], baseReached = true, c.CommittedDate
			}
		}
		if commits, whole := reach(head, base, read, inBase); whole || headWalk.done {
			return commits, nil
		}
	}
}

// reach follows parents from head up to the commits of base, and reports whether all on the way have been read.
func reach(head, base string, read map[string]ancestor, inBase map[string]bool) (commits Commits, whole bool) {
	seen, whole := map[string]bool{head: true}, true
	for todo := []string{head}; len(todo) > 0; todo = todo[1:] {
		c, ok := read[todo[0]]
		if inBase[todo[0]] {
			continue
		}
		if whole = whole && ok; ok {
			commits.Add(c.OID, c.CommittedDate)
		}
		for _, parent := range c.Parents.Nodes {
			if !seen[parent.OID] {
				seen[parent.OID], todo = true, append(todo, parent.OID)
			}
		}
	}
	slices.Reverse(commits.IDs)
	commits.Diverged = !seen[base]
	return commits, whole
}
