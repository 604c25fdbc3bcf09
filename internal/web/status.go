package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/web/access"
)

// maxTasks is how many rows the status page shows. A first sweep has thousands.
const maxTasks = 200

var statusPage = newPage("status")

// task is a job that has not finished, in a visitor's words.
type task struct {
	queue.Waiting
	key                    job.Key
	Repository, Path, What string
}

func describe(key job.Key) string {
	switch key.Kind {
	case job.Pull:
		return "Check pull request #" + key.Subject
	case job.Rerun:
		return "Run a check again"
	case job.Drafts:
		return "Update the drafts"
	case job.Release:
		return "Fill in a GitHub Release"
	case job.Changelog:
		return "Propose the changelog of " + key.Subject
	}
	return "Look over the open pull requests"
}

// tasks returns the due work of these repositories: what is refused, then what has a reason to wait, then the rest.
func (v visit) tasks(repositories ...access.Repository) ([]task, error) {
	byID, installations := make(map[int64]access.Repository, len(repositories)), make([]int64, len(repositories))
	for i, r := range repositories {
		byID[r.ID], installations[i] = r, r.Installation
	}
	jobs, err := v.env.Queue.Waiting(v.r.Context(), installations)
	var tasks []task
	for _, w := range jobs {
		key := job.ParseKey(w.Key)
		if r, readable := byID[key.ID]; readable && slices.Contains(job.InRepository, key.Kind) && time.Until(w.Since) <= 0 {
			if !r.Write { // An error may name the server's own hosts.
				w.Error = ""
			}
			tasks = append(tasks, task{w, key, r.FullName(), pathOf(r.Repository), describe(key)})
		}
	}
	rank := func(t task) int {
		if t.Refused {
			return 2
		}
		return min(t.Attempts, 1)
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(rank(b), rank(a)) })
	return tasks, err
}

// refusedIn reports whether GitHub refuses some of a repository's work.
func refusedIn(tasks []task, repository int64) bool {
	return slices.ContainsFunc(tasks, func(t task) bool { return t.Refused && t.key.ID == repository })
}

func (v visit) status() error {
	repositories, partial, err := v.readable()
	if err != nil {
		return err
	}
	tasks, err := v.tasks(repositories...)
	if err != nil {
		return err
	}
	statusPage.Render(v.w, v.r, http.StatusOK, struct {
		frame
		Tasks   []task
		Total   int
		Partial bool
	}{v.frame(), tasks[:min(len(tasks), maxTasks)], len(tasks), partial})
	return nil
}
