package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"relnote/internal/database"
)

// deliveryMemory outlasts the three days for which GitHub can redeliver.
const deliveryMemory = 4 * 24 * time.Hour

// Mark asks for a key to be run.
type Mark struct {
	// Key names the work. Up to its first slash it is the kind, a metrics label.
	Key string
	// Installation shares limits and pauses. Zero is the App's own work.
	Installation int64
	// Priority: the most urgent among a key's pending marks wins.
	Priority Priority
	// Delay: the earliest time among a key's pending marks wins, and one run
	// serves them all. A run in progress serves no mark that came after it began.
	Delay time.Duration
	// Hint is passed on to the job, unless it is nil.
	Hint []byte
}

const markSQL = `
INSERT INTO queue_jobs AS job (key, installation, priority, next_priority, gen, since, run_at, next_at)
VALUES ($1, $2, $3, $3, 1, $4, $4, $4)
ON CONFLICT (key) DO UPDATE SET
	gen           = job.gen + 1,
	installation  = $2,
	priority      = CASE WHEN job.priority < $3 THEN job.priority ELSE $3 END,
	next_priority = CASE WHEN job.next_priority < $3 THEN job.next_priority ELSE $3 END,
	since         = CASE WHEN job.since < $4 THEN job.since ELSE $4 END,
	next_at       = CASE WHEN job.next_at < $4 THEN job.next_at ELSE $4 END,
	run_at        = CASE WHEN job.run_at < $4 THEN job.run_at WHEN job.held_until > $4 THEN job.held_until ELSE $4 END`

const hintSQL = `
INSERT INTO queue_hints (key, gen, body) VALUES ($1, (SELECT gen FROM queue_jobs WHERE key = $1), $2)`

const deliverySQL = `
INSERT INTO queue_deliveries AS delivery (id, seen_at) VALUES ($1, $2)
ON CONFLICT (id) DO UPDATE SET seen_at = $2 WHERE delivery.seen_at < $3`

// Deliver stores a webhook's id and its marks, all or nothing, and returns nil
// once they are on disk. An id seen in the last four days does nothing. An
// empty id is never taken for a repeat.
func (q *Queue) Deliver(ctx context.Context, deliveryID string, marks ...Mark) error {
	if deliveryID == "" && len(marks) == 0 {
		return nil
	}
	for _, m := range marks {
		if err := m.validate(); err != nil {
			return err
		}
	}
	marks = slices.Clone(marks)
	slices.SortStableFunc(marks, func(a, b Mark) int { return strings.Compare(a.Key, b.Key) })
	err := q.db.Write(ctx, func(tx database.Tx) error {
		now := q.now()
		if deliveryID != "" {
			fresh, err := tx.Exec(deliverySQL, deliveryID, now, now-deliveryMemory.Milliseconds())
			if err != nil || fresh == 0 {
				return err
			}
		}
		return storeMarks(tx, marks, now)
	})
	if err != nil {
		return fmt.Errorf("queue work: %w", err)
	}
	if r := q.runner.Load(); r != nil {
		r.notice(marks)
	}
	return nil
}

// Mark is Deliver for work that no webhook asked for.
func (q *Queue) Mark(ctx context.Context, marks ...Mark) error {
	return q.Deliver(ctx, "", marks...)
}

// Delivered reports whether Deliver stored this id in the last four days.
func (q *Queue) Delivered(ctx context.Context, deliveryID string) (bool, error) {
	return selectOne(ctx, q.db, oneColumn[bool],
		`SELECT EXISTS (SELECT 1 FROM queue_deliveries WHERE id = $1 AND seen_at >= $2)`,
		deliveryID, q.now()-deliveryMemory.Milliseconds())
}

func (m Mark) validate() error {
	if m.Key == "" {
		return errors.New("queue work: a mark has no key")
	}
	if m.Priority != Live && m.Priority != Background {
		return fmt.Errorf("queue work: %s has the unknown priority %d", m.Key, m.Priority)
	}
	return nil
}

func storeMarks(tx database.Tx, marks []Mark, now int64) error {
	for _, m := range marks {
		if _, err := tx.Exec(markSQL, m.Key, m.Installation, int64(m.Priority), after(now, m.Delay)); err != nil {
			return err
		}
		if m.Hint == nil {
			continue
		}
		if _, err := tx.Exec(hintSQL, m.Key, m.Hint); err != nil {
			return err
		}
	}
	return nil
}
