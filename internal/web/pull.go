package web

import (
	"net/http"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/job"
	"relnote/internal/store"
	"relnote/internal/web/review"
)

var pullPage = newPage("pull")

// pullView is what the index knows of a pull request. Every pointer may be nil.
type pullView struct {
	frame
	Project project
	Number  int
	Checked *store.CheckedPull
	Merged  *accept.Pull
	// Desk is the release that lists it, with its Entry, or that wants Attention for it.
	Desk      *desk
	Entry     *review.Entry
	Attention *store.Attention
	// Busy says that it is being judged just now.
	Busy bool
}

func (v visit) pull() (err error) {
	view := pullView{frame: v.frame()}
	if view.Number, err = v.number(); err != nil {
		return err
	}
	if view.Project, err = v.project(); err != nil {
		return err
	}
	// The queue is read first: a job that has left it has stored its verdict.
	tasks, err := v.tasksIn(view.Project)
	if err != nil {
		return err
	}
	if view.Merged, err = v.env.Store.MergedPull(v.r.Context(), view.Project.ID, view.Number); err != nil {
		return err
	}
	if view.Merged != nil {
		err = v.findEntry(&view)
	} else {
		view.Checked, err = v.env.Store.CheckedPull(v.r.Context(), view.Project.ID, view.Number)
	}
	if err != nil {
		return err
	}
	view.Busy = view.Merged == nil && slices.ContainsFunc(tasks, func(t task) bool { return t.key.Kind == job.Pull && t.key.Number() == view.Number })
	pullPage.Render(v.w, v.r, http.StatusOK, view)
	return nil
}

func (v visit) findEntry(view *pullView) error {
	releases, err := v.releases(view.Project)
	if err != nil {
		return err
	}
	for _, row := range releases {
		if i := slices.IndexFunc(row.Attention, func(a store.Attention) bool { return a.Number == view.Number }); i >= 0 {
			view.Attention = &row.Attention[i]
		} else if !slices.Contains(row.Listed, view.Number) {
			continue
		}
		d, err := v.open(view.Project, row)
		if view.Desk = &d; d.Sheet != nil {
			view.Entry = d.Sheet.Entry(view.Number)
		}
		return err
	}
	return nil
}
