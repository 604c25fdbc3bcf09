package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRetryDelays(t *testing.T) {
	wait := func(o outcome, streak int, jitter float64) time.Duration {
		d, _ := (&ending{outcome: o}).delays(streak, jitter)
		return d
	}
	var firstFive time.Duration
	for streak := 1; streak <= 5; streak++ {
		firstFive += wait(failed, streak, 1)
	}
	assert.Less(t, firstFive, 15*time.Second)
	assert.Equal(t, time.Second, wait(failed, 1, 0))
	assert.Equal(t, time.Minute, wait(refused, 1, 0))
	for o, limit := range map[outcome]time.Duration{failed: 5 * time.Minute, refused: 15 * time.Minute} {
		for streak := 2; streak < 2000; streak++ {
			require.GreaterOrEqual(t, wait(o, streak, 0), wait(o, streak-1, 0))
			require.Greater(t, wait(o, streak, 1), wait(o, streak, 0))
			require.LessOrEqual(t, wait(o, streak, 1), limit)
		}
		assert.InEpsilon(t, limit, wait(o, 2000, 1), 0.001)
	}
}

func TestSnoozesDoNotLengthenTheBackOff(t *testing.T) {
	next, again := schedule{outcome: snoozed, streak: 20, attempts: 20}.next(endingOf(errors.New("502"), false), meanwhile{}, 0, 0)
	assert.True(t, again)
	assert.Equal(t, schedule{runAt: 1001, heldUntil: 1001, attempts: 21, streak: 1, outcome: failed, message: "502"}, next)
}

func TestFailureKeepsHintsAndSettlesBeforeANewMark(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1", Hint: []byte("a")})
		c := s.next()
		exec(t, q, `UPDATE queue_jobs SET outcome = 'failure', streak = 30`)
		failedAt := time.Now()
		c.end <- errors.New("bad\x00 \xffgateway" + strings.Repeat("é", 5000))
		w := parked(t, q)
		assert.True(t, strings.HasPrefix(w.Error, "bad gatewayé") && len(w.Error) <= maxErrorBytes, w.Error)
		assert.Greater(t, time.Until(w.RunAt), 4*time.Minute)

		mark(t, q, Mark{Key: "pr/1", Hint: []byte("b")})
		c = s.next()
		assert.GreaterOrEqual(t, time.Since(failedAt), settleTime)
		assert.Equal(t, []string{"a", "b"}, hints(c.Job))
		assert.Equal(t, 1, c.Attempts)
		require.Len(t, s.logged(), 1)
		assert.Contains(t, s.logged()[0], `"key":"pr/1"`)

		mark(t, q, Mark{Key: "pr/1"})
		c.end <- nil
		assert.Equal(t, Job{Key: "pr/1"}, s.next().Job, "success starts afresh")
	})
}

func TestPanicAndTimeOutAreFailures(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		q.timing.timeout = 500 * time.Millisecond
		var retried atomic.Int32
		r := serve(t, q, func(ctx context.Context, job Job) error {
			switch {
			case job.Attempts > 0:
				retried.Add(1)
				return nil
			case job.Key == "panics":
				panic("bug")
			}
			<-ctx.Done()
			return ctx.Err()
		})
		mark(t, q, Mark{Key: "panics"}, Mark{Key: "hangs"})
		drained(t, q, 0)
		assert.EqualValues(t, 2, retried.Load())
		log := strings.Join(r.logged(), "\n")
		assert.Equal(t, 2, strings.Count(log, `"outcome":"failure"`), log)
		assert.Contains(t, log, "outcome_test.go", "the panic's stack")
	})
}

func TestNewMarkBringsSnoozedAndRefusedJobsForward(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1"})
		s.next().end <- Snooze(20*time.Millisecond, "briefly")
		s.next().end <- fmt.Errorf("read: %w", Snooze(time.Hour, "lagging"))
		w := parked(t, q)
		assert.Equal(t, Waiting{Key: "pr/1", Since: w.Since, RunAt: w.RunAt, Attempts: 2, Error: "read: lagging"}, w)
		assert.WithinDuration(t, time.Now().Add(time.Hour), w.RunAt, time.Minute)

		mark(t, q, Mark{Key: "pr/1"})
		s.next().end <- Refused(errors.New("protected branch"))
		refusal := parked(t, q)
		assert.Equal(t, Waiting{Key: "pr/1", Since: w.Since, RunAt: refusal.RunAt, Attempts: 3, Error: "protected branch", Refused: true}, refusal)
		assert.WithinDuration(t, time.Now().Add(time.Minute), refusal.RunAt, patience)

		mark(t, q, Mark{Key: "pr/1"})
		c := s.next()
		mark(t, q, Mark{Key: "pr/1"})
		c.end <- Snooze(time.Hour, "the mark during this run still counts")
		assert.Equal(t, 4, s.next().Attempts)
	})
}

func TestPauseHoldsOneInstallationOnEveryReplica(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s, until := direct(t, q), time.Now().Add(time.Hour)
		mark(t, q, Mark{Key: "pr/1"})
		s.next().end <- Pause(until, errors.New("rate limit"))
		w := parked(t, q)
		assert.WithinDuration(t, until, w.PausedUntil, patience)
		assert.Zero(t, w.Attempts)
		s.stop()

		other := New(q.db, nil)
		other.timing = q.timing
		s = direct(t, other)
		mark(t, other, Mark{Key: "pr/1"})
		s.expectNothing(other)
		mark(t, other, many("pr", 0, Live, 2*fewDue)...)
		s.expectNothing(other)
		leases, err := q.claim(t.Context(), []string{"pr/1"})
		require.NoError(t, err)
		assert.Empty(t, leases)

		exec(t, q, `UPDATE queue_pauses SET ends_at = $1`, q.now()+100)
		other.runner.Load().wake()
		assert.Equal(t, int64(0), s.next().Installation)
	})
}
