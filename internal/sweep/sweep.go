// Package sweep finds what no webhook told of: installations, repositories, and deliveries that failed.
package sweep

import (
	"context"
	"slices"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/work"
)

// App does a job of kind job.App: it sweeps each installation, forgets those that are gone, and plans the next sweep.
func App(ctx context.Context, env *work.Env, _ queue.Job) error {
	if _, err := env.App.Login(ctx); err != nil {
		return err
	}
	// Read first, so that an installation that comes in between does not look gone.
	known, err := env.Store.Repositories(ctx)
	if err != nil {
		return err
	}
	installations, err := env.App.Installations(ctx)
	if err != nil {
		return err
	}
	marks := job.SweepApp(env.SweepInterval)
	for id, suspended := range installations {
		if !suspended {
			marks = append(marks, job.SweepInstallation(id))
		}
	}
	for _, repository := range known {
		if _, exists := installations[repository.Installation]; !exists {
			marks, installations[repository.Installation] = append(marks, job.RemoveInstallation(repository.Installation)), false
		}
	}
	if err := env.Store.DropStrays(ctx); err != nil {
		return err
	}
	return env.Queue.Mark(ctx, marks...)
}

// Installation does a job of kind job.Installation: it sweeps each repository, and forgets those that have left.
func Installation(ctx context.Context, env *work.Env, j queue.Job) error {
	known, err := env.Store.RepositoriesOf(ctx, j.Installation)
	if err != nil {
		return err
	}
	client, err := env.Client(j.Installation)
	if err != nil {
		return err
	}
	installed, err := client.Installed(ctx)
	if err != nil {
		return err
	}
	for _, repository := range known {
		if !slices.ContainsFunc(installed, func(a gh.Address) bool { return a.ID == repository.ID }) {
			if err := env.DropRepository(ctx, repository.ID); err != nil {
				return err
			}
		}
	}
	marks := make([]queue.Mark, len(installed))
	for i, address := range installed {
		marks[i] = job.DraftsHint{Origin: job.Origin{Repo: address, Installation: j.Installation}, Sweep: true}.Mark(0)
	}
	return env.Queue.Mark(ctx, marks...)
}

// Remove does a job of kind job.Removal.
func Remove(ctx context.Context, env *work.Env, j queue.Job) error {
	installation := job.ParseKey(j.Key).ID
	env.App.Forget(installation)
	if err := env.Queue.DropInstallation(ctx, installation); err != nil {
		return err
	}
	repositories, err := env.Store.RepositoriesOf(ctx, installation)
	if err != nil {
		return err
	}
	for _, repository := range repositories {
		if err := env.Store.DropRepository(ctx, repository.ID); err != nil {
			return err
		}
	}
	return nil
}
