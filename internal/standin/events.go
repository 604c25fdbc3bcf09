package standin

import (
	"cmp"

	"github.com/google/go-github/v56/github"
)

const maxPushCommits = 2048

// event is the payload of any webhook.
type event struct {
	*push
	Action       string                    `json:"action,omitempty"`
	Number       int                       `json:"number,omitempty"`
	Before       string                    `json:"before,omitempty"`
	After        string                    `json:"after,omitempty"`
	Changes      *eventChanges             `json:"changes,omitempty"`
	PullRequest  *github.PullRequest       `json:"pull_request,omitempty"`
	Issue        *github.Issue             `json:"issue,omitempty"`
	Comment      *github.IssueComment      `json:"comment,omitempty"`
	Label        *github.Label             `json:"label,omitempty"`
	Release      *github.RepositoryRelease `json:"release,omitempty"`
	MergeGroup   *github.MergeGroup        `json:"merge_group,omitempty"`
	CheckRun     *github.CheckRun          `json:"check_run,omitempty"`
	CheckSuite   *github.CheckSuite        `json:"check_suite,omitempty"`
	Selection    string                    `json:"repository_selection,omitempty"`
	Repositories []*github.Repository      `json:"repositories,omitempty"`
	Added        []*github.Repository      `json:"repositories_added,omitempty"`
	Removed      []*github.Repository      `json:"repositories_removed,omitempty"`
	Repository   *github.Repository        `json:"repository,omitempty"`
	Installation installationJSON          `json:"installation"`
	Sender       *github.User              `json:"sender"`
}

type push struct {
	Ref        string               `json:"ref"`
	Created    bool                 `json:"created"`
	Deleted    bool                 `json:"deleted"`
	Forced     bool                 `json:"forced"`
	Commits    []*github.HeadCommit `json:"commits"`
	HeadCommit *github.HeadCommit   `json:"head_commit"`
	Pusher     github.CommitAuthor  `json:"pusher"`
}

type eventChanges struct {
	*github.EditChange
	DefaultBranch *formerly `json:"default_branch,omitempty"`
}

type formerly struct {
	From string `json:"from"`
}

func bodyChange(from string) *eventChanges {
	return &eventChanges{EditChange: &github.EditChange{Body: &github.EditBody{From: &from}}}
}

func titleChange(from string) *eventChanges {
	return &eventChanges{EditChange: &github.EditChange{Title: &github.EditTitle{From: &from}}}
}

func baseChange(branch, sha string) *eventChanges {
	base := &github.EditBase{Ref: &github.EditRef{From: &branch}, SHA: &github.EditSHA{From: &sha}}
	return &eventChanges{EditChange: &github.EditChange{Base: base}}
}

// emit tells the repository's installation. The payload is built only if someone listens.
func (r *Repo) emit(name string, sender *account, build func() event) {
	in := r.installation()
	if in == nil || in.suspended || !in.hears(name) || !r.hub.listening() {
		return
	}
	e := build()
	e.Repository, e.Installation, e.Sender = repoJSON(r), installationJSON{ID: in.id}, r.hub.userJSON(sender)
	r.hub.post(name, e)
}

func (h *Hub) emitTo(in *Installation, name string, e event) {
	if h.listening() {
		e.Installation, e.Sender = h.installationJSON(in), h.userJSON(in.owner)
		h.post(name, e)
	}
}

func (h *Hub) emitInstallation(in *Installation, action string) {
	h.emitTo(in, "installation", event{Action: action, Repositories: each(h.reposOf(in), briefRepoJSON)})
}

func (r *Repo) emitSelection(in *Installation, added bool) {
	repos := []*github.Repository{briefRepoJSON(r)}
	r.hub.emitTo(in, "installation_repositories", event{
		Action: choose(added, "added", "removed"), Selection: in.selection(),
		Added: choose(added, repos, nil), Removed: choose(added, nil, repos),
	})
}

func (r *Repo) emitRepository(action string, changes *eventChanges) {
	r.emit("repository", r.owner, func() event { return event{Action: action, Changes: changes} })
}

func (r *Repo) emitLabel(by *account, action string, l *label) {
	r.emit("label", by, func() event { return event{Action: action, Label: labelJSON(l)} })
}

func (r *Repo) emitRelease(by *account, action string, rel *release, changes *eventChanges) {
	r.emit("release", by, func() event { return event{Action: action, Release: r.releaseJSON(rel), Changes: changes} })
}

func (r *Repo) emitCheckRun(by *account, action string, c *commit, check Check) {
	r.emit("check_run", by, func() event {
		suite := r.suiteJSON(c)
		return event{Action: action, CheckRun: &github.CheckRun{
			ID: &check.ID, Name: &check.Name, HeadSHA: &c.oid, ExternalID: &check.ExternalID, Status: &check.Status,
			Conclusion: &check.Conclusion, App: suite.App, CheckSuite: suite, PullRequests: suite.PullRequests,
		}}
	})
}

func (p *Pull) emit(by *account, action string, e event) {
	p.repo.emit("pull_request", by, func() event {
		e.Action, e.Number, e.PullRequest = action, p.Number, pullJSON(p)
		return e
	})
}

func (p *Pull) emitComment(by *account, action string, m comment, changes *eventChanges) {
	p.repo.emit("issue_comment", by, func() event {
		return event{Action: action, Issue: issueJSON(p), Comment: p.commentJSON(m), Changes: changes}
	})
}

// emitPush takes a nil from for a new ref, and a nil to for a deleted one.
func (r *Repo) emitPush(by *account, from, to *ref) {
	r.emit("push", by, func() event {
		e := event{Before: noSHA, After: noSHA, push: &push{
			Ref: cmp.Or(to, from).name, Created: from == nil, Deleted: to == nil,
			Commits: []*github.HeadCommit{}, Pusher: github.CommitAuthor{Name: &by.login},
		}}
		known := r.tip(r.defaultBranch)
		if from != nil {
			e.Before, known = from.oid(), from.commit
		}
		if to == nil {
			return e
		}
		e.After, e.HeadCommit = to.oid(), pushedCommitJSON(to.commit)
		e.Forced = from != nil && !r.contains(to.commit, known)
		if to.name == heads+to.shortName() {
			commits := r.between(known, to.commit)
			e.Commits = each(commits[:min(len(commits), maxPushCommits)], pushedCommitJSON)
		}
		return e
	})
}

func pushedCommitJSON(c *commit) *github.HeadCommit {
	paths := map[string][]string{}
	for _, ch := range c.changes {
		paths[ch.status()] = append(paths[ch.status()], ch.path)
	}
	author := &github.CommitAuthor{Name: &c.author.login, Login: &c.author.login}
	return &github.HeadCommit{
		ID: &c.oid, Message: &c.message, Timestamp: stamp(c.at), Author: author, Committer: author, Distinct: new(true),
		Added: paths["added"], Modified: paths["modified"], Removed: paths["removed"],
	}
}
