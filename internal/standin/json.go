package standin

import (
	"cmp"
	"fmt"
	"time"

	"github.com/google/go-github/v56/github"
)

// This file shapes things as REST and webhooks show them. The results point
// into the hub's state, so they are encoded before the lock is released.

func stamp(t time.Time) *github.Timestamp {
	if t.IsZero() {
		return nil
	}
	return &github.Timestamp{Time: t}
}

func (h *Hub) userJSON(a *account) *github.User {
	if a == nil {
		return nil
	}
	if a.deleted {
		a = h.account("ghost")
	}
	return &github.User{ID: &a.id, NodeID: &a.nodeID, Login: &a.login, Type: &a.kind, HTMLURL: new(h.profileURL(a))}
}

func repoJSON(r *Repo) *github.Repository {
	return &github.Repository{
		ID: &r.ID, NodeID: &r.NodeID, Name: &r.name, FullName: new(r.fullName()), Owner: r.hub.userJSON(r.owner),
		Private: &r.private, Visibility: new(choose(r.private, "private", "public")), Archived: &r.archived,
		HTMLURL: new(r.url()), DefaultBranch: &r.defaultBranch,
	}
}

// briefRepoJSON is all that an installation's events tell of a repository.
func briefRepoJSON(r *Repo) *github.Repository {
	return &github.Repository{ID: &r.ID, NodeID: &r.NodeID, Name: &r.name, FullName: new(r.fullName()), Private: &r.private}
}

// effectiveRole is the role with the reading that a public repository allows everyone.
func (r *Repo) effectiveRole(a *account) Role { return max(r.role(a), choose(r.private, NoRole, Read)) }

func permissionsJSON(role Role) map[string]bool {
	return map[string]bool{
		"pull": role >= Read, "triage": role >= Triage, "push": role >= Write, "maintain": role >= Maintain, "admin": role >= Admin,
	}
}

func labelJSON(l *label) *github.Label {
	return &github.Label{ID: &l.id, NodeID: &l.nodeID, Name: &l.name, Color: &l.color, Description: &l.description}
}

func pullJSON(p *Pull) *github.PullRequest {
	r, h := p.repo, p.repo.hub
	headRepo := repoJSON(r)
	if p.fork {
		headRepo = &github.Repository{
			ID: new(r.ID + p.author.id), Name: &r.name, FullName: new(p.author.login + "/" + r.name), Owner: h.userJSON(p.author), Fork: new(true),
		}
	}
	// Before the merge, GitHub names a test commit that is on no branch.
	mergeSHA := cmp.Or(shaOf(p.mergeCommit), objectID("commit", "test merge of "+p.head.oid))
	return &github.PullRequest{
		ID: &p.id, NodeID: &p.nodeID, Number: &p.Number, HTMLURL: new(p.url()), User: h.userJSON(p.author),
		Title: &p.title, Body: choose(p.body == "", nil, &p.body), Labels: each(p.labels, labelJSON),
		State: new(p.restState()), Draft: &p.draft, Merged: new(p.state == Merged), MergedBy: h.userJSON(p.mergedBy), MergeCommitSHA: &mergeSHA,
		CreatedAt: stamp(p.createdAt), UpdatedAt: stamp(p.updatedAt), ClosedAt: stamp(p.closedAt), MergedAt: stamp(p.mergedAt()),
		Comments: new(len(p.comments)), ChangedFiles: new(len(netChanges(p.commits()))),
		Head: &github.PullRequestBranch{Ref: &p.headBranch, SHA: &p.head.oid, Repo: headRepo, User: h.userJSON(p.headOwner())},
		Base: &github.PullRequestBranch{Ref: &p.base, SHA: &p.baseCommit().oid, Repo: repoJSON(r), User: h.userJSON(r.owner)},
	}
}

func (p *Pull) restState() string { return choose(p.state == Open, "open", "closed") }

// issueJSON is a pull request as a comment's event shows it.
func issueJSON(p *Pull) *github.Issue {
	return &github.Issue{
		ID: &p.id, NodeID: &p.nodeID, Number: &p.Number, HTMLURL: new(p.url()), User: p.repo.hub.userJSON(p.author),
		Title: &p.title, Body: choose(p.body == "", nil, &p.body), Labels: each(p.labels, labelJSON), State: new(p.restState()),
		CreatedAt: stamp(p.createdAt), UpdatedAt: stamp(p.updatedAt), ClosedAt: stamp(p.closedAt), Comments: new(len(p.comments)),
		PullRequestLinks: &github.PullRequestLinks{HTMLURL: new(p.url())},
	}
}

func (p *Pull) commentURL(m comment) string { return fmt.Sprint(p.url(), "#issuecomment-", m.id) }

func (p *Pull) commentJSON(m comment) *github.IssueComment {
	return &github.IssueComment{
		ID: &m.id, NodeID: &m.nodeID, Body: &m.body, User: p.repo.hub.userJSON(m.author), HTMLURL: new(p.commentURL(m)),
		CreatedAt: stamp(m.createdAt), UpdatedAt: stamp(m.updatedAt()),
	}
}

func (r *Repo) releaseJSON(rel *release) *github.RepositoryRelease {
	return &github.RepositoryRelease{
		ID: &rel.id, NodeID: &rel.nodeID, TagName: &rel.Tag, Name: &rel.Tag, Body: choose(rel.Body == "", nil, &rel.Body),
		Draft: &rel.Draft, Prerelease: &rel.Prerelease, TargetCommitish: &r.defaultBranch,
		CreatedAt: stamp(rel.at), PublishedAt: choose(rel.Draft, nil, stamp(rel.at)), HTMLURL: new(r.url() + "/releases/tag/" + rel.Tag),
	}
}

// suiteJSON lists no pull request from a fork, as on GitHub.
func (r *Repo) suiteJSON(c *commit) *github.CheckSuite {
	suite := &github.CheckSuite{ID: new(r.ID + int64(c.index)), HeadSHA: &c.oid, App: r.hub.briefAppJSON()}
	for _, p := range c.pulls {
		if p.state == Open && p.head == c && !p.fork {
			suite.HeadBranch = &p.headBranch
			suite.PullRequests = append(suite.PullRequests, &github.PullRequest{
				ID: &p.id, Number: &p.Number,
				Head: &github.PullRequestBranch{Ref: &p.headBranch, SHA: &c.oid, Repo: briefRepoJSON(r)},
				Base: &github.PullRequestBranch{Ref: &p.base, SHA: &p.baseCommit().oid, Repo: briefRepoJSON(r)},
			})
		}
	}
	return suite
}

func (h *Hub) briefAppJSON() *github.App { return &github.App{ID: &h.app.ID, Slug: &h.app.Slug} }

// installationJSON is not go-github's type, which knows only some permissions.
type installationJSON struct {
	ID          int64             `json:"id"`
	AppID       int64             `json:"app_id,omitempty"`
	AppSlug     string            `json:"app_slug,omitempty"`
	Account     *github.User      `json:"account,omitempty"`
	TargetType  string            `json:"target_type,omitempty"`
	HTMLURL     string            `json:"html_url,omitempty"`
	Selection   string            `json:"repository_selection,omitempty"`
	Permissions map[string]string `json:"permissions,omitempty"`
	Events      []string          `json:"events,omitempty"`
	SuspendedAt *github.Timestamp `json:"suspended_at,omitempty"`
}

func (h *Hub) installationJSON(in *Installation) installationJSON {
	return installationJSON{
		ID: in.id, AppID: h.app.ID, AppSlug: h.app.Slug, Account: h.userJSON(in.owner), TargetType: in.owner.kind,
		HTMLURL: fmt.Sprint(h.URL, "/settings/installations/", in.id), Selection: in.selection(),
		Permissions: in.Permissions, Events: in.Events, SuspendedAt: choose(in.suspended, stamp(h.clock), nil),
	}
}

func (in *Installation) selection() string { return choose(in.selected == nil, "all", "selected") }
