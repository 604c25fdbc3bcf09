package queue

import (
	"context"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// backlog is the unfinished work whose time has come, on all replicas.
type backlog struct {
	jobs      int64
	oldestAge int64 // in milliseconds
}

func (q *Queue) backlog(ctx context.Context) (backlog, error) {
	return selectOne(ctx, q.db, func(b *backlog) []any { return []any{&b.jobs, &b.oldestAge} },
		`SELECT count(*), coalesce($1 - min(since), 0) FROM queue_jobs WHERE since <= $1`, q.now())
}

// metrics is a Prometheus collector that reads the backlog at each scrape.
type metrics struct {
	backlog       func(context.Context) (backlog, error)
	depth, oldest *prometheus.Desc
	jobs          *prometheus.CounterVec
	durations     *prometheus.HistogramVec
}

func newMetrics(read func(context.Context) (backlog, error)) *metrics {
	return &metrics{
		backlog: read,
		depth:   prometheus.NewDesc("relnote_queue_depth", "Jobs that are due, running or waiting to be retried, on all replicas.", nil, nil),
		oldest:  prometheus.NewDesc("relnote_queue_oldest_seconds", "Time since the oldest unfinished job fell due.", nil, nil),
		jobs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "relnote_jobs_total",
			Help: "Runs of jobs, by outcome: success, failure, snoozed, paused, refused or interrupted.",
		}, []string{"kind", "outcome"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "relnote_job_duration_seconds",
			Help:    "Time that one run of a job took.",
			Buckets: prometheus.ExponentialBuckets(0.01, 3, 11),
		}, []string{"kind"}),
	}
}

func (m *metrics) observe(key string, o outcome, took time.Duration) {
	kind, _, _ := strings.Cut(key, "/")
	kind = storable(kind)
	m.jobs.WithLabelValues(kind, string(o)).Inc()
	m.durations.WithLabelValues(kind).Observe(took.Seconds())
}

func (m *metrics) Describe(out chan<- *prometheus.Desc) {
	out <- m.depth
	out <- m.oldest
	m.jobs.Describe(out)
	m.durations.Describe(out)
}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	m.jobs.Collect(out)
	m.durations.Collect(out)
	// With the database down the gauges are absent, and the scrape still succeeds.
	if b, err := m.backlog(context.Background()); err == nil {
		out <- prometheus.MustNewConstMetric(m.depth, prometheus.GaugeValue, float64(b.jobs))
		out <- prometheus.MustNewConstMetric(m.oldest, prometheus.GaugeValue, milliseconds(b.oldestAge).Seconds())
	}
}
