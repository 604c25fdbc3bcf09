package queue

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMetrics(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		registry := prometheus.NewPedanticRegistry()
		q = New(q.db, registry)
		scrape := func() string {
			return assert.HTTPBody(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP, http.MethodGet, "/metrics", nil)
		}
		assert.Contains(t, scrape(), "relnote_queue_oldest_seconds 0\n")

		s := direct(t, q)
		mark(t, q, Mark{Key: "pr/1/2"}, Mark{Key: "sweep/1", Installation: 1, Delay: time.Hour})
		s.next().end <- Refused(errors.New("no"))
		parked(t, q)
		s.expectNothing(q)
		s.stop()
		exec(t, q, `UPDATE queue_jobs SET since = since - 1000000`)
		text := scrape()
		assert.Contains(t, text, "relnote_queue_depth 1\n", "work that is merely scheduled does not count")
		assert.Regexp(t, `relnote_queue_oldest_seconds 10\d\d\b`, text)
		assert.Contains(t, text, `relnote_jobs_total{kind="pr",outcome="refused"} 1`)
		assert.Contains(t, text, `relnote_job_duration_seconds_count{kind="sentinel"} 1`)

		require.NoError(t, q.db.Close())
		assert.Contains(t, scrape(), "relnote_jobs_total")
		assert.NotContains(t, scrape(), "relnote_queue_depth")
	})
}
