package queue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"relnote/internal/database"
)

// One run gets at most this many hints, and no more once it has this many bytes.
const (
	maxHints     = 2000
	maxHintBytes = 4 << 20
)

// lease is the right to run a job.
type lease struct {
	job       Job
	token     string
	gen       int64 // of the last mark that this run serves
	lastHint  int64 // the gen of the last hint that it was given
	moreHints bool
}

// claimSQL counts a lease that ran out as an attempt, and forgets the marks
// that this run serves.
const claimSQL = `
UPDATE queue_jobs SET
	token = $2, run_at = $4, held_until = $4, next_at = NULL, next_priority = NULL, dropped = FALSE,
	attempts = attempts + CASE WHEN token IS NULL THEN 0 ELSE 1 END
WHERE key = $1 AND run_at <= $3
	AND NOT EXISTS (SELECT 1 FROM queue_pauses WHERE installation = queue_jobs.installation AND ends_at > $3)
RETURNING installation, priority, attempts, gen`

// claim leases, in one write, those of the keys that no other replica took first.
func (q *Queue) claim(ctx context.Context, keys []string) (leases []*lease, err error) {
	token := rand.Text()
	err = q.db.Write(ctx, func(tx database.Tx) error {
		for _, key := range slices.Sorted(slices.Values(keys)) {
			now := q.now()
			// Dropped while it ran, and then its process died.
			if _, err := tx.Exec(`DELETE FROM queue_jobs WHERE key = $1 AND run_at <= $2 AND dropped AND next_at IS NULL`, key, now); err != nil {
				return err
			}
			l := &lease{job: Job{Key: key}, token: token}
			err := tx.QueryRow(claimSQL, key, token, now, after(now, q.timing.lease)).
				Scan(&l.job.Installation, &l.job.Priority, &l.job.Attempts, &l.gen)
			if err == nil {
				leases = append(leases, l)
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return leases, nil
}

// renew extends, in one write, the leases given as tokens by key, and returns
// the keys of those that still stood.
func (q *Queue) renew(ctx context.Context, tokens map[string]string) (kept map[string]bool, err error) {
	kept = map[string]bool{}
	err = q.db.Write(ctx, func(tx database.Tx) error {
		end := after(q.now(), q.timing.lease)
		for _, key := range slices.Sorted(maps.Keys(tokens)) {
			n, err := tx.Exec(`UPDATE queue_jobs SET run_at = $3, held_until = $3 WHERE key = $1 AND token = $2`, key, tokens[key], end)
			if err != nil {
				return err
			}
			kept[key] = n == 1
		}
		return nil
	})
	return kept, err
}

func (q *Queue) loadHints(ctx context.Context, l *lease) error {
	rows, err := q.db.Query(ctx, `SELECT gen, body FROM queue_hints WHERE key = $1 AND gen <= $2 ORDER BY gen LIMIT $3`,
		l.job.Key, l.gen, maxHints+1)
	if err != nil {
		return err
	}
	defer rows.Close()
	for size := 0; rows.Next(); {
		if l.moreHints = len(l.job.Hints) == maxHints || size >= maxHintBytes; l.moreHints {
			break
		}
		var hint []byte
		if err := rows.Scan(&l.lastHint, &hint); err != nil {
			return err
		}
		l.job.Hints = append(l.job.Hints, hint)
		size += len(hint)
	}
	return rows.Err()
}
