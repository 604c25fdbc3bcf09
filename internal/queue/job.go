package queue

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"
)

// run is a job in progress on this replica.
type run struct {
	token  string
	expiry *time.Timer // cancels the job unless its lease is renewed
}

// start runs a job whose lease was requested at the time asked.
func (r *runner) start(ctx context.Context, l *lease, asked time.Time) {
	ctx = zerolog.Ctx(ctx).With().Str("key", l.job.Key).Logger().WithContext(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	current := &run{token: l.token, expiry: time.AfterFunc(r.leaseLeft(asked), func() { cancel(errLeaseLost) })}
	where := lane{l.job.Installation, l.job.Priority}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.running[l.job.Key] = current
	r.load.add(where, 1)
	r.jobs.Go(func() {
		r.execute(ctx, l)
		cancel(nil)

		r.mu.Lock()
		defer r.mu.Unlock()
		current.expiry.Stop()
		delete(r.running, l.job.Key)
		r.load.add(where, -1)
		r.wake()
	})
}

// leaseLeft keeps a margin, so that a job stops before another replica may start it.
func (r *runner) leaseLeft(asked time.Time) time.Duration {
	return r.timing.lease - r.timing.lease/12 - time.Since(asked)
}

func (r *runner) execute(ctx context.Context, l *lease) {
	began := time.Now()
	err := r.call(ctx, l)
	e := endingOf(err, ctx.Err() != nil)
	r.metrics.observe(l.job.Key, e.outcome, time.Since(began))
	logEnding(ctx, l.job, e)
	// If this fails the lease runs out, and the job runs again.
	ctx = context.WithoutCancel(ctx)
	r.reportOutage(ctx, r.finish(ctx, l, e), "cannot record the end of a job")
}

// panicError keeps the stack for the log, and out of the error that is shown.
type panicError struct {
	value string
	stack []byte
}

func (p *panicError) Error() string { return "panic: " + p.value }

func (r *runner) call(ctx context.Context, l *lease) (err error) {
	ctx, cancel := context.WithTimeout(ctx, r.timing.timeout)
	defer cancel()
	defer func() {
		if p := recover(); p != nil {
			err = &panicError{value: fmt.Sprint(p), stack: debug.Stack()}
		}
	}()
	if err := r.loadHints(ctx, l); err != nil {
		return fmt.Errorf("read the job's hints: %w", err)
	}
	return r.work(ctx, l.job)
}

func logEnding(ctx context.Context, job Job, e ending) {
	var event *zerolog.Event
	switch log := zerolog.Ctx(ctx); e.outcome {
	case succeeded:
		return
	case snoozed:
		event = log.Debug()
	case failed:
		event = log.Error()
	default:
		event = log.Warn().AnErr("cause", context.Cause(ctx))
	}
	if p, ok := errors.AsType[*panicError](e.why); ok {
		event = event.Bytes("stack", p.stack)
	}
	event.Err(e.why).Str("outcome", string(e.outcome)).Int("attempt", job.Attempts+1).Msg("job did not finish")
}

// renewLeases extends every lease, and cancels jobs that have lost theirs.
func (r *runner) renewLeases(ctx context.Context) {
	tokens := map[string]string{}
	r.mu.Lock()
	for key, current := range r.running {
		tokens[key] = current.token
	}
	r.mu.Unlock()
	if len(tokens) == 0 {
		return
	}

	asked := time.Now()
	kept, err := r.renew(ctx, tokens)
	if err != nil {
		r.reportOutage(ctx, err, "cannot renew the leases of running jobs")
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, current := range r.running {
		switch {
		case current.token != tokens[key]: // started since
		case kept[key]:
			current.expiry.Reset(r.leaseLeft(asked))
		default:
			current.expiry.Reset(0)
		}
	}
}
