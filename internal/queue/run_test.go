package queue

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database"
	"relnote/internal/database/dbtest"
)

func TestRacingMarksOnSeveralReplicas(t *testing.T) {
	const replicas, senders, deliveries, keys = 3, 6, 60, 8
	dbtest.Each(t, func(t *testing.T, location string) {
		var (
			mu         sync.Mutex
			running    = map[string]bool{}
			sent, done = map[string][]string{}, map[string][]string{} // hints by key and sender
			changes    = map[string]int{}
			seen       = map[string]int{} // changes when the last successful run began
			luck       = rand.New(rand.NewPCG(1, 1))
		)
		work := func(_ context.Context, job Job) error {
			mu.Lock()
			assert.False(t, running[job.Key], "%s runs twice at once", job.Key)
			running[job.Key] = true
			snapshot, dice := changes[job.Key], luck.IntN(8)
			mu.Unlock()
			time.Sleep(time.Duration(dice) * 300 * time.Microsecond)
			mu.Lock()
			defer mu.Unlock()
			running[job.Key] = false
			if dice == 1 {
				return Snooze(time.Millisecond, "unlucky")
			}
			seen[job.Key] = snapshot
			for _, hint := range hints(job) {
				done[job.Key+hint[:2]] = append(done[job.Key+hint[:2]], hint)
			}
			return nil
		}
		var queues []*Queue
		var served []*replica
		for i := range replicas {
			queues = append(queues, open(t, location))
			served = append(served, serve(t, queues[i], work))
		}
		var sending sync.WaitGroup
		for sender := range senders {
			sending.Go(func() {
				random := rand.New(rand.NewPCG(2, uint64(sender)))
				for i := range deliveries {
					id := fmt.Sprintf(":%d-%d", sender, i)
					var marks []Mark
					mu.Lock()
					for _, k := range random.Perm(keys)[:1+random.IntN(3)] {
						m := Mark{Key: fmt.Sprint("pr/", k), Installation: int64(k % 2), Priority: Priority(random.IntN(2))}
						m.Delay = time.Duration(random.IntN(2)) * time.Millisecond
						if changes[m.Key]++; random.IntN(4) > 0 {
							m.Hint = []byte(id)
							sent[m.Key+id[:2]] = append(sent[m.Key+id[:2]], id)
						}
						marks = append(marks, m)
					}
					mu.Unlock()
					for range 1 + random.IntN(2) {
						assert.NoError(t, queues[random.IntN(replicas)].Deliver(t.Context(), id, marks...))
					}
				}
			})
		}
		sending.Wait()
		drained(t, queues[0], 0, 1)
		for _, r := range served {
			r.stop()
		}
		assert.Equal(t, sent, done, "each hint once, in its sender's order")
		assert.Equal(t, changes, seen, "a run began after the last mark")
		assert.Zero(t, count(t, queues[0], "queue_hints"))
	})
}

func TestPollingFindsAnotherReplicasMarks(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		q.timing.poll = 10 * time.Millisecond
		s := direct(t, q)
		s.expectNothing(q)
		mark(t, New(q.db, nil), Mark{Key: "pr/1"})
		assert.Equal(t, "pr/1", s.next().Key)
	})
}

func TestLookingForWorkDoesNotWrite(t *testing.T) {
	q := open(t, dbtest.SQLite(t))
	mark(t, q, Mark{Key: "sweep/1", Delay: time.Hour})
	r := &runner{Queue: q}
	// A write would wait for this one, and fail.
	require.NoError(t, q.db.Write(t.Context(), func(database.Tx) error {
		wait, err := r.startDue(t.Context(), t.Context())
		assert.Equal(t, q.timing.poll, wait)
		return err
	}))
}

func TestJobOfADeadProcessResumesWhenItsLeaseEnds(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		dead, began := New(q.db, nil), time.Now()
		dead.timing.lease = 200 * time.Millisecond
		mark(t, dead, Mark{Key: "pr/1", Hint: []byte("a")})
		leases, err := dead.claim(t.Context(), []string{"pr/1"})
		require.NoError(t, err)
		require.NoError(t, dead.loadHints(t.Context(), leases[0]))
		mark(t, dead, Mark{Key: "pr/1"})

		c := direct(t, q).next()
		assert.GreaterOrEqual(t, time.Since(began), dead.timing.lease)
		assert.Equal(t, Job{Key: "pr/1", Hints: [][]byte{[]byte("a")}, Attempts: 1}, c.Job)

		require.NoError(t, dead.finish(t.Context(), leases[0], ending{outcome: succeeded}))
		assert.True(t, waiting(t, q, 0)[0].Running, "a stale lease ends nothing")
		assert.Equal(t, 1, count(t, q, "queue_hints"))
	})
}

func TestLeaseIsRenewedAndItsLossCancels(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		q.timing.lease = 1500 * time.Millisecond
		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1"})
		c := s.next()
		time.Sleep(q.timing.lease)
		require.NoError(t, c.ctx.Err())
		require.True(t, waiting(t, q, 0)[0].Running)

		exec(t, q, `UPDATE queue_jobs SET token = 'another replica'`)
		receive(t, c.ctx.Done())
		assert.ErrorIs(t, context.Cause(c.ctx), errLeaseLost)
	})
}

func TestShutdownGivesGraceThenReleases(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		q.timing.grace = time.Hour
		idle := direct(t, q)
		idle.expectNothing(q)
		require.ErrorContains(t, q.Run(t.Context(), nil), "already running")
		idle.stop()

		q.timing.grace, q.timing.lease = 500*time.Millisecond, time.Hour
		mark(t, q, Mark{Key: "quick"}, Mark{Key: "slow", Hint: []byte("a")})
		ctx, cancel := context.WithCancel(t.Context())
		var started sync.WaitGroup
		started.Add(2)
		go func() {
			started.Wait()
			cancel()
		}()
		require.NoError(t, q.Run(ctx, func(jobCtx context.Context, job Job) error {
			started.Done()
			if <-ctx.Done(); job.Key == "slow" {
				<-jobCtx.Done()
			}
			return jobCtx.Err()
		}))
		assert.Equal(t, "slow", parked(t, q).Key)
		assert.Equal(t, []string{"a"}, hints(direct(t, q).next().Job))
	})
}

func TestRecoversFromStoppedPostgres(t *testing.T) {
	location := dbtest.Postgres(t)
	parsed, err := url.Parse(location)
	require.NoError(t, err)
	password, _ := parsed.User.Password()
	q := open(t, location)
	q.timing.lease, q.timing.poll = 1500*time.Millisecond, 10*time.Millisecond
	s := direct(t, q)
	mark(t, q, Mark{Key: "pr/1", Hint: []byte("before")})
	c := s.next()

	restart := dbtest.StopPostgres(t)
	for range 20 {
		err := q.Deliver(t.Context(), "id", Mark{Key: "pr/2"})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), password)
	}
	require.Error(t, q.db.Ping(t.Context()))
	receive(t, c.ctx.Done())
	restart()

	assert.Equal(t, []string{"before"}, hints(s.next().Job))
	require.NoError(t, q.Deliver(t.Context(), "id", Mark{Key: "pr/2"}))
	assert.Equal(t, "pr/2", s.next().Key)
	assert.Len(t, s.logged(), 2, "the outage and the interrupted job")
	assert.NotContains(t, fmt.Sprint(s.logged()), password)
}

func TestRecoversFromFullSQLite(t *testing.T) {
	q := open(t, dbtest.SQLite(t))
	q.timing.lease = 1500 * time.Millisecond
	exec(t, q, `PRAGMA max_page_count = 150`)
	deliver := func(i int) error {
		return q.Deliver(t.Context(), fmt.Sprint(i), Mark{Key: fmt.Sprint("pr/", i), Hint: make([]byte, 8000)})
	}
	stored := 0
	for ; deliver(stored) == nil; stored++ {
		require.Less(t, stored, 1000)
	}
	require.ErrorContains(t, deliver(stored), "full")
	require.ErrorContains(t, q.db.Ping(t.Context()), "full")

	var worked sync.Map
	serve(t, q, func(_ context.Context, job Job) error {
		if len(job.Hints) != 1 {
			return errors.New("a hint was lost or doubled")
		}
		worked.Store(job.Key, true)
		return nil
	})
	exec(t, q, `PRAGMA max_page_count = 100000`)
	require.NoError(t, q.db.Ping(t.Context()))
	require.NoError(t, deliver(stored))
	drained(t, q, 0)
	for i := range stored + 1 {
		_, ok := worked.Load(fmt.Sprint("pr/", i))
		assert.True(t, ok, i)
	}
}
