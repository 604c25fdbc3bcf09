package server

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"

	"relnote/internal/drafts"
	"relnote/internal/job"
	"relnote/internal/publish"
	"relnote/internal/pulls"
	"relnote/internal/queue"
	"relnote/internal/sweep"
	"relnote/internal/work"
)

var workers = map[job.Kind]func(context.Context, *work.Env, queue.Job) error{
	job.Pull:         pulls.Judge,
	job.Rerun:        pulls.Rerun,
	job.OpenPulls:    pulls.Sweep,
	job.Drafts:       drafts.Sync,
	job.Release:      publish.Release,
	job.Changelog:    publish.Changelog,
	job.App:          sweep.App,
	job.Installation: sweep.Installation,
	job.Removal:      sweep.Remove,
	job.Deliveries:   sweep.Deliveries,
}

// restAfter is how long after the last job its memory goes back to the system. Go would
// keep it for minutes, and a large draft takes several times what the server needs at rest.
const restAfter = time.Second

// dispatch gives each job to the worker of its kind.
func dispatch(env *work.Env) func(context.Context, queue.Job) error {
	rest := time.AfterFunc(restAfter, debug.FreeOSMemory)
	return func(ctx context.Context, j queue.Job) error {
		rest.Stop()
		defer rest.Reset(restAfter)
		key := job.ParseKey(j.Key)
		worker, ok := workers[key.Kind]
		if !ok { // a newer replica's
			return fmt.Errorf("this version of relnote knows no job of the kind %q", key.Kind)
		}
		describe(ctx, j, key)
		return env.Outcome(ctx, j, worker(ctx, env, j))
	}
}

// describe adds what the job is about to its logger, which the queue reports failures with too.
func describe(ctx context.Context, j queue.Job, key job.Key) {
	var origin job.Origin
	if len(j.Hints) == 0 || json.Unmarshal(j.Hints[len(j.Hints)-1], &origin) != nil {
		return
	}
	zerolog.Ctx(ctx).UpdateContext(func(c zerolog.Context) zerolog.Context {
		c = c.Int64(job.LogInstallation, j.Installation).Str(job.LogRepository, origin.Repo.FullName())
		if origin.Delivery != "" {
			c = c.Str(job.LogDelivery, origin.Delivery)
		}
		if key.Kind == job.Pull {
			c = c.Int(job.LogPull, key.Number())
		}
		return c
	})
}
