package work

import (
	"context"
	"slices"

	"relnote/internal/job"
	"relnote/internal/queue"
)

// MarkDependants makes due the open cherry-picks and reverts of pull requests that have changed.
func (e *Env) MarkDependants(ctx context.Context, p Project, changed ...int) error {
	if len(changed) == 0 {
		return nil
	}
	dependants, err := e.Store.DependentPulls(ctx, p.ID)
	if err != nil {
		return err
	}
	var marks []queue.Mark
	for _, pull := range dependants {
		if slices.ContainsFunc(pull.DependsOn, func(number int) bool { return slices.Contains(changed, number) }) {
			marks = append(marks, job.PullHint{Origin: p.Origin(), Quiet: true}.Mark(pull.Number, queue.Live))
		}
	}
	return e.Queue.Mark(ctx, marks...)
}
