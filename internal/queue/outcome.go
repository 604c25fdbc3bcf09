package queue

import (
	"errors"
	"math"
	"strings"
	"time"
)

// outcome is how a run ended. It is stored, and is a metrics label.
type outcome string

const (
	succeeded   outcome = "success"
	failed      outcome = "failure"
	snoozed     outcome = "snoozed"
	paused      outcome = "paused"
	refused     outcome = "refused"
	interrupted outcome = "interrupted" // by shutdown or a lost lease
)

const (
	// settleTime lets a write whose reply was lost show before the next run
	// looks for it. Not even a new mark shortens it.
	settleTime    = time.Second
	maxRetryDelay = 5 * time.Minute
	firstRefusal  = time.Minute
	maxRefusal    = 15 * time.Minute
	maxErrorBytes = 2000
)

// ending is an error that tells the queue what to do next.
type ending struct {
	outcome outcome
	why     error
	wait    time.Duration // of a snooze
	until   time.Time     // of a pause
}

func (e *ending) Unwrap() error { return e.why }

func (e *ending) Error() string {
	if e.why == nil {
		return string(e.outcome)
	}
	return e.why.Error()
}

// Snooze is what a job returns to run again after d or on a new mark. It is not
// a failure. Like Pause and Refused, it may be wrapped.
func Snooze(d time.Duration, why string) error {
	return &ending{outcome: snoozed, why: errors.New(why), wait: d}
}

// Pause is what a job returns to hold its whole installation until then, on
// every replica, whatever marks arrive. The job then runs again.
func Pause(until time.Time, why error) error {
	return &ending{outcome: paused, why: why, until: until}
}

// Refused is what a job returns when only a person can clear the obstacle.
// The job is kept and shown, and retried slowly, or at once on a new mark.
func Refused(why error) error {
	return &ending{outcome: refused, why: why}
}

// endingOf classifies what a job returned; stopped says the queue cancelled it.
func endingOf(err error, stopped bool) ending {
	var asked *ending
	switch {
	case err == nil:
		return ending{outcome: succeeded}
	case errors.As(err, &asked):
		e := *asked
		e.why = err
		if e.outcome == paused {
			e.wait = max(time.Until(e.until), settleTime)
		}
		return e
	case stopped:
		return ending{outcome: interrupted, why: err}
	default:
		return ending{outcome: failed, why: err}
	}
}

// delays returns how long to wait after the streak-th such ending in a row,
// and the part of that which no mark shortens. jitter is in [0, 1).
func (e *ending) delays(streak int, jitter float64) (wait, hold time.Duration) {
	switch e.outcome {
	case failed:
		// Most faults pass in seconds, so the first five waits grow gently.
		gentle := min(streak, 5)
		growth := math.Pow(1.5, float64(gentle-1)) * math.Pow(2, float64(streak-gentle))
		return spread(settleTime, growth, maxRetryDelay, jitter), settleTime
	case refused:
		return spread(firstRefusal, math.Pow(2, float64(streak-1)), maxRefusal, jitter), 0
	case interrupted:
		return settleTime, settleTime
	default:
		return e.wait, 0
	}
}

// spread is first×growth and up to a tenth more, never over limit. Waits at
// the limit are spread too.
func spread(first time.Duration, growth float64, limit time.Duration, jitter float64) time.Duration {
	const share = 0.1
	return time.Duration(min(float64(first)*growth, float64(limit)/(1+share)) * (1 + share*jitter))
}

// storable returns the start of an error as text that PostgreSQL accepts.
func storable(message string) string {
	message = message[:min(len(message), maxErrorBytes)]
	return strings.ToValidUTF8(strings.ReplaceAll(message, "\x00", ""), "")
}
