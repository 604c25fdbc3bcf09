// Package queue is a durable work queue in one leased table, shared by replicas.
//
// A mark says that a key needs work. Marks on one key coalesce into one job,
// a key never runs twice at once, and a mark that arrives while its key runs
// makes it run again. Work is done at least once: a job whose process dies is
// run again when its lease ends, with the same hints, so it must be idempotent.
//
// On PostgreSQL, every write that changes several jobs takes them in the order
// of their keys, and a key's hints change only under its job's row lock. So
// writes cannot deadlock, and hints are numbered in the order of their commits.
package queue

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"relnote/internal/database"
)

// Priority says which work goes first.
type Priority int

// The priorities, most urgent first.
const (
	Live       Priority = iota // someone is waiting for it
	Background                 // sweeps and catching up
)

// Job is one run of a key.
type Job struct {
	Key          string
	Installation int64
	Priority     Priority
	// Hints are those of the key's marks, oldest first. They are dropped only
	// when the run succeeds. A long backlog is split over several runs.
	Hints [][]byte
	// Attempts counts the runs in a row that failed, were refused, snoozed or
	// were interrupted.
	Attempts int
}

// Queue is one replica's handle on the queue. It is safe for concurrent use.
type Queue struct {
	db      *database.DB
	timing  timing
	metrics *metrics
	runner  atomic.Pointer[runner] // nil unless Run is running
}

// timing holds the intervals that tests shorten.
type timing struct {
	poll    time.Duration // how soon another replica's marks are noticed
	lease   time.Duration // how long a dead process keeps its jobs
	timeout time.Duration // the longest run
	grace   time.Duration // how long jobs may go on after shutdown begins
}

// readTimeout bounds the queue's reads, as the database bounds its writes.
const readTimeout = 5 * time.Second

// New returns the queue in db and registers its metrics, unless reg is nil.
func New(db *database.DB, reg prometheus.Registerer) *Queue {
	q := &Queue{db: db, timing: timing{
		poll:    250 * time.Millisecond,
		lease:   6 * time.Second,
		timeout: 10 * time.Minute,
		grace:   3 * time.Second,
	}}
	q.metrics = newMetrics(q.backlog)
	if reg != nil {
		reg.MustRegister(q.metrics)
	}
	return q
}

// now is the database's time in milliseconds, as the tables hold it.
func (q *Queue) now() int64 { return q.db.Now().UnixMilli() }

// after is the first whole millisecond at which d has surely passed.
func after(now int64, d time.Duration) int64 {
	if d <= 0 {
		return now
	}
	return now + (d + time.Millisecond - 1).Milliseconds() + 1
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

// selectAll reads every row of a query into the fields that columns names.
func selectAll[T any](ctx context.Context, db *database.DB, columns func(*T) []any, query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	rows, err := db.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// selectOne is selectAll for a query that always gives one row.
func selectOne[T any](ctx context.Context, db *database.DB, columns func(*T) []any, query string, args ...any) (row T, err error) {
	all, err := selectAll(ctx, db, columns, query, args...)
	if err != nil {
		return row, err
	}
	return all[0], nil
}

func oneColumn[T any](value *T) []any { return []any{value} }

type nullableTime = sql.Null[int64]
