package queue

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDropTakesOnlyWhatItNames(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		for _, key := range []string{"é_/1/a", "é_/12/a", "éx/1/a", "É_/1/a"} {
			mark(t, q, Mark{Key: key, Installation: 1, Hint: []byte(key)})
		}
		mark(t, q, many("pr", 2, Live, deleteBatch+1)...)
		exec(t, q, pauseSQL, 2, after(q.now(), time.Hour))
		require.NoError(t, q.DropPrefix(t.Context(), "é_/1/"))
		require.NoError(t, q.DropInstallation(t.Context(), 2))
		var keys []string
		for _, w := range waiting(t, q, 1, 2, 1) {
			keys = append(keys, w.Key)
		}
		assert.ElementsMatch(t, []string{"é_/12/a", "éx/1/a", "É_/1/a"}, keys)
		assert.Equal(t, 3, count(t, q, "queue_hints"))
		assert.Zero(t, count(t, q, "queue_pauses"))
		assert.Empty(t, waiting(t, q), "no installations means none, not all")
	})
}

func TestDroppedRunIsNeitherDoubledNorRetried(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1", Hint: []byte("old")})
		c := s.next()
		require.NoError(t, q.DropInstallation(t.Context(), 0))
		mark(t, q, Mark{Key: "pr/1", Hint: []byte("new")})
		leases, err := q.claim(t.Context(), []string{"pr/1"})
		require.NoError(t, err)
		assert.Empty(t, leases)
		c.end <- nil

		c = s.next()
		assert.Equal(t, []string{"new"}, hints(c.Job))
		require.NoError(t, q.DropPrefix(t.Context(), "pr/"))
		c.end <- Refused(errors.New("uninstalled"))
		eventually(t, func() bool { return count(t, q, "queue_jobs") == 0 })
	})
}

func TestDroppedJobOfADeadProcessDoesNotResume(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		dead := New(q.db, nil)
		dead.timing.lease = time.Millisecond
		mark(t, dead, Mark{Key: "pr/1"})
		_, err := dead.claim(t.Context(), []string{"pr/1"})
		require.NoError(t, err)
		require.NoError(t, q.DropInstallation(t.Context(), 0))
		s := direct(t, q)
		eventually(t, func() bool { return count(t, q, "queue_jobs") == 0 })
		assert.Empty(t, s.calls)
	})
}
