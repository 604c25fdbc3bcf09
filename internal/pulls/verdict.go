package pulls

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"relnote/config"
	"relnote/internal/accept"
	"relnote/internal/command"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/message"
	"relnote/internal/release"
	"relnote/internal/verdict"
	"relnote/internal/work"
	"relnote/notes"
)

// judged is a pull request's verdict as it will be once its plan is carried out.
type judged struct {
	verdict.Verdict
	plan command.Plan
	// byFiles is set if another head commit could change the verdict.
	byFiles bool
	// dependsOn are the pull requests whose change could change it.
	dependsOn []int
}

func (r *run) judge(ctx context.Context, view *gh.PullView, comments []job.Comment) (judged, error) {
	plan, err := r.plan(ctx, view, comments)
	if err != nil {
		return judged{}, err
	}
	planned := *view.Pull
	planned.Body = plan.Body
	pull, err := r.reader.Open(ctx, &planned)
	if err != nil {
		return judged{}, err
	}
	ledger := accept.Ledger{Config: r.project.Config, Repo: r.github.FullName()}
	in := verdict.Input{
		Config: r.project.Config, ConfigInForce: r.project.Broken, Source: ledger.Source(pull), Author: pull.Author, ByApp: pull.ByApp, Base: pull.Base,
		PR:       notes.PullRequest{Title: pull.Title, Body: pull.Body, Labels: plan.Labels, Parents: ledger.Parents(pull)},
		Refusals: slices.DeleteFunc(slices.Clone(plan.Refusals), func(refusal command.Refusal) bool { return refusal.CommentID != 0 }),
	}
	if in.ProposedConfig, err = r.proposedConfig(ctx, view); err != nil {
		return judged{}, err
	}
	if _, err = r.reader.ExemptFiles(ctx, view.Pull); err != nil {
		return judged{}, err
	}
	in.Files, in.FilesComplete = view.Pull.Paths(), !view.Pull.Files.Partial()
	if in.Release, err = r.upcoming(ctx, pull.Base); err != nil {
		return judged{}, err
	}
	if in.Withdraws, err = r.withdraws(ctx, pull.Body, in.Release); err != nil {
		return judged{}, err
	}
	byFiles := len(in.Config.Exempt.Paths) > 0 || slices.Contains(in.Files, config.Path)
	return judged{verdict.Of(in), plan, byFiles, append(ancestors(pull), notes.Local(pull.Body.Reverts, r.github.FullName())...)}, nil
}

// ancestors returns all that a cherry-pick was picked from.
func ancestors(pick accept.Pull) (numbers []int) {
	for _, parent := range pick.Parents {
		numbers = slices.Concat(numbers, []int{parent.Number}, ancestors(parent))
	}
	return numbers
}

// proposedConfig returns what is wrong with the configuration file, if the pull request changes it.
func (r *run) proposedConfig(ctx context.Context, view *gh.PullView) (*config.Error, error) {
	text, exists := view.ProposedConfig()
	if !exists || text == r.project.ValidConfig {
		return nil, nil
	}
	_, problem := work.ParseConfig(text)
	if problem == nil {
		return nil, nil
	}
	if err := r.github.AllFiles(ctx, view.Pull); err != nil || !slices.Contains(view.Pull.Paths(), config.Path) {
		return nil, err
	}
	return problem, nil
}

// upcoming names a branch's next release. It reads the refs only where the drafts job has not yet seen the branch.
func (r *run) upcoming(ctx context.Context, branch string) (string, error) {
	if name, ok := r.project.Upcoming[branch]; ok || !r.project.IsLine(branch) {
		return name, nil
	}
	scheme := release.SchemeOf(r.project.Config)
	snapshot, err := r.github.Snapshot(ctx, gh.SnapshotQuery{Refs: true, BranchSearches: scheme.BranchSearches()})
	if err != nil {
		return "", err
	}
	tags, err := r.github.Tags(ctx, snapshot, nil)
	r.project.Upcoming = scheme.Layout(snapshot.DefaultBranch(), snapshot.Branches, tags).Upcoming()
	return r.project.Upcoming[branch], err
}

// withdraws returns the reverted pull requests that have an entry in the upcoming release.
func (r *run) withdraws(ctx context.Context, body notes.Body, upcoming string) ([]int, error) {
	reverted := notes.Local(body.Reverts, r.github.FullName())
	if len(reverted) == 0 {
		return nil, nil
	}
	draft, err := r.env.Store.Release(ctx, r.project.ID, upcoming)
	if err != nil || draft == nil {
		return nil, err
	}
	return slices.DeleteFunc(reverted, func(number int) bool { return !slices.Contains(draft.Listed, number) }), nil
}

// sharer is an open pull request on a given head commit.
type sharer struct {
	number int
	author string
}

// deciding returns the pull requests that count for a commit: those by the author of the oldest.
// Anyone can open one from someone else's commit, and must not be able to change its check.
func deciding(sharers []sharer) []int {
	slices.SortFunc(sharers, func(a, b sharer) int { return a.number - b.number })
	var numbers []int
	for _, s := range sharers {
		if s.author == sharers[0].author {
			numbers = appendOnce(numbers, s.number)
		}
	}
	return numbers
}

// sharers lists the open pull requests on the head commit, this one included. GitHub's
// list can lack those from forks and the index can be behind, so both are asked.
func (r *run) sharers(ctx context.Context, view *gh.PullView) ([]sharer, error) {
	sharers := []sharer{{r.number, view.Pull.Author.Login()}}
	for _, s := range view.Sharers() {
		sharers = appendOnce(sharers, sharer{s.Number, s.Author.Login()})
	}
	indexed, err := r.env.Store.OpenPullsAt(ctx, r.project.ID, view.Pull.Head)
	for _, p := range indexed {
		if !slices.ContainsFunc(sharers, func(s sharer) bool { return s.number == p.Number }) {
			sharers = append(sharers, sharer{p.Number, p.Author})
		}
	}
	return sharers, err
}

// commitCheck returns the check for a head commit that several pull requests share: the first that fails, else the oldest's.
func (r *run) commitCheck(ctx context.Context, view *gh.PullView, own judged, sharers []sharer) (gh.CheckRun, error) {
	var deciderNumber int
	var decider judged
	for _, number := range deciding(sharers) {
		candidate := own
		if number != r.number {
			other, err := r.view(ctx, gh.PullQuery{Number: number, Head: view.Pull.Head, Detail: gh.Detail{Files: true}})
			if err != nil && !errors.Is(err, gh.ErrNoPull) {
				return gh.CheckRun{}, err
			}
			if err != nil || !other.Pull.Open() || other.Pull.Head != view.Pull.Head {
				return r.commitCheck(ctx, view, own, slices.DeleteFunc(sharers, func(s sharer) bool { return s.number == number }))
			}
			if candidate, err = r.judge(ctx, other, nil); err != nil {
				return gh.CheckRun{}, err
			}
		}
		if deciderNumber == 0 || !candidate.Pass() {
			deciderNumber, decider = number, candidate
		}
		if !candidate.Pass() {
			break
		}
	}
	check := message.CheckOf(decider.Verdict)
	if len(sharers) > 1 {
		check = message.SharedHead(check, deciderNumber)
	}
	return r.checkRun(check, deciderNumber, view.Pull.Head), nil
}

func (r *run) checkRun(check message.Check, number int, commit string) gh.CheckRun {
	details := r.detailsURL(number)
	return gh.CheckRun{Check: check, Commit: commit, DetailsURL: details, ExternalID: job.CheckID(number, accept.Digest(fmt.Sprint(check, details)))}
}
