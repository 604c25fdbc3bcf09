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

// tasksOf returns the due work of these repositories: what is refused, then what has a reason to wait, then the rest.
func tasksOf(jobs []queue.Waiting, repositories []access.Repository, now time.Time) []task {
	byID := make(map[int64]access.Repository, len(repositories))
	for _, r := range repositories {
		byID[r.ID] = r
	}
	var tasks []task
	for _, w := range jobs {
		key := job.ParseKey(w.Key)
		if r, readable := byID[key.ID]; readable && slices.Contains(job.InRepository, key.Kind) && !w.Since.After(now) {
			if !r.Write { // An error may name the server's own hosts.
				w.Error = ""
			}
			tasks = append(tasks, task{w, r.FullName(), pathOf(r.Repository), describe(key)})
		}
	}
	rank := func(t task) int {
		if t.Refused {
			return 2
		}
		return min(t.Attempts, 1)
	}
	slices.SortStableFunc(tasks, func(a, b task) int { return cmp.Compare(rank(b), rank(a)) })
	return tasks
}

func (v visit) status() error {
	repositories, partial, err := v.readable()
	if err != nil {
		return err
	}
	installations := make([]int64, len(repositories))
	for i, r := range repositories {
		installations[i] = r.Installation
	}
	jobs, err := v.env.Queue.Waiting(v.r.Context(), installations)
	if err != nil {
		return err
	}
	tasks := tasksOf(jobs, repositories, time.Now())
	statusPage.Render(v.w, v.r, http.StatusOK, struct {
		frame
		Tasks   []task
		Total   int
		Partial bool
	}{v.frame(), tasks[:min(len(tasks), maxTasks)], len(tasks), partial})
	return nil
}
