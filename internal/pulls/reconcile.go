package pulls

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/message"
	"relnote/internal/store"
	"relnote/internal/verdict"
)

// reconcile writes, in one request, whatever differs from the verdict.
func (r *run) reconcile(ctx context.Context, view *gh.PullView) error {
	p, manyLabels := view.Pull, view.Labels.Partial()
	j, err := r.judge(ctx, view, r.todo.comments)
	if err != nil {
		return err
	}
	facts := factsOf(p)
	facts.Body, facts.Labels = accept.Digest(j.plan.Body), r.wantedLabels(p, j)
	now := store.CheckedPull{
		Number: p.Number, Title: p.Title, Author: p.Author.Login(), URL: p.URL, Base: p.Base, Head: p.Head, Open: p.Open(), UpdatedAt: p.UpdatedAt,
		Fingerprint: fingerprint(r.project, facts), Pass: j.Pass(), Check: message.CheckOf(j.Verdict), ManyLabels: manyLabels,
	}

	writes, err := r.labelWrites(ctx, view, facts.Labels)
	if err != nil {
		return err
	}
	if j.plan.Body != p.Body {
		writes = append(writes, gh.UpdateBody(p.ID, j.plan.Body))
	}
	checks, err := r.checkWrites(ctx, view, j, &now)
	if err != nil {
		return err
	}
	thread, err := r.thread(ctx, p, j, &now)
	if err != nil {
		return err
	}
	outcomes, err := r.github.Write(ctx, slices.Concat(writes, checks, thread.writes)...)
	if err != nil {
		return errors.Join(err, r.distrustIndex(ctx))
	}
	if thread.startsComment { // the last write
		now.Comment, now.Commented = outcomes[len(outcomes)-1].CommentEdge.Node.ID, time.Now()
	}
	if err := r.record(ctx, now); err != nil {
		return err
	}
	return thread.postponed
}

// distrustIndex has the next try read and believe GitHub, since any part of a failed write may have happened.
func (r *run) distrustIndex(ctx context.Context) error {
	if r.last == nil {
		return nil
	}
	last := *r.last
	last.Fingerprint, last.Commented = "", time.Time{}
	return r.env.Store.PutCheckedPull(ctx, r.project.ID, last)
}

func containsFold(labels []string, name string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, name) })
}

// wantedLabels returns all labels that the pull request should have.
func (r *run) wantedLabels(p *gh.PullRequest, j judged) []string {
	if !r.project.Config.StatusLabels || !p.Open() {
		return j.plan.Labels
	}
	status := verdict.StatusLabels(j.Verdict)
	labels := slices.DeleteFunc(slices.Clone(j.plan.Labels), func(label string) bool {
		return containsFold(verdict.AllStatusLabels(), label) && !containsFold(status, label)
	})
	for _, label := range status {
		if !containsFold(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func (r *run) labelWrites(ctx context.Context, view *gh.PullView, wanted []string) ([]gh.Mutation, error) {
	var add, remove []string
	present := view.Pull.Labels.Nodes
	for _, label := range present {
		if !containsFold(wanted, label.Name) {
			remove = append(remove, label.ID)
		}
	}
	for _, name := range wanted {
		if !containsFold(gh.Names(present), name) {
			label, err := r.label(ctx, view, name)
			if err != nil {
				return nil, err
			}
			add = append(add, label.ID)
		}
	}
	var writes []gh.Mutation
	if add != nil {
		writes = append(writes, gh.AddLabels(view.Pull.ID, add))
	}
	if remove != nil {
		writes = append(writes, gh.RemoveLabels(view.Pull.ID, remove))
	}
	return writes, nil
}

// label finds one of the repository's labels, or creates it.
func (r *run) label(ctx context.Context, view *gh.PullView, name string) (gh.Label, error) {
	if i := slices.IndexFunc(view.Labels.Nodes, func(l gh.Label) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
		return view.Labels.Nodes[i], nil
	}
	if !view.Labels.Partial() {
		return r.github.CreateLabel(ctx, name)
	}
	if err := r.github.AllLabels(ctx, view); err != nil {
		return gh.Label{}, err
	}
	return r.label(ctx, view, name)
}

func (r *run) checkWrites(ctx context.Context, view *gh.PullView, j judged, now *store.CheckedPull) ([]gh.Mutation, error) {
	if !r.project.Config.Report.Check() {
		return nil, nil
	}
	p := view.Pull
	var writes []gh.Mutation
	for _, commit := range r.todo.demands {
		if commit != p.Head || !p.Open() {
			writes = append(writes, r.github.CreateCheckRun(r.checkRun(now.Check, p.Number, commit)))
		}
	}
	if !p.Open() {
		return writes, nil
	}
	sharers, err := r.sharers(ctx, view)
	if err != nil {
		return nil, err
	}
	now.Portable = len(sharers) == 1 && !j.byFiles
	run, err := r.commitCheck(ctx, view, j, sharers)
	if err != nil {
		return nil, err
	}
	if now.CheckID = run.ExternalID; !r.stands(run, view) || slices.Contains(r.todo.demands, p.Head) {
		writes = append(writes, r.github.CreateCheckRun(run))
	}
	return writes, nil
}

// stands reports whether the run is the latest on its commit already.
func (r *run) stands(run gh.CheckRun, view *gh.PullView) bool {
	if r.carried.Commit == run.Commit {
		return r.carried.ExternalID == run.ExternalID
	}
	// A lagging read may show an earlier run than the one last written.
	return view.CheckID() == run.ExternalID && (r.last == nil || r.last.Head != run.Commit || r.last.CheckID == run.ExternalID)
}
