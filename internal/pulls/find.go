package pulls

import (
	"context"
	"slices"
	"time"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
)

// sweepWindow is how long after its last update an open pull request is still swept.
const sweepWindow = 30 * 24 * time.Hour

// Sweep does a job of kind job.OpenPulls: it marks the open pull requests that lack a current check.
func Sweep(ctx context.Context, env *work.Env, j queue.Job) error {
	hints, err := job.Hints[job.OpenPullsHint](j)
	if err != nil || len(hints) == 0 {
		return err
	}
	origin := hints[len(hints)-1].Origin
	project, err := env.Project(ctx, origin)
	if err != nil || !project.Config.Enabled || !matters(hints, project) {
		return err
	}
	repo, err := env.Repo(origin)
	if err != nil {
		return err
	}
	repo.Strained(j.Attempts)
	checked, err := env.Store.CheckedPulls(ctx, origin.Repo.ID)
	if err != nil {
		return err
	}
	unseen := map[int]store.CheckedPull{}
	for _, p := range checked {
		unseen[p.Number] = p
	}

	since, pager := time.Now().Add(-sweepWindow), gh.PullPager{Open: true}
	for more := true; more; {
		page, err := pager.Next(ctx, repo)
		if err != nil {
			return err
		}
		more = page.Partial()
		var marks []queue.Mark
		for _, p := range page.Nodes {
			if p.UpdatedAt.Before(since) {
				more = false
				break
			}
			if last := unseen[p.Number]; !last.Open || last.Shared || last.Head != p.Head || last.Fingerprint != fingerprint(project, factsOf(&p)) {
				marks = append(marks, job.PullHint{Origin: project.Origin(), Quiet: true}.Mark(p.Number, queue.Background))
			}
			delete(unseen, p.Number)
		}
		if err := env.Queue.Mark(ctx, marks...); err != nil {
			return err
		}
	}

	// The rest are old, or were closed without an event.
	var old []int
	var marks []queue.Mark
	for number, p := range unseen {
		if !p.UpdatedAt.After(since) {
			old = append(old, number)
		} else if p.Open {
			marks = append(marks, job.PullHint{Origin: project.Origin(), Quiet: true}.Mark(number, queue.Background))
		}
	}
	if err := env.Queue.Mark(ctx, marks...); err != nil {
		return err
	}
	return env.Store.DropCheckedPulls(ctx, origin.Repo.ID, old...)
}

// matters is false if the hints tell of nothing but labels that bear on no verdict.
func matters(hints []job.OpenPullsHint, project work.Project) bool {
	rules := project.Config.Rules()
	bears := func(label string) bool { return rules.Bears(label) || project.Config.Exempt.Label(label) }
	return slices.ContainsFunc(hints, func(h job.OpenPullsHint) bool { return len(h.Labels) == 0 || slices.ContainsFunc(h.Labels, bears) })
}

// Rerun does a job of kind job.Rerun. A fork's pull request is not named in the event, so it is found by its commit.
func Rerun(ctx context.Context, env *work.Env, j queue.Job) error {
	hints, err := job.Hints[job.Origin](j)
	if err != nil || len(hints) == 0 {
		return err
	}
	origin, commit := hints[len(hints)-1], job.ParseKey(j.Key).Subject
	number, err := pullAt(ctx, env, origin, commit)
	if err != nil || number == 0 {
		return err
	}
	return env.Queue.Mark(ctx, job.PullHint{Origin: origin, Demand: commit}.Mark(number, queue.Live))
}

func pullAt(ctx context.Context, env *work.Env, origin job.Origin, commit string) (int, error) {
	indexed, err := env.Store.OpenPullsAt(ctx, origin.Repo.ID, commit)
	if err != nil {
		return 0, err
	}
	if len(indexed) > 0 {
		return indexed[0].Number, nil
	}
	repo, err := env.Repo(origin)
	if err != nil {
		return 0, err
	}
	open, checkID, err := repo.CheckedCommit(ctx, commit)
	if len(open) > 0 {
		return open[0].Number, err
	}
	return job.PullOfCheck(checkID), err // a merge queue's commit, or a former head
}
