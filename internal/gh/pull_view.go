package gh

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// PullQuery says which pull request to view, and what else to read in the same request.
type PullQuery struct {
	Detail
	Number int `json:"number"`
	// Head is the head commit as far as it is known.
	Head string `json:"head"`
	// Logins are people whose permission is wanted.
	Logins []string `json:"-"`
	// LabelSearches find labels beyond the repository's first hundred.
	LabelSearches []string `json:"-"`
}

// PullView is everything that judging a pull request takes.
type PullView struct {
	Repository
	Pull *PullRequest `json:"pullRequest"`
	// Labels are the repository's.
	Labels List[Label]
	Commit HeadCommit `json:"head"`
	// Maintainers answers for those of the query's logins that GraphQL could answer for.
	Maintainers map[string]bool `json:"-"`
	// searched are the LabelSearches whose every match is among Labels.
	searched []string
}

// ShowsLabels reports whether Labels has every label of the repository whose name holds the text.
func (v *PullView) ShowsLabels(text string) bool {
	return !v.Labels.Partial() || slices.ContainsFunc(v.searched, func(search string) bool {
		return strings.Contains(strings.ToLower(text), strings.ToLower(search))
	})
}

// WrittenCheck is one of relnote's check runs.
type WrittenCheck struct{ ExternalID, Conclusion string }

// HeadCommit is the commit that a PullQuery named.
type HeadCommit struct {
	withSharers
	OID         string
	Config      *fileEntry
	CheckSuites List[struct {
		CheckRuns List[WrittenCheck]
	}]
}

// ProposedConfig returns the configuration file as it is in the head commit.
func (v *PullView) ProposedConfig() (text string, exists bool) {
	if v.Commit.Config == nil {
		return "", false
	}
	return v.Commit.Config.Object.configText(), true
}

// Sharers returns the open pull requests that GitHub says have the same head commit.
func (v *PullView) Sharers() []Sharer {
	return slices.DeleteFunc(v.Commit.in(v.DatabaseID), func(s Sharer) bool { return s.State != "OPEN" || s.Head != v.Commit.OID })
}

// Check returns relnote's latest check run on the head commit, or the zero value.
func (v *PullView) Check() (latest WrittenCheck) {
	for _, suite := range v.Commit.CheckSuites.Nodes {
		for _, run := range suite.CheckRuns.Nodes {
			latest = run
		}
	}
	return latest
}

type viewInput struct {
	PullQuery
	App int64 `json:"app"`
}

// ViewPull reads a pull request with its surroundings. It returns ErrNoPull if there is none.
func (r *Repo) ViewPull(ctx context.Context, q PullQuery) (*PullView, error) {
	q.Head = cmp.Or(q.Head, fmt.Sprintf("refs/pull/%d/head", q.Number))
	reply, err := query[struct {
		Repository PullView
		People     aliased[*collaborators]
		Searches   aliased[List[Label]]
	}](ctx, r.Client, "pull", struct {
		repoInput
		viewInput
	}{r.input(), viewInput{q, r.appID}})
	if err != nil {
		return nil, err
	}
	view := &reply.Repository
	if view.Pull == nil {
		return nil, ErrNoPull
	}
	r.Address = view.Address()
	view.Maintainers = maintainersIn(reply.People, q.Logins)
	for i, search := range q.LabelSearches {
		found, answered := reply.Searches[alias(i)]
		view.Labels.Nodes = append(view.Labels.Nodes, found.Nodes...)
		if answered && len(found.Nodes) < pageSize {
			view.searched = append(view.searched, search)
		}
	}
	return view, nil
}

// CheckAndView creates a check run and, in the same request, reads the pull request as ViewPull would,
// without Logins and LabelSearches. The view is nil if only the write succeeded.
func (r *Repo) CheckAndView(ctx context.Context, run CheckRun, q PullQuery) (*PullView, error) {
	if err := r.pacer.Write(ctx, 1); err != nil {
		return nil, err
	}
	reply, err := queryOnce[struct {
		CreateCheckRun *struct {
			CheckRun struct{ Repository PullView }
		}
	}](ctx, r.Client, "check_and_read", struct {
		viewInput
		Check checkRunInput `json:"check"`
	}{viewInput{q, r.appID}, run.input(r.Node)})
	if err != nil {
		return nil, fmt.Errorf("creating the check run: %w", err)
	}
	if reply.CreateCheckRun == nil || reply.CreateCheckRun.CheckRun.Repository.Pull == nil {
		return nil, nil
	}
	view := &reply.CreateCheckRun.CheckRun.Repository
	r.Address = view.Address()
	return view, nil
}

// AllLabels completes the view's list of the repository's labels.
func (r *Repo) AllLabels(ctx context.Context, v *PullView) error {
	return v.Labels.complete(func(cursor string) (List[Label], error) {
		reply, err := query[inRepository[paged[Label]]](ctx, r.Client, "labels", struct {
			repoInput
			Cursor string `json:"cursor"`
		}{r.input(), cursor})
		return reply.Repository.Page, err
	})
}

// CheckedCommit returns the open pull requests whose head is the commit, and the external id of its check run.
func (r *Repo) CheckedCommit(ctx context.Context, commit string) (open []Sharer, checkID string, err error) {
	reply, err := query[inRepository[PullView]](ctx, r.Client, "commit", struct {
		repoInput
		viewInput
	}{r.input(), viewInput{PullQuery{Head: commit}, r.appID}})
	view := reply.Repository
	view.DatabaseID = r.ID
	return view.Sharers(), view.Check().ExternalID, err
}
