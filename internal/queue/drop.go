package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"relnote/internal/database"
)

const (
	pruneInterval = 10 * time.Minute
	// deleteBatch keeps each write short, so that deliveries get in between.
	deleteBatch = 250
)

// DropInstallation forgets an installation's jobs, hints and pause. A job that
// is running, which may be the caller, goes on to its end but is not retried.
func (q *Queue) DropInstallation(ctx context.Context, id int64) error {
	if err := q.drop(ctx, `SELECT key FROM queue_jobs WHERE installation = $1`, id); err != nil {
		return err
	}
	return q.db.Write(ctx, func(tx database.Tx) error {
		_, err := tx.Exec(`DELETE FROM queue_pauses WHERE installation = $1`, id)
		return err
	})
}

// DropPrefix likewise forgets the jobs whose keys start with exactly this text.
func (q *Queue) DropPrefix(ctx context.Context, keyPrefix string) error {
	return q.drop(ctx, `SELECT key FROM queue_jobs WHERE substr(key, 1, length($1)) = $1`, keyPrefix)
}

func (q *Queue) drop(ctx context.Context, keysSQL string, args ...any) error {
	keys, err := selectAll(ctx, q.db, oneColumn[string], keysSQL, args...)
	if err != nil {
		return fmt.Errorf("drop work: %w", err)
	}
	slices.Sort(keys)
	for batch := range slices.Chunk(keys, deleteBatch) {
		if err := q.db.Write(ctx, func(tx database.Tx) error { return dropKeys(tx, batch) }); err != nil {
			return fmt.Errorf("drop work: %w", err)
		}
	}
	return nil
}

func dropKeys(tx database.Tx, keys []string) error {
	for _, key := range keys {
		locked, err := tx.Exec(`UPDATE queue_jobs SET dropped = TRUE, next_at = NULL, next_priority = NULL WHERE key = $1`, key)
		if err != nil {
			return err
		}
		if locked == 0 {
			continue // it has ended, so any hint now is a newer mark's
		}
		if _, err := tx.Exec(`DELETE FROM queue_hints WHERE key = $1`, key); err != nil {
			return err
		}
		// A running job keeps its row, which holds the lease.
		if _, err := tx.Exec(`DELETE FROM queue_jobs WHERE key = $1 AND token IS NULL`, key); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) forgetOld(ctx context.Context) {
	r.reportOutage(ctx, r.prune(ctx), "cannot delete old deliveries")
}

// prune deletes the deliveries, pauses and pacing that no longer count.
func (q *Queue) prune(ctx context.Context) error {
	now := q.now()
	for _, old := range []struct {
		table, id, time string
		before          int64
	}{
		{"queue_deliveries", "id", "seen_at", now - deliveryMemory.Milliseconds()},
		{"queue_pauses", "installation", "ends_at", now},
		{"queue_buckets", "bucket", "ends_at", now},
	} {
		// The outer condition spares a row that was refreshed meanwhile.
		statement := fmt.Sprintf(`DELETE FROM %[1]s WHERE %[3]s < $1 AND %[2]s IN (SELECT %[2]s FROM %[1]s WHERE %[3]s < $1 LIMIT $2)`,
			old.table, old.id, old.time)
		for deleted := int64(deleteBatch); deleted == deleteBatch; {
			err := q.db.Write(ctx, func(tx database.Tx) (err error) {
				deleted, err = tx.Exec(statement, old.before, deleteBatch)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
