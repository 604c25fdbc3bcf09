package pulls

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/message"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/verdict"
	"relnote/notes"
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
	writes, err := r.labelWrites(ctx, view, facts.Labels, j.plan.Retracted)
	if err != nil {
		return err
	}
	mark := fingerprint(r.project, facts)
	if r.refusal != nil { // The verdict is that of the labels as they are, and the next try reads again.
		j.PR.Labels = without(j.PR.Labels, r.uncreated...)
		j.Verdict, mark = verdict.Of(j.Input), ""
	}
	now := store.CheckedPull{
		Number: p.Number, Title: p.Title, Author: p.Author.Login(), URL: p.URL, Base: p.Base, Head: p.Head, Open: p.Open(), UpdatedAt: p.UpdatedAt,
		Fingerprint: mark, Pass: j.Pass(), Check: message.CheckOf(j.Verdict), ManyLabels: manyLabels, DependsOn: j.dependsOn,
		NoneAsked: notes.HasName(j.PR.Labels, notes.LabelNone) && notes.HasName(facts.Labels, notes.LabelNone),
		Live:      r.todo.live || r.last != nil && r.last.Live,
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
	if err := r.followUp(ctx, j, now); err != nil {
		return err
	}
	return cmp.Or(thread.postponed, r.refusal)
}

// followUp has the pull request looked at again where another job may have overtaken this one:
// that of a pull request on the same commit, or the drafts' while no row told it of this revert.
func (r *run) followUp(ctx context.Context, j judged, now store.CheckedPull) error {
	withdraws, err := r.withdraws(ctx, j.PR.Body, j.Release)
	newSharedCheck := now.Shared && (r.last == nil || r.last.CheckID != now.CheckID || r.last.Head != now.Head)
	if err != nil || !newSharedCheck && slices.Equal(withdraws, j.Withdraws) {
		return err
	}
	again := job.PullHint{Origin: r.origin, Quiet: true}.Mark(r.number, queue.Live)
	again.Delay = time.Second
	return r.env.Queue.Mark(ctx, again)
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

func (r *run) checkWrites(ctx context.Context, view *gh.PullView, j judged, now *store.CheckedPull) ([]gh.Mutation, error) {
	p := view.Pull
	if !r.project.Config.Report.Check() {
		if p.Open() && strings.EqualFold(view.Check().Conclusion, message.Failure) {
			return []gh.Mutation{r.github.CreateCheckRun(r.checkRun(message.CheckOff(), p.Number, p.Head))}, nil
		}
		return nil, nil
	}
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
	now.Shared = len(sharers) > 1
	needsSearches := now.ManyLabels && len(j.plan.Sought) > 0 // which a write's reply cannot hold
	now.Portable = !now.Shared && !j.byFiles && !needsSearches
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
	return view.Check().ExternalID == run.ExternalID && (r.last == nil || r.last.Head != run.Commit || r.last.CheckID == run.ExternalID)
}
