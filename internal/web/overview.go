package web

import (
	"net/http"
	"slices"
	"strings"

	"relnote/internal/store"
	"relnote/internal/web/access"
	"relnote/internal/web/review"
)

const repositoriesAPage = 30

var (
	overviewPage   = newPage("overview")
	repositoryPage = newPage("repository")
)

// summary is how a repository stands.
type summary struct {
	Project  project
	Releases []store.Release
	Failing  []store.CheckedPull
	Refused  bool
}

func (v visit) summary(p project, tasks []task) (s summary, err error) {
	s.Project, s.Refused = p, refusedIn(tasks, p.ID)
	if s.Releases, err = v.releases(p); err == nil {
		s.Failing, err = v.failing(p)
	}
	return s, err
}

func (v visit) overview() error {
	repositories, partial, err := v.readable()
	if err != nil {
		return err
	}
	given := review.ParseFilter(v.r.URL.Query())
	searchable := len(repositories) > repositoriesAPage || given.Search != ""
	repositories = slices.DeleteFunc(repositories, func(r access.Repository) bool {
		return !strings.Contains(strings.ToLower(r.FullName()), strings.ToLower(given.Search))
	})
	pages := max(1, (len(repositories)+repositoriesAPage-1)/repositoriesAPage)
	filter := review.Filter{Search: given.Search, Page: min(given.Page, pages-1)}
	repositories = repositories[filter.Page*repositoriesAPage:]
	repositories = repositories[:min(len(repositories), repositoriesAPage)]

	tasks, err := v.tasks(repositories...)
	if err != nil {
		return err
	}
	var summaries []summary
	for _, r := range repositories {
		s, err := v.summary(projectOf(r), tasks)
		if err != nil {
			return err
		}
		// Old release branches stay upcoming for ever, and mostly empty.
		s.Releases = slices.DeleteFunc(s.Releases, func(release store.Release) bool {
			isQuiet := len(release.Listed) == 0 && len(release.Attention) == 0 && release.Line != r.DefaultBranch
			return release.Problem == "" && (release.Line == "" || isQuiet)
		})
		summaries = append(summaries, s)
	}
	overviewPage.Render(v.w, v.r, http.StatusOK, struct {
		frame
		Summaries           []summary
		Search              string
		Partial, Searchable bool
		Pager               pager
	}{v.frame(), summaries, filter.Search, partial, searchable, newPager("/", filter, pages)})
	return nil
}

func (v visit) repository() error {
	p, err := v.project()
	if err != nil {
		return err
	}
	tasks, err := v.tasksIn(p)
	if err != nil {
		return err
	}
	s, err := v.summary(p, tasks)
	if err != nil {
		return err
	}
	repositoryPage.Render(v.w, v.r, http.StatusOK, struct {
		frame
		summary
	}{v.frame(), s})
	return nil
}
