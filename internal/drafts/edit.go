package drafts

import (
	"context"
	"errors"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/store"
	"relnote/internal/work"
)

var (
	// ErrNoRelease means that a release has no draft and is not upcoming.
	ErrNoRelease = errors.New("there is no such release")
	// ErrUnsettled means that the drafts are about to move, or wait for a valid configuration.
	ErrUnsettled = errors.New("the drafts cannot be edited until the configuration is valid and has taken effect")
)

func cacheOf(env *work.Env, project work.Project) (fileCache, error) {
	repo, err := env.Repo(project.Origin())
	return fileCache{env.Store.Items(project.ID), repo}, err
}

// Read returns a draft's files. It makes no request where they are cached, as the latest always are.
func Read(ctx context.Context, env *work.Env, project work.Project, blobs store.Blobs) (draft.Files, error) {
	files, err := cacheOf(env, project)
	if err != nil {
		return draft.Files{}, err
	}
	return files.draft(ctx, blobs)
}

// Open opens a draft's files under a project's rules.
func Open(project work.Project, files draft.Files) (*draft.Draft, error) {
	return draft.Open(files, projectOf(project))
}

func (c fileCache) open(ctx context.Context, project work.Project, blobs store.Blobs) (*draft.Draft, error) {
	files, err := c.draft(ctx, blobs)
	if err != nil {
		return nil, err
	}
	return Open(project, files)
}

// Edit commits a person's change to a release's draft as it now is in the repository.
// If someone else commits first, change is called again on their version. Its error is returned as it is.
// The subject must hold no note's text.
func Edit(ctx context.Context, env *work.Env, project work.Project, name, subject string, change func(*draft.Draft) error) error {
	const tries = 3
	files, err := cacheOf(env, project)
	if err != nil {
		return err
	}
	for range tries {
		if err = edit(ctx, env, files, project, name, subject, change); !gh.IsRace(err) {
			break
		}
	}
	// Also after a failure, which may be a conflict with an edit that the index lacks, or a commit whose reply was lost.
	return errors.Join(err, env.Queue.Mark(ctx, job.DraftsHint{Origin: project.Origin()}.Mark(env.DraftDelay)))
}

func edit(ctx context.Context, env *work.Env, files fileCache, project work.Project, name, subject string, change func(*draft.Draft) error) error {
	row, err := env.Store.Release(ctx, project.ID, name)
	if err != nil || row == nil {
		return errors.Join(err, ErrNoRelease)
	}
	at := locationOf(project.Config)
	snapshot, err := files.github.Snapshot(ctx, gh.SnapshotQuery{Folder: at.folder()})
	if err != nil {
		return err
	}
	blobs := at.drafts(snapshot.Drafts)[name]
	if text, _ := snapshot.ConfigFile(); text != project.ValidConfig || blobs == (store.Blobs{}) && row.Blobs != blobs {
		return ErrUnsettled
	}
	d, err := files.open(ctx, project, blobs)
	if err != nil {
		return err
	}
	if err := change(d); err != nil || !d.Changed() {
		return err
	}
	commit := gh.Commit{Branch: at.Branch, Parent: snapshot.Drafts.Head, Message: commitMessage(project, subject)}
	if row.Blobs, err = files.stage(ctx, &commit, at, name, blobs, d.Files()); err != nil || row.Blobs == blobs {
		return err
	}
	if _, err := files.github.Commit(ctx, withReadme(commit)); err != nil {
		return err
	}
	row.Digest = "" // which has the next run look at it
	listed := row.Listed
	summarize(row, d)
	if err := env.Store.PutReleases(ctx, project.ID, []store.Release{*row}, nil); err != nil {
		return err
	}
	return env.MarkDependants(ctx, project, inOnlyOne(listed, row.Listed)...)
}
