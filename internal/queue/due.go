package queue

import (
	"context"
	"maps"
	"slices"
)

// fewDue is how many due jobs are simply read in order of time. Beyond it they
// are read by lane, so that one lane's backlog is never scanned.
const fewDue = 32

const oldestDueSQL = `
SELECT key, installation, priority, run_at FROM queue_jobs WHERE run_at <= $1 ORDER BY run_at LIMIT $2`

const laneDueSQL = `
SELECT key, installation, priority, run_at FROM queue_jobs
WHERE installation = $1 AND priority = $2 AND run_at <= $3 ORDER BY run_at LIMIT $4`

// dueLanesSQL hops along the index from one installation to the next.
const dueLanesSQL = `
WITH RECURSIVE present (id) AS (
	SELECT min(installation) FROM queue_jobs
	UNION ALL
	SELECT (SELECT min(installation) FROM queue_jobs WHERE installation > id) FROM present WHERE id IS NOT NULL
), heads AS MATERIALIZED (
	SELECT id, urgency, (SELECT min(run_at) FROM queue_jobs WHERE installation = id AND priority = urgency) AS first_at
	FROM present CROSS JOIN (SELECT 0 AS urgency UNION ALL SELECT 1) AS priorities
)
SELECT id, urgency, first_at FROM heads WHERE first_at <= $1`

// nextChangeSQL finds the next time at which a job may become claimable.
const nextChangeSQL = `
SELECT min(at) FROM (
	SELECT min(run_at) AS at FROM queue_jobs WHERE run_at > $1
	UNION ALL
	SELECT min(ends_at) FROM queue_pauses WHERE ends_at > $1
) AS changes`

func (c *candidate) columns() []any { return []any{&c.key, &c.installation, &c.priority, &c.runAt} }

// due reads, without writing, enough due jobs to fill the places that are free, but for the installations that are waiting.
func (q *Queue) due(ctx context.Context, now int64, running load, waiting []int64) ([]candidate, error) {
	found, err := selectAll(ctx, q.db, (*candidate).columns, oldestDueSQL, now, fewDue)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	isPaused := func(c candidate) bool { return slices.Contains(waiting, c.installation) }
	if len(found) < fewDue {
		return slices.DeleteFunc(found, isPaused), nil
	}

	heads, err := selectAll(ctx, q.db, func(c *candidate) []any { return []any{&c.installation, &c.priority, &c.runAt} }, dueLanesSQL, now)
	if err != nil {
		return nil, err
	}
	// Only a lane whose first job would get a place is worth reading.
	running.lanes = maps.Clone(running.lanes)
	found = nil
	for _, head := range running.choose(slices.DeleteFunc(heads, isPaused)) {
		jobs, err := selectAll(ctx, q.db, (*candidate).columns, laneDueSQL, head.installation, int64(head.priority), now, maxPerInstallation)
		if err != nil {
			return nil, err
		}
		found = append(found, jobs...)
	}
	return found, nil
}
