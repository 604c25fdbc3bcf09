// Package publish puts a finished draft into its GitHub Release and into the changelog. Both are safe to repeat.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/work"
)

// start returns the job's latest hint, and a client under the repository's current name.
func start(ctx context.Context, env *work.Env, j queue.Job) (job.PublishHint, *gh.Repo, error) {
	hints, err := job.Hints[job.PublishHint](j)
	if err != nil || len(hints) == 0 {
		return job.PublishHint{}, nil, err
	}
	hint := hints[len(hints)-1]
	project, err := env.Project(ctx, hint.Origin)
	if err != nil {
		return hint, nil, err
	}
	repo, err := env.Repo(project.Origin())
	return hint, repo, err
}

// Release does a job of kind job.Release.
func Release(ctx context.Context, env *work.Env, j queue.Job) error {
	hint, repo, err := start(ctx, env, j)
	if repo == nil {
		return err
	}
	err = repo.FillRelease(ctx, int64(job.ParseKey(j.Key).Number()), hint.Markdown)
	_, inWriting := errors.AsType[*gh.ReleaseError](err)
	switch {
	case inWriting && (gh.IsNotFound(err) || gh.IsRefusal(err)):
		return queue.Refused(fmt.Errorf("GitHub refuses to let relnote edit the Release. Where its commit's workflow files differ from the "+
			"default branch's, that takes the Workflows permission; grant it, or paste the draft in by hand: %w", err))
	case gh.IsNotFound(err) && j.Attempts >= 3: // deleted since
		return nil
	}
	return err
}

// Changelog does a job of kind job.Changelog.
func Changelog(ctx context.Context, env *work.Env, j queue.Job) error {
	hint, repo, err := start(ctx, env, j)
	if repo == nil {
		return err
	}
	name := job.ParseKey(j.Key).Subject
	branch := "relnote/changelog-" + name
	proposal, err := repo.Proposal(ctx, branch)
	if err != nil || proposal.Opened {
		return err
	}
	base, head := proposal.DefaultBranch(), cmp.Or(proposal.Head, proposal.DefaultBranch().Commit)
	files, err := repo.Files(ctx, []string{base.Commit + ":" + hint.Path, head + ":" + hint.Path})
	if err != nil {
		return err
	}
	if _, lacksIt := draft.AddToChangelog(files[0], name, hint.Markdown); !lacksIt {
		return nil
	}
	if proposal.Head == "" {
		if err := repo.CreateBranch(ctx, branch, head); err != nil {
			return err
		}
	}
	title := "Add " + name + " to the changelog"
	if changelog, added := draft.AddToChangelog(files[1], name, hint.Markdown); added {
		commit := gh.Commit{Branch: branch, Parent: head, Message: title, Write: []gh.FileContent{{Path: hint.Path, Content: changelog}}}
		if _, err := repo.Commit(ctx, commit); err != nil {
			return err
		}
	}
	body := "This adds the release notes of " + name + " as they stood in the draft when it was tagged. Edit them here if you like, then merge.\n\n" +
		"```release-note\nNONE\n```\n"
	if err := repo.OpenPull(ctx, branch, base.Name, title, body); err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Str("release", name).Msg("Opened the changelog pull request")
	return nil
}
