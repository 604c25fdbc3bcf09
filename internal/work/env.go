// Package work is what all workers share: their surroundings, what they know of a
// repository, the pace of their writes, and what each kind of failure means for a job.
package work

import (
	"context"
	"time"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
)

// Env is a worker's surroundings.
type Env struct {
	App   *gh.App
	Queue *queue.Queue
	Store *store.Store

	PublicURL                 string
	DraftDelay, SweepInterval time.Duration
	// WritesPerMinute is per installation; 0 turns pacing off.
	WritesPerMinute int
}

// Client returns a client for an installation.
func (e *Env) Client(installation int64) (*gh.Client, error) {
	return e.App.Installation(installation, Pacer{e, installation})
}

// Repo returns a client for the repository that a hint is about.
func (e *Env) Repo(o job.Origin) (*gh.Repo, error) {
	client, err := e.Client(o.Installation)
	if err != nil {
		return nil, err
	}
	return client.Repo(o.Repo), nil
}

// DropRepository forgets a repository's data and work.
func (e *Env) DropRepository(ctx context.Context, id int64) error {
	if err := e.Store.DropRepository(ctx, id); err != nil {
		return err
	}
	for _, kind := range job.InRepository {
		if err := e.Queue.DropPrefix(ctx, job.Key{Kind: kind, ID: id}.String()); err != nil {
			return err
		}
	}
	return nil
}
