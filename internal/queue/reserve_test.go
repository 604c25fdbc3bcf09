package queue

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReserveAllowsABurstThenPaces(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		expect := func(n int, maxWait, wantWait time.Duration, wantOK bool) {
			t.Helper()
			wait, ok, err := q.Reserve(t.Context(), "writes/1", n, 5, time.Hour, maxWait)
			require.NoError(t, err)
			assert.Equal(t, wantOK, ok)
			assert.Equal(t, wantWait, wait.Round(time.Minute))
		}
		pass := func(d time.Duration) {
			exec(t, q, `UPDATE queue_slots SET ends_at = ends_at - $1`, d.Milliseconds())
			exec(t, q, `UPDATE queue_buckets SET ends_at = ends_at - $1`, d.Milliseconds())
		}
		expect(2, 0, 0, true)
		pass(20 * time.Minute)
		expect(3, 0, 0, true)
		expect(1, time.Minute, 40*time.Minute, false)
		expect(3, time.Minute, time.Hour, false)
		expect(2, time.Hour, 40*time.Minute, true)
		expect(3, 2*time.Hour, time.Hour, true)
		require.NoError(t, q.prune(t.Context()))
		expect(1, 0, 100*time.Minute, false)
		pass(121 * time.Minute)
		expect(5, 0, 0, true)
		assert.Equal(t, 5, count(t, q, "queue_slots"))
		pass(61 * time.Minute)
		require.NoError(t, q.prune(t.Context()))
		assert.Zero(t, count(t, q, "queue_slots"))
		expect(5, 0, 0, true)

		_, _, err := q.Reserve(t.Context(), "writes/1", 6, 5, time.Hour, time.Hour)
		assert.ErrorContains(t, err, "6 cannot fit a limit of 5")
	})
}

func TestReserveCountsBucketsAndWindowsApartUnderRaces(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		for _, pace := range []struct {
			bucket string
			window time.Duration
		}{{"writes/1", time.Minute}, {"writes/1", time.Hour}, {"writes/2", time.Hour}} {
			var granted atomic.Int32
			var callers sync.WaitGroup
			for range 30 {
				callers.Go(func() {
					_, ok, err := q.Reserve(t.Context(), pace.bucket, 1, 20, pace.window, 0)
					if assert.NoError(t, err) && ok {
						granted.Add(1)
					}
				})
			}
			callers.Wait()
			assert.EqualValues(t, 20, granted.Load())
		}
	})
}
