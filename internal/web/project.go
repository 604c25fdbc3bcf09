package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"relnote/internal/store"
	"relnote/internal/web/access"
	"relnote/internal/work"
)

// project is a repository that the visitor may read.
type project struct {
	work.Project
	Write bool
}

func projectOf(r access.Repository) project { return project{work.ProjectOf(r.Repository), r.Write} }

// project returns the repository in the request's path.
func (v visit) project() (project, error) {
	found, err := v.guard.Find(v.r.Context(), v.visitor.Token, v.r.PathValue("owner"), v.r.PathValue("name"))
	if err != nil {
		return project{}, err
	}
	return projectOf(found), nil
}

// tasksIn returns the due work of one repository.
func (v visit) tasksIn(p project) ([]task, error) {
	return v.tasks(access.Repository{Repository: p.Repository, Write: p.Write})
}

// number returns the pull request's number in the request's path.
func (v visit) number() (int, error) {
	number, err := strconv.ParseInt(v.r.PathValue("number"), 10, 32)
	if err != nil || number < 1 {
		return 0, access.ErrNotFound
	}
	return int(number), nil
}

func pathOf(r store.Repository) string {
	return "/repos/" + url.PathEscape(r.Owner) + "/" + url.PathEscape(r.Name)
}

// Path is that of the repository's page.
func (p project) Path() string { return pathOf(p.Repository) }

// ReleasePath is that of a release's page.
func (p project) ReleasePath(name string) string {
	return p.Path() + "/releases/" + url.PathEscape(name)
}

// failing returns the open pull requests that fail the check, newest first.
func (v visit) failing(p project) ([]store.CheckedPull, error) {
	pulls, err := v.env.Store.CheckedPulls(v.r.Context(), p.ID)
	pulls = slices.DeleteFunc(pulls, func(pull store.CheckedPull) bool { return pull.Pass || !pull.Open || !p.Config.Enabled })
	slices.Reverse(pulls)
	return pulls, err
}

// releases returns a repository's releases: the default branch's, the other upcoming ones, then the rest, each newest first.
func (v visit) releases(p project) ([]store.Release, error) {
	releases, err := v.env.Store.Releases(v.r.Context(), p.ID)
	rank := func(r store.Release) int {
		switch r.Line {
		case "":
			return 2
		case p.DefaultBranch:
			return 0
		}
		return 1
	}
	slices.SortFunc(releases, func(a, b store.Release) int { return cmp.Or(rank(a)-rank(b), b.Version.Compare(a.Version)) })
	return releases, err
}
