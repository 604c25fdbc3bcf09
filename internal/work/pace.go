package work

import (
	"context"
	"errors"
	"fmt"
	"time"

	"relnote/internal/queue"
)

const (
	// contentAnHour is GitHub's limit on comments, commits and pull requests. It never holds back a check.
	contentAnHour = 500
	// commitsAMinute is what GitHub recommends for one repository.
	commitsAMinute = 6
	// longestSleep is how long a job waits for its turn in place before it goes back to the queue.
	longestSleep = 2 * time.Second
)

// Pacer keeps an installation's writes, on all replicas together, below GitHub's secondary limits.
type Pacer struct {
	env          *Env
	installation int64
}

// Pacer returns an installation's pacer.
func (e *Env) Pacer(installation int64) Pacer { return Pacer{e, installation} }

// Write pauses the whole installation when its minute is used up, since its other jobs would only read in vain.
func (p Pacer) Write(ctx context.Context, n int) error {
	limit := p.env.WritesPerMinute
	wait, err := p.turn(ctx, "writes", min(n, limit), limit, time.Minute)
	if wait > 0 {
		return queue.Pause(time.Now().Add(wait), errors.New("keeping to the limit of writes a minute"))
	}
	return err
}

// Content snoozes the job when the hour's comments, commits and pull requests are used up.
func (p Pacer) Content(ctx context.Context) error {
	return p.snoozeUnless(ctx, "content", contentAnHour, time.Hour, "keeping to GitHub's limit of comments and commits an hour")
}

// Commit lengthens the draft delay under a steady stream of merges.
func (p Pacer) Commit(ctx context.Context, repository int64) error {
	return p.snoozeUnless(ctx, fmt.Sprint("commits-", repository), commitsAMinute, time.Minute, "gathering more notes into one commit")
}

// Sweep leaves at least half of the writes to live work. It is called before the job reads anything.
func (p Pacer) Sweep(ctx context.Context) error {
	return p.snoozeUnless(ctx, "sweep", max(1, p.env.WritesPerMinute/2), time.Minute, "leaving room for live work")
}

func (p Pacer) snoozeUnless(ctx context.Context, bucket string, limit int, window time.Duration, why string) error {
	wait, err := p.turn(ctx, bucket, 1, limit, window)
	if wait > 0 {
		return queue.Snooze(wait, why)
	}
	return err
}

// turn returns 0 once it is the caller's turn, or else how long to stay away.
func (p Pacer) turn(ctx context.Context, bucket string, n, limit int, window time.Duration) (time.Duration, error) {
	if p.env.WritesPerMinute == 0 {
		return 0, nil
	}
	wait, ok, err := p.env.Queue.Reserve(ctx, fmt.Sprint(bucket, "/", p.installation), n, limit, window, longestSleep)
	if err != nil || !ok {
		return wait, err
	}
	select {
	case <-time.After(wait):
		return 0, nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}
