package work

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
)

// ErrArchived ends the work on a repository that nobody can write to.
var ErrArchived = errors.New("the repository is archived")

// LagLimit is how long after an event a read that does not show it is doubted.
const LagLimit = 2 * time.Minute

// Lagging returns the error with which a job waits for GitHub's reads to catch up with
// an event received at the given time. It returns nil once the read has to be believed.
func Lagging(received time.Time) error {
	age := time.Since(received)
	if age > LagLimit {
		return nil
	}
	return queue.Snooze(max(300*time.Millisecond, age*2/3), "GitHub does not show the change yet")
}

// briefLag is how long a read is doubted where it may just as well be right.
const briefLag = 2500 * time.Millisecond

// MayBeLagging is Lagging for a read that differs from an event of the same second,
// or that lacks something which need not exist. It is believed much sooner.
func MayBeLagging(received time.Time) error {
	if time.Since(received) > briefLag {
		return nil
	}
	return Lagging(received)
}

// LookAgain returns the error with which a job that has acted on a doubtful read
// comes back a few times, 6, 24 and 96 seconds after the event. Then it returns nil.
func LookAgain(received time.Time) error {
	for age := 6 * time.Second; age < LagLimit; age *= 4 {
		if wait := time.Until(received.Add(age)); wait > 0 {
			return queue.Snooze(wait, "GitHub shows something else than its event did")
		}
	}
	return nil
}

// Outcome tells the queue what a worker's error means.
func (e *Env) Outcome(ctx context.Context, j queue.Job, err error) error {
	if err == nil {
		return nil
	}
	now := time.Now()
	if until, limited := gh.RateLimit(err, now); limited {
		if until.IsZero() {
			until = now.Add(time.Minute << min(j.Attempts, 5))
		}
		// The clocks may differ, and a time in the past would be no pause.
		return queue.Pause(now.Add(max(until.Sub(now), time.Second)), err)
	}
	key := job.ParseKey(j.Key)
	switch {
	case gh.IsUninstalled(err):
		return e.Queue.Mark(ctx, job.RemoveInstallation(j.Installation))
	case errors.Is(err, ErrArchived), errors.Is(err, gh.ErrNoRepository) && j.Attempts >= 3: // a new repository may lag too
		zerolog.Ctx(ctx).Info().Err(err).Msg("Leaving the repository")
		if slices.Contains(job.InRepository, key.Kind) {
			return e.Store.DropRepository(ctx, key.ID)
		}
	case gh.IsUnauthorized(err):
		e.App.Forget(j.Installation)
		return fmt.Errorf(`GitHub rejects the App's credentials; if that lasts, run "bot doctor": %w`, err)
	case gh.IsRace(err) && j.Attempts < 5:
		return queue.Snooze(time.Duration(j.Attempts)*250*time.Millisecond, "someone else wrote first")
	case gh.IsRefusal(err):
		return queue.Refused(err)
	}
	return err
}
