package queue

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Waiting describes a job that has not finished.
type Waiting struct {
	Key          string
	Installation int64
	// Since is when the work first fell due. It is in the future for a job
	// that is merely scheduled.
	Since time.Time
	// RunAt is the earliest time of the next run, pause included; zero while Running.
	RunAt    time.Time
	Attempts int
	// Error says why the last run did not finish; for a snooze, its reason.
	Error   string
	Refused bool
	Running bool
	// PausedUntil is zero unless the installation is paused.
	PausedUntil time.Time
}

const waitingSQL = `
SELECT key, since, run_at, attempts, error, outcome, token IS NOT NULL AND run_at > $2,
	(SELECT ends_at FROM queue_pauses WHERE installation = $1 AND ends_at > $2)
FROM queue_jobs WHERE installation = $1 AND (NOT dropped OR next_at IS NOT NULL) ORDER BY key`

type waitingRow struct {
	Waiting
	since, runAt int64
	outcome      outcome
	pauseEnd     nullableTime
}

func (w *waitingRow) columns() []any {
	return []any{&w.Key, &w.since, &w.runAt, &w.Attempts, &w.Error, &w.outcome, &w.Running, &w.pauseEnd}
}

// Waiting lists the jobs of these installations and no others, oldest first.
func (q *Queue) Waiting(ctx context.Context, installations []int64) ([]Waiting, error) {
	var all []Waiting
	for _, id := range slices.Compact(slices.Sorted(slices.Values(installations))) {
		rows, err := selectAll(ctx, q.db, (*waitingRow).columns, waitingSQL, id, q.now())
		if err != nil {
			return nil, fmt.Errorf("list waiting work: %w", err)
		}
		for _, row := range rows {
			w := row.Waiting
			w.Installation, w.Since, w.Refused = id, time.UnixMilli(row.since), row.outcome == refused
			if !w.Running {
				w.RunAt = time.UnixMilli(max(row.runAt, row.pauseEnd.V))
			}
			if row.pauseEnd.Valid {
				w.PausedUntil = time.UnixMilli(row.pauseEnd.V)
			}
			all = append(all, w)
		}
	}
	slices.SortStableFunc(all, func(a, b Waiting) int { return a.Since.Compare(b.Since) })
	return all, nil
}
