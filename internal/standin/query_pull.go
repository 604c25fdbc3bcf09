package standin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxListedFiles = 3000

func (c *call) pullField(r *Repo, name string, a args) value {
	if name == "pullRequests" {
		return c.pullList(r.pulls, a)
	}
	if p := r.pull(a.number("number")).asRead(); p != nil {
		return c.pullView(p)
	}
	return notFound("Could not resolve to a PullRequest with the number of %d.", a.number("number"))
}

func (c *call) pullList(all []*Pull, a args) value {
	pulls := filter(readable(all), func(p *Pull) bool {
		return a.admits("states", string(p.state)) && a.admits("headRefName", p.headBranch) && a.admits("baseRefName", p.base)
	})
	order := a.input("orderBy")
	byUpdate, sign := order.text("field") == "UPDATED_AT", choose[int64](order.text("direction") == "DESC", -1, 1)
	rank := func(p *Pull) int64 { return sign * (choose(byUpdate, p.updatedAt.Unix()<<24, 0) + int64(p.Number)) }
	slices.SortFunc(pulls, func(a, b *Pull) int { return cmp.Compare(rank(a), rank(b)) })
	return connection[*Pull]{items: pulls, view: c.pullView, rank: rank}.page(a)
}

func (p *Pull) view(c *call) value {
	if p = p.asRead(); p == nil || !c.sees(p.repo) {
		return nil
	}
	return c.guarded(p.repo, readPulls, func() value { return c.pullView(p) })
}

func (c *call) pullView(p *Pull) value {
	var lastEdit revision
	if n := len(p.revisions); n > 0 {
		lastEdit = p.revisions[n-1]
	}
	f := fields{
		"id": p.nodeID, "fullDatabaseId": strconv.FormatInt(p.id, 10), "number": p.Number, "url": p.url(),
		"title": p.title, "body": p.body, "state": p.state, "isDraft": p.draft, "locked": p.locked, "merged": p.state == Merged,
		"createdAt": p.createdAt, "updatedAt": p.updatedAt, "closedAt": p.closedAt, "mergedAt": p.mergedAt(), "lastEditedAt": lastEdit.at,
		"baseRefName": p.base, "headRefName": p.headBranch, "headRefOid": p.head.oid, "isCrossRepository": p.fork,
		"viewerDidAuthor": p.author == c.actor(),
	}
	return object{"PullRequest", f, func(name string, a args) value {
		switch name {
		case "author":
			return c.actorView(p.author)
		case "editor":
			return c.actorView(lastEdit.editor)
		case "mergedBy":
			return c.actorView(p.mergedBy)
		case "repository":
			return p.repo.view(c)
		case "baseRefOid":
			return p.baseCommit().oid
		case "mergeCommit":
			return c.commitView(p.repo, p.mergeCommit)
		case "labels":
			return paged(a, p.labels, c.labelView)
		case "changedFiles":
			return len(netChanges(p.commits()))
		case "files":
			changes := netChanges(p.commits())
			return paged(a, changes[:min(len(changes), maxListedFiles)], changeView)
		case "comments":
			view := func(m comment) value { return c.commentView(p, m) }
			return connection[comment]{items: p.comments, view: view, rank: func(m comment) int64 { return m.id }}.page(a)
		case "userContentEdits":
			return paged(a, reversed(p.revisions), c.revisionView)
		case "timelineItems":
			return paged(a, filter(p.timeline, func(e timelineEvent) bool { return e.isAmong(a.texts("itemTypes")) }), c.timelineView)
		}
		return unknownField{}
	}}
}

func changeView(ch change) value {
	changeType := choose(ch.blob == nil, "DELETED", strings.ToUpper(ch.status()))
	return object{typeName: "PullRequestChangedFile", fields: fields{"path": ch.path, "changeType": changeType}}
}

func (n commentNode) view(c *call) value {
	if !c.sees(n.pull.repo) {
		return nil
	}
	return c.commentView(n.pull, n.pull.comments[n.pull.mustComment(n.id)])
}

func (c *call) commentView(p *Pull, m comment) value {
	return object{typeName: "IssueComment", fields: fields{
		"id": m.nodeID, "fullDatabaseId": strconv.FormatInt(m.id, 10), "url": p.commentURL(m), "body": m.body,
		"createdAt": m.createdAt, "updatedAt": m.updatedAt(), "lastEditedAt": m.editedAt,
		"author": c.actorView(m.author), "editor": c.actorView(m.editor), "viewerDidAuthor": m.author == c.actor(),
	}}
}

func (c *call) revisionView(r revision) value {
	return object{typeName: "UserContentEdit", fields: fields{
		"editedAt": r.at, "editor": c.actorView(r.editor),
		"diff": choose(r.erased, "deleted", r.body), "deletedAt": choose(r.erased, r.at, time.Time{}),
	}}
}

// isAmong takes types as itemTypes spells them, such as LABELED_EVENT. None means all.
func (e timelineEvent) isAmong(types []string) bool {
	return len(types) == 0 || slices.ContainsFunc(types, func(t string) bool { return strings.EqualFold(strings.ReplaceAll(t, "_", ""), e.kind) })
}

func (c *call) timelineView(e timelineEvent) value {
	f := fields{"createdAt": e.at, "actor": c.actorView(e.actor)}
	if e.label != nil {
		f["label"] = c.labelView(e.label)
	} else {
		f["previousTitle"], f["currentTitle"] = e.from, e.to
	}
	return object{typeName: e.kind, fields: f}
}
