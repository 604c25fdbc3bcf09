package queue

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"
)

const (
	// outagePause is the wait after the database failed to give out work.
	outagePause = 500 * time.Millisecond
	// releaseTime is how long jobs that shutdown cancelled get to return.
	releaseTime = 2 * time.Second
)

var (
	errShutdown  = errors.New("the queue is shutting down")
	errLeaseLost = errors.New("the job's lease was lost")
)

// runner is the state of one call of Run.
type runner struct {
	*Queue
	work    func(context.Context, Job) error
	wakeUp  chan struct{}
	outages zerolog.Logger // writes one line a minute at most
	jobs    sync.WaitGroup

	mu      sync.Mutex
	running map[string]*run
	load    load
	paused  []int64 // installations, as last read
}

// Run calls work for each job that is due, each on its own goroutine, until
// ctx ends. It outlasts any failure of the database.
//
// A job's context carries ctx's values, and its logger with the job's key. It
// is cancelled after ten minutes, when the lease is lost, and three seconds
// after ctx ends. A job that ignores that keeps its lease until it runs out.
// An error or panic is logged and the job is retried, unless the error is from
// Snooze, Pause or Refused.
func (q *Queue) Run(ctx context.Context, work func(context.Context, Job) error) error {
	r := &runner{
		Queue:   q,
		work:    work,
		wakeUp:  make(chan struct{}, 1),
		outages: zerolog.Ctx(ctx).Sample(&zerolog.BurstSampler{Burst: 1, Period: time.Minute}),
		running: map[string]*run{},
	}
	if !q.runner.CompareAndSwap(nil, r) {
		return errors.New("the queue is already running")
	}
	defer q.runner.Store(nil)

	jobCtx, stopJobs := context.WithCancelCause(context.WithoutCancel(ctx))
	var upkeep sync.WaitGroup
	upkeep.Go(func() { every(jobCtx, q.timing.lease/4, r.renewLeases) })
	upkeep.Go(func() { every(ctx, pruneInterval, r.forgetOld) })
	r.dispatch(ctx, jobCtx)

	idle := make(chan struct{})
	go func() {
		r.jobs.Wait()
		close(idle)
	}()
	waitFor(idle, q.timing.grace)
	stopJobs(errShutdown)
	waitFor(idle, releaseTime)
	upkeep.Wait()
	return nil
}

func (r *runner) dispatch(ctx, jobCtx context.Context) {
	for ctx.Err() == nil {
		wakeUp := r.wakeUp
		wait, err := r.startDue(ctx, jobCtx)
		if err != nil {
			r.reportOutage(ctx, err, "cannot take work from the database")
			wait, wakeUp = outagePause, nil
		}
		select {
		case <-wakeUp:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// startDue starts what it can and returns how long to wait before looking again.
func (r *runner) startDue(ctx, jobCtx context.Context) (time.Duration, error) {
	now := r.now()
	paused, err := r.readPauses(ctx, now)
	if err != nil {
		return 0, err
	}
	running := r.currentLoad()
	due, err := r.due(ctx, now, running, paused)
	if err != nil {
		return 0, err
	}
	var keys []string
	for _, c := range running.choose(r.withoutRunning(due)) {
		keys = append(keys, c.key)
	}
	if len(keys) > 0 {
		asked := time.Now()
		// Not ctx: a claim given up halfway would strand its jobs for a whole lease.
		leases, err := r.claim(jobCtx, keys)
		for _, l := range leases {
			r.start(jobCtx, l, asked)
		}
		if err != nil || len(leases) < len(keys) {
			return 0, err // another replica was quicker, and places are still free
		}
	}
	next, err := selectOne(ctx, r.db, oneColumn[nullableTime], nextChangeSQL, now)
	if err != nil || !next.Valid {
		return r.timing.poll, err
	}
	return min(r.timing.poll, time.UnixMilli(next.V).Sub(r.db.Now())), nil
}

func (r *runner) readPauses(ctx context.Context, now int64) ([]int64, error) {
	paused, err := selectAll(ctx, r.db, oneColumn[int64], `SELECT installation FROM queue_pauses WHERE ends_at > $1`, now)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.paused = paused
	return paused, err
}

func (r *runner) currentLoad() load {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.load
	current.lanes = maps.Clone(current.lanes)
	return current
}

// withoutRunning leaves out jobs whose lease ran out but which still run here.
func (r *runner) withoutRunning(due []candidate) []candidate {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(due, func(c candidate) bool { return r.running[c.key] != nil })
}

// notice wakes the dispatcher for committed marks, unless they have to wait
// for the next poll or for a job or a pause to end, any of which will find them.
func (r *runner) notice(marks []Mark) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range marks {
		if m.Delay < r.timing.poll && r.running[m.Key] == nil && r.load.admits(lane{m.Installation, m.Priority}) && !slices.Contains(r.paused, m.Installation) {
			r.wake()
			return
		}
	}
}

func (r *runner) wake() {
	select {
	case r.wakeUp <- struct{}{}:
	default:
	}
}

func (r *runner) reportOutage(ctx context.Context, err error, message string) {
	if err != nil && ctx.Err() == nil {
		r.outages.Error().Err(err).Msg(message)
	}
}

// every calls fn now and at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, fn func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		fn(ctx)
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func waitFor(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
