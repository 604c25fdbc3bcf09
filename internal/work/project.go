package work

import (
	"context"
	"errors"
	"slices"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/release"
	"relnote/internal/store"
)

// Project is a repository and the configuration that governs it.
type Project struct {
	store.Repository
	// Known is false for a repository that has never been read, which has the default configuration.
	Known    bool
	Upcoming store.Upcoming
	Config   config.Repo
	// Broken is what is wrong with the file in force; Config is then the last valid one.
	Broken *config.Error
}

// ProjectOf parses a stored repository's configuration.
func ProjectOf(r store.Repository) Project {
	p := Project{Repository: r, Known: true, Config: config.Default()}
	if valid, problem := ParseConfig(r.ValidConfig); problem == nil {
		p.Config = valid
	}
	if r.BrokenConfig != "" {
		_, p.Broken = ParseConfig(r.BrokenConfig)
	}
	return p
}

// ParseConfig is config.Parse with its error's type.
func ParseConfig(text string) (config.Repo, *config.Error) {
	parsed, err := config.Parse([]byte(text))
	problem, _ := errors.AsType[*config.Error](err)
	return parsed, problem
}

// Origin starts a hint about the project.
func (p Project) Origin() job.Origin {
	return job.Origin{Repo: p.Address, Installation: p.Installation}
}

// IsLine reports whether pull requests merged into a branch are drafted.
func (p Project) IsLine(branch string) bool {
	_, isRelease := release.SchemeOf(p.Config).Branch(branch)
	return isRelease || branch == p.DefaultBranch
}

// Project returns a repository as it was last read.
func (e *Env) Project(ctx context.Context, o job.Origin) (Project, error) {
	stored, upcoming, err := e.Store.Repository(ctx, o.Repo.ID)
	if err != nil || stored == nil {
		return Project{Repository: store.Repository{Address: o.Repo, Installation: o.Installation}, Config: config.Default()}, err
	}
	p := ProjectOf(*stored)
	p.Upcoming = upcoming
	return p, nil
}

// Observe brings a project up to date with a fresh read. A changed configuration makes
// the drafts due, whose job has the open pull requests looked over. It returns ErrArchived for an archived repository.
func (e *Env) Observe(ctx context.Context, client *gh.Client, o job.Origin, before Project, read gh.Repository) (Project, error) {
	if read.IsArchived {
		return before, ErrArchived
	}
	now := store.Repository{
		Address: read.Address(), Installation: o.Installation, URL: read.URL, Private: read.IsPrivate, DefaultBranch: read.DefaultBranch().Name,
	}
	var err error
	if now.ValidConfig, now.BrokenConfig, err = configInForce(ctx, client, before, read); err != nil {
		return before, err
	}
	if before.Known && now == before.Repository {
		return before, nil
	}
	after := ProjectOf(now)
	after.Upcoming = before.Upcoming
	// Marking comes first: once the change is stored, nobody would notice it again.
	if before.Known && (now.ValidConfig != before.ValidConfig || now.BrokenConfig != before.BrokenConfig) {
		if err := e.Queue.Mark(ctx, job.DraftsHint{Origin: after.Origin()}.Mark(0)); err != nil {
			return before, err
		}
	}
	return after, e.Store.PutRepository(ctx, now)
}

func configInForce(ctx context.Context, client *gh.Client, before Project, read gh.Repository) (valid, broken string, err error) {
	isValid := func(text string) bool {
		_, problem := ParseConfig(text)
		return problem == nil
	}
	text, holder := read.ConfigFile()
	switch {
	case text == before.ValidConfig || isValid(text):
		return text, "", nil
	case before.Known:
		return before.ValidConfig, text, nil
	}
	earlier, err := client.EarlierConfigs(ctx, holder)
	owners, _ := read.OwnersConfigFile() // in force before the repository had a file of its own
	earlier = append(earlier, owners)
	if i := slices.IndexFunc(earlier, isValid); i >= 0 {
		valid = earlier[i]
	}
	return valid, text, err
}
