package queue

import (
	"bytes"
	"context"
	"flag"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database"
	"relnote/internal/database/dbtest"
)

// patience is how long a test waits for something that must happen.
const patience = 20 * time.Second

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // these tests mostly wait, so the number of cores is no guide
	os.Exit(dbtest.Main(m))
}

func open(t testing.TB, location string) *Queue {
	t.Helper()
	db, err := database.Open(t.Context(), location)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return New(db, nil)
}

// each runs a test on both databases. Its queue never polls, so every wake-up
// that the test sees came from a signal or an exact timer.
func each(t *testing.T, test func(t *testing.T, q *Queue)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, location string) {
		t.Parallel()
		q := open(t, location)
		q.timing.poll = 24 * time.Hour
		test(t, q)
	})
}

// replica is a running queue.
type replica struct {
	stop func()
	mu   sync.Mutex
	log  bytes.Buffer
}

func (r *replica) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *replica) logged() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.FieldsFunc(r.log.String(), func(c rune) bool { return c == '\n' })
}

func serve(t testing.TB, q *Queue, work func(context.Context, Job) error) *replica {
	r := &replica{}
	ctx, cancel := context.WithCancel(zerolog.New(r).WithContext(context.Background()))
	var done sync.WaitGroup
	done.Go(func() { assert.NoError(t, q.Run(ctx, work)) })
	r.stop = func() {
		cancel()
		done.Wait()
	}
	t.Cleanup(r.stop)
	return r
}

// call is a running job that ends when the test says so.
type call struct {
	Job
	ctx context.Context
	end chan error
}

// script hands each job to the test.
type script struct {
	*replica
	t     *testing.T
	calls chan call
}

func direct(t *testing.T, q *Queue) script {
	s := script{t: t, calls: make(chan call, 1000)}
	s.replica = serve(t, q, func(ctx context.Context, job Job) error {
		c := call{job, ctx, make(chan error, 1)}
		s.calls <- c
		select {
		case err := <-c.end:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-t.Context().Done():
			return nil
		}
	})
	return s
}

func (s script) next() call {
	s.t.Helper()
	return receive(s.t, s.calls)
}

// expectNothing shows that nothing else is claimable, by running a new job first.
func (s script) expectNothing(q *Queue) {
	s.t.Helper()
	mark(s.t, q, Mark{Key: "sentinel", Installation: -1})
	c := s.next()
	require.Equal(s.t, "sentinel", c.Key)
	c.end <- nil
	drained(s.t, q, -1)
	require.Empty(s.t, s.calls)
}

func receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
	}
	return value
}

func mark(t testing.TB, q *Queue, marks ...Mark) {
	t.Helper()
	require.NoError(t, q.Mark(t.Context(), marks...))
}

func exec(t testing.TB, q *Queue, statement string, args ...any) {
	t.Helper()
	require.NoError(t, q.db.Write(t.Context(), func(tx database.Tx) error {
		_, err := tx.Exec(statement, args...)
		return err
	}))
}

func count(t testing.TB, q *Queue, table string) int {
	t.Helper()
	n, err := selectOne(t.Context(), q.db, oneColumn[int], "SELECT count(*) FROM "+table)
	require.NoError(t, err)
	return n
}

func eventually(t testing.TB, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "the condition never held")
	}
}

func waiting(t testing.TB, q *Queue, installations ...int64) []Waiting {
	t.Helper()
	all, err := q.Waiting(t.Context(), installations)
	require.NoError(t, err)
	return all
}

func drained(t testing.TB, q *Queue, installations ...int64) {
	t.Helper()
	eventually(t, func() bool { return len(waiting(t, q, installations...)) == 0 })
}

// parked waits until the one job of installation 0 is no longer running.
func parked(t testing.TB, q *Queue) (w Waiting) {
	t.Helper()
	eventually(t, func() bool {
		all := waiting(t, q, 0)
		require.Len(t, all, 1)
		w = all[0]
		return !w.Running
	})
	return w
}

func hints(job Job) (texts []string) {
	for _, hint := range job.Hints {
		texts = append(texts, string(hint))
	}
	return texts
}
