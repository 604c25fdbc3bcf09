package queue

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMarksCoalesce(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		mark(t, q, Mark{Key: "pr/1", Installation: 7, Priority: Background, Delay: time.Hour, Hint: []byte("123")})
		mark(t, q, Mark{Key: "pr/1", Installation: 7, Hint: []byte("\x00\xff")}, Mark{Key: "pr/1", Installation: 7, Hint: []byte{}})
		mark(t, q, Mark{Key: "pr/1", Installation: 1 << 40, Priority: Background, Delay: time.Hour})
		s := direct(t, q)
		c := s.next()
		assert.Equal(t, []string{"123", "\x00\xff", ""}, hints(c.Job))
		assert.Equal(t, Live, c.Priority)
		assert.EqualValues(t, 1<<40, c.Installation, "a transferred repository's work follows it")
		c.end <- nil
		drained(t, q, 1<<40)
		assert.Zero(t, count(t, q, "queue_hints"))
	})
}

func TestDelayedMarkRunsWhenDue(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s, began := direct(t, q), time.Now()
		mark(t, q, Mark{Key: "draft/1", Delay: 100 * time.Millisecond})
		s.next()
		assert.GreaterOrEqual(t, time.Since(began), 100*time.Millisecond)
	})
}

func TestMarkWhileRunningRunsAgainWithItsOwnHint(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1", Hint: []byte("first")})
		first := s.next()
		mark(t, q, Mark{Key: "pr/1", Priority: Background, Hint: []byte("second")})
		s.expectNothing(q)
		first.end <- nil
		assert.Equal(t, Job{Key: "pr/1", Priority: Background, Hints: [][]byte{[]byte("second")}}, s.next().Job)
	})
}

func TestJobMayScheduleItself(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s := direct(t, q)
		mark(t, q, Mark{Key: "sweep/1"})
		c := s.next()
		mark(t, q, Mark{Key: "sweep/1", Delay: 15 * time.Minute}, Mark{Key: "sweep/1", Delay: time.Hour})
		c.end <- nil
		assert.WithinDuration(t, time.Now().Add(15*time.Minute), parked(t, q).RunAt, time.Minute)
		s.expectNothing(q)
	})
}

func TestDeliveriesAreRememberedForFourDays(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		deliver := func(id string) {
			require.NoError(t, q.Deliver(t.Context(), id, Mark{Key: "pr/1", Hint: []byte(id)}))
		}
		delivered := func(id string) bool {
			seen, err := q.Delivered(t.Context(), id)
			require.NoError(t, err)
			return seen
		}
		for _, id := range []string{"a", "a", "b", "", "", "c"} {
			deliver(id)
		}
		exec(t, q, `UPDATE queue_deliveries SET seen_at = seen_at - $1`, (95 * time.Hour).Milliseconds())
		exec(t, q, `UPDATE queue_deliveries SET seen_at = seen_at - $1 WHERE id <> 'a'`, (2 * time.Hour).Milliseconds())
		assert.True(t, delivered("a"))
		assert.False(t, delivered("b"))
		assert.False(t, delivered("never"))
		deliver("a")
		deliver("b")
		require.NoError(t, q.prune(t.Context()))
		assert.Equal(t, 2, count(t, q, "queue_deliveries"))
		assert.Equal(t, []string{"a", "b", "", "", "c", "b"}, hints(direct(t, q).next().Job))
	})
}

func TestBadMarkStoresNothing(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		require.ErrorContains(t, q.Deliver(t.Context(), "a", Mark{Key: "pr/1"}, Mark{}), "no key")
		require.ErrorContains(t, q.Mark(t.Context(), Mark{Key: "pr/1", Priority: 9}), "unknown priority 9")
		assert.Zero(t, count(t, q, "queue_jobs")+count(t, q, "queue_deliveries"))
	})
}

func TestBacklogOfHintsIsSplitOverRuns(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		var want [][]byte
		for i := range maxHints + 5 {
			want = append(want, []byte(strconv.Itoa(i)))
		}
		for i := range 5 {
			want = append(want, bytes.Repeat([]byte{byte(i)}, 1<<20))
		}
		for chunk := range slices.Chunk(want, 100) {
			var marks []Mark
			for _, hint := range chunk {
				marks = append(marks, Mark{Key: "draft/1", Hint: hint})
			}
			mark(t, q, marks...)
		}
		var sizes []int
		var got [][]byte
		r := serve(t, q, func(_ context.Context, job Job) error {
			sizes, got = append(sizes, len(job.Hints)), append(got, job.Hints...)
			return nil
		})
		drained(t, q, 0)
		r.stop()
		assert.Equal(t, []int{maxHints, 9, 1}, sizes)
		assert.True(t, slices.EqualFunc(want, got, bytes.Equal))
	})
}
