package web

import (
	"errors"
	"net/http"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/draft"
	"relnote/internal/drafts"
	"relnote/internal/release"
	"relnote/internal/store"
	"relnote/internal/web/access"
	"relnote/internal/web/review"
)

var releasePage = newPage("release")

// desk is a release that is open for review.
type desk struct {
	Project project
	Release store.Release
	// Sheet is nil if the draft cannot be read, and Release.Problem then says why.
	Sheet  *review.Sheet
	Filter review.Filter
}

// desk opens the release in the request's path.
func (v visit) desk(p project) (desk, error) {
	name := v.r.PathValue("release")
	if !release.IsName(name) {
		return desk{}, access.ErrNotFound
	}
	row, err := v.env.Store.Release(v.r.Context(), p.ID, name)
	if err != nil {
		return desk{}, err
	}
	if row == nil {
		return desk{}, access.ErrNotFound
	}
	return v.open(p, *row)
}

func (v visit) open(p project, row store.Release) (d desk, err error) {
	d = desk{Project: p, Release: row, Filter: review.ParseFilter(v.r.URL.Query())}
	if row.Problem != "" {
		return d, nil
	}
	d.Sheet, err = v.sheets.get(v.r.Context(), p.Project, row)
	if broken, ok := errors.AsType[*draft.BrokenError](err); ok {
		d.Release.Problem, err = broken.Error(), nil
	}
	return d, err
}

// Path is that of the release's page.
func (d desk) Path() string { return d.Project.ReleasePath(d.Release.Name) }

// FileURL is the draft's address on GitHub, or "" while it has no file.
func (d desk) FileURL() string {
	if d.Release.Blobs == (store.Blobs{}) {
		return ""
	}
	return drafts.URL(d.Project.Project, d.Release.Name)
}

// entryLinks are what an entry's controls need: they lead to Path + number + Query.
type entryLinks struct {
	Path, Query string
	Write       bool
}

type entryRow struct {
	entryLinks
	*review.Entry
}

// Links keep the filter.
func (d desk) Links() entryLinks {
	return entryLinks{d.Path() + "/entries/", d.Filter.Query(), d.Project.Write}
}

// lateNote is a text that was written after the merge, beside the entry that stands, if any.
type lateNote struct {
	store.Attention
	Proposed, Current *review.Entry
	// Digest names the text, so that a reviewer accepts only what they have read.
	Digest string
}

func lateDigest(a store.Attention) string { return accept.Digest(a.Late.Text) }

// Late lists the notes that were changed after the merge.
func (d desk) Late() []lateNote {
	var late []lateNote
	for _, a := range d.Release.Attention {
		if a.Late != nil && d.Sheet != nil {
			late = append(late, lateNote{a, review.Preview(*a.Late, d.Project.Config), d.Sheet.Entry(a.Number), lateDigest(a)})
		}
	}
	return late
}

// Lacking lists the pull requests that were merged without a note or a kind.
func (d desk) Lacking() []store.Attention {
	return slices.DeleteFunc(slices.Clone(d.Release.Attention), func(a store.Attention) bool { return a.Lack == accept.NoLack })
}

func (v visit) release() error {
	p, err := v.project()
	if err != nil {
		return err
	}
	d, err := v.desk(p)
	if err != nil {
		return err
	}
	var failing []store.CheckedPull
	if d.Release.Line != "" {
		if failing, err = v.failing(p); err != nil {
			return err
		}
		failing = slices.DeleteFunc(failing, func(pull store.CheckedPull) bool { return pull.Base != d.Release.Line })
	}
	tasks, err := v.tasksIn(p)
	if err != nil {
		return err
	}
	var view review.View
	if d.Sheet != nil {
		view = d.Sheet.View(d.Filter)
		d.Filter = view.Filter
	}
	releasePage.Render(v.w, v.r, http.StatusOK, struct {
		frame
		desk
		View    review.View
		Failing []store.CheckedPull
		Refused bool
		Pager   pager
	}{v.frame(), d, view, failing, refusedIn(tasks, p.ID), newPager(d.Path(), d.Filter, view.Pages)})
	return nil
}
