package stage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"relnote/internal/database"
	"relnote/internal/standin"
)

const (
	// horizon parts a draft's delay and quick retries from work that is put off.
	horizon = 15 * time.Second
	poll    = 3 * time.Millisecond
)

// busySQL reads every installation in one statement, since a job of one may mark work for another.
const busySQL = `
SELECT key, error FROM queue_jobs
WHERE token IS NOT NULL OR run_at <= $1
	AND NOT EXISTS (SELECT 1 FROM queue_pauses WHERE installation = queue_jobs.installation AND ends_at > $1)
ORDER BY attempts DESC LIMIT 1`

// Settle waits until no delivery is pending, and no job in db runs or falls due
// within 15 seconds. So it waits out the draft delay and retries, but not the next
// sweep, a refused write or a long pause. If ctx ends first, the error names a job
// that is left, and why.
func Settle(ctx context.Context, hub *standin.Hub, db *database.DB) error {
	var key, why string
	for {
		// A job that ends just before the query may have caused a delivery, which the count then shows.
		delivered := len(hub.Deliveries())
		err := db.QueryRow(ctx, busySQL, db.Now().Add(horizon).UnixMilli()).Scan(&key, &why)
		switch idle := errors.Is(err, sql.ErrNoRows); {
		case ctx.Err() != nil:
			return fmt.Errorf("the server is still at work on %q (last error: %q): %w", key, why, ctx.Err())
		case idle && !hub.Pending() && len(hub.Deliveries()) == delivered:
			return nil
		case !idle && err != nil:
			return err
		}
		time.Sleep(poll)
	}
}
