package queue

import (
	"context"
	"fmt"
	"time"

	"relnote/internal/database"
)

// lockBucketSQL writes the row only to lock it.
const lockBucketSQL = `
INSERT INTO queue_buckets AS b (bucket, taken, ends_at) VALUES ($1, 0, 0)
ON CONFLICT (bucket) DO UPDATE SET taken = b.taken RETURNING taken`

// Reserve books n actions in a bucket that all replicas share, such that no
// window ever holds more than limit; up to the limit there is no wait. The
// caller acts after wait. If that would be longer than maxWait, ok is false,
// nothing is booked, and wait says when to ask again.
//
// One bucket name is counted apart for each length of window. It is an error
// to ask for more than the limit at once.
func (q *Queue) Reserve(ctx context.Context, bucket string, n, limit int, window, maxWait time.Duration) (wait time.Duration, ok bool, err error) {
	if n < 0 || n > limit || window <= 0 {
		return 0, false, fmt.Errorf("reserve %s: %d cannot fit a limit of %d in %s", bucket, n, limit, window)
	}
	if n == 0 {
		return 0, true, nil
	}
	bucket += "/" + window.String()
	err = q.db.Write(ctx, func(tx database.Tx) error {
		var taken, free int64
		if err := tx.QueryRow(lockBucketSQL, bucket).Scan(&taken); err != nil {
			return err
		}
		// Slots are numbered: each may be used once the one limit before it has left the window.
		last := taken + int64(n)
		err := tx.QueryRow(`SELECT coalesce(max(ends_at), 0) FROM queue_slots WHERE bucket = $1 AND number > $2 AND number <= $3`,
			bucket, taken-int64(limit), last-int64(limit)).Scan(&free)
		if err != nil {
			return err
		}
		now := q.now()
		at := max(now, free)
		wait = milliseconds(at - now)
		if ok = wait <= max(maxWait, 0); !ok {
			return nil
		}
		return book(tx, bucket, taken+1, last, now, after(at, window))
	})
	if err != nil {
		return 0, false, fmt.Errorf("reserve %s: %w", bucket, err)
	}
	return wait, ok, nil
}

func book(tx database.Tx, bucket string, first, last, now, end int64) error {
	if _, err := tx.Exec(`DELETE FROM queue_slots WHERE bucket = $1 AND ends_at <= $2`, bucket, now); err != nil {
		return err
	}
	for number := first; number <= last; number++ {
		if _, err := tx.Exec(`INSERT INTO queue_slots (bucket, number, ends_at) VALUES ($1, $2, $3)`, bucket, number, end); err != nil {
			return err
		}
	}
	_, err := tx.Exec(`UPDATE queue_buckets SET taken = $2, ends_at = CASE WHEN ends_at > $3 THEN ends_at ELSE $3 END WHERE bucket = $1`,
		bucket, last, end)
	return err
}
