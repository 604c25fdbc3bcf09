package queue

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"

	"relnote/internal/database"
)

// schedule is the part of a job's row that the end of a run decides.
type schedule struct {
	priority                Priority
	since, runAt, heldUntil int64
	attempts, streak        int
	outcome                 outcome
	message                 string
}

// meanwhile is what happened to a job while it ran.
type meanwhile struct {
	markedFor nullableTime
	priority  sql.Null[Priority]
	dropped   bool
	moreHints bool
}

// next decides what follows a run. If again is false the job is over.
func (s schedule) next(e ending, m meanwhile, now int64, jitter float64) (next schedule, again bool) {
	switch {
	case e.outcome == succeeded && m.moreHints && !m.dropped:
		return schedule{priority: s.priority, since: s.since, runAt: now}, true
	case e.outcome == succeeded || m.dropped:
		return schedule{priority: m.priority.V, since: m.markedFor.V, runAt: m.markedFor.V}, m.markedFor.Valid
	}
	if e.outcome != s.outcome {
		s.outcome, s.streak = e.outcome, 0
	}
	s.streak++
	if e.outcome != paused {
		s.attempts++
	}
	wait, hold := e.delays(s.streak, jitter)
	s.runAt, s.heldUntil, s.message = after(now, wait), after(now, hold), storable(e.Error())
	if m.markedFor.Valid {
		s.runAt = max(min(s.runAt, m.markedFor.V), s.heldUntil)
	}
	return s, true
}

const releaseSQL = `
UPDATE queue_jobs SET token = NULL WHERE key = $1 AND token = $2
RETURNING priority, since, attempts, streak, outcome, next_at, next_priority, dropped`

const rescheduleSQL = `
UPDATE queue_jobs SET priority = $2, since = $3, run_at = $4, held_until = $5,
	attempts = $6, streak = $7, outcome = $8, error = $9, dropped = FALSE
WHERE key = $1`

const pauseSQL = `
INSERT INTO queue_pauses AS pause (installation, ends_at) VALUES ($1, $2)
ON CONFLICT (installation) DO UPDATE SET ends_at = $2 WHERE pause.ends_at < $2`

// finish records how a run ended and gives up its lease.
func (q *Queue) finish(ctx context.Context, l *lease, e ending) error {
	return q.db.Write(ctx, func(tx database.Tx) error {
		now := q.now()
		if err := release(tx, l, e, now); err != nil || e.outcome != paused {
			return err
		}
		_, err := tx.Exec(pauseSQL, l.job.Installation, after(now, e.wait))
		return err
	})
}

func release(tx database.Tx, l *lease, e ending, now int64) error {
	var s schedule
	m := meanwhile{moreHints: l.moreHints}
	err := tx.QueryRow(releaseSQL, l.job.Key, l.token).
		Scan(&s.priority, &s.since, &s.attempts, &s.streak, &s.outcome, &m.markedFor, &m.priority, &m.dropped)
	if errors.Is(err, sql.ErrNoRows) {
		return nil // the job is another replica's now
	}
	if err != nil {
		return err
	}
	if e.outcome == succeeded && l.lastHint > 0 {
		if _, err := tx.Exec(`DELETE FROM queue_hints WHERE key = $1 AND gen <= $2`, l.job.Key, l.lastHint); err != nil {
			return err
		}
	}
	if s, again := s.next(e, m, now, rand.Float64()); again {
		_, err = tx.Exec(rescheduleSQL, l.job.Key, int64(s.priority), s.since, s.runAt, s.heldUntil,
			s.attempts, s.streak, string(s.outcome), s.message)
	} else {
		_, err = tx.Exec(`DELETE FROM queue_jobs WHERE key = $1`, l.job.Key)
	}
	return err
}
