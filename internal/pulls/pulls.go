// Package pulls keeps a pull request's check, comment and labels true to its state:
// one read, a pure verdict, and one write of whatever differs.
package pulls

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/rs/zerolog"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
	"relnote/notes"
)

// run is one job on one pull request.
type run struct {
	env     *work.Env
	origin  job.Origin
	number  int
	app     string
	github  *gh.Repo
	project work.Project
	last    *store.CheckedPull
	todo    todo
	reader  *history.Reader
	// carried is the check that was written with the read.
	carried gh.CheckRun
}

// Judge does a job of kind job.Pull.
func Judge(ctx context.Context, env *work.Env, j queue.Job) error {
	hints, err := job.Hints[job.PullHint](j)
	if err != nil || len(hints) == 0 {
		return err
	}
	r := &run{env: env, origin: hints[len(hints)-1].Origin, number: job.ParseKey(j.Key).Number()}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	if r.todo = triage(hints, r.project, r.last, r.app); !r.todo.read {
		return r.noteClosing(ctx)
	}
	if j.Priority == queue.Background {
		if err := env.Pacer(j.Installation).Sweep(ctx); err != nil {
			return err
		}
	}
	view, err := r.read(ctx)
	if errors.Is(err, gh.ErrNoPull) {
		return work.Lagging(r.todo.newest)
	}
	if err != nil {
		return err
	}
	if r.project, err = env.Observe(ctx, r.github.Client, r.origin, r.project, view.Repository); err != nil || !r.project.Config.Enabled {
		return err
	}
	if err := r.todo.lagging(r.project, view.Pull); err != nil {
		return err
	}
	r.reader = &history.Reader{GitHub: r.github, Config: r.project.Config, App: r.app, Known: r.knownMerged(ctx)}
	r.reader.Remember(view.Maintainers)
	return r.reconcile(ctx, view)
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.app, err = r.env.App.Login(ctx); err != nil {
		return err
	}
	if r.github, err = r.env.Repo(r.origin); err != nil {
		return err
	}
	if r.project, err = r.env.Project(ctx, r.origin); err != nil {
		return err
	}
	r.last, err = r.env.Store.CheckedPull(ctx, r.origin.Repo.ID, r.number)
	return err
}

// knownMerged saves the request for a cherry-pick's parent. If the index fails, GitHub is asked.
func (r *run) knownMerged(ctx context.Context) func(int) (accept.Pull, bool) {
	return func(number int) (accept.Pull, bool) {
		known, err := r.env.Store.MergedPull(ctx, r.project.ID, number)
		if err != nil || known == nil {
			return accept.Pull{}, false
		}
		return *known, true
	}
}

// read reads the pull request. After a mere push it writes the last check onto the
// new commit in the same request, which then usually leaves nothing to write.
func (r *run) read(ctx context.Context) (view *gh.PullView, err error) {
	query := r.query()
	if r.todo.onlyPushed {
		if view, err = r.carryCheck(ctx, query); err != nil {
			return nil, err
		}
	}
	if view != nil && view.Commit.OID == view.Pull.Head {
		return view, nil
	}
	return r.view(ctx, query)
}

// view reads a pull request with its true head commit.
func (r *run) view(ctx context.Context, query gh.PullQuery) (*gh.PullView, error) {
	for range 3 {
		view, err := r.github.ViewPull(ctx, query)
		if err != nil || view.Commit.OID == view.Pull.Head || !view.Pull.Open() || r.todo.lagging(r.project, view.Pull) != nil && query.Number == r.number {
			return view, err
		}
		query.Head = view.Pull.Head
	}
	return nil, fmt.Errorf("GitHub does not show the head commit of #%d", query.Number)
}

func (r *run) query() gh.PullQuery {
	query := gh.PullQuery{Number: r.number, Detail: gh.Detail{Files: true}}
	if r.todo.latest != nil {
		query.Head = r.todo.latest.Head
	} else if r.last != nil { // a comment's event names no commit
		query.Head = r.last.Head
	}
	for _, comment := range r.todo.comments {
		query.Edits = query.Edits || editsNote(comment.Commands)
		if !comment.ByAuthor && len(query.Logins) < maxCommenters {
			query.Logins = appendOnce(query.Logins, comment.Login)
		}
	}
	rules := r.project.Config.Rules()
	query.LabelSearches = []string{rules.KindPrefix, rules.GroupPrefix, notes.AreaPrefix, notes.LabelNote, notes.LabelKindNeeded}
	if r.last != nil && !r.last.ManyLabels {
		query.LabelSearches = nil
	}
	return query
}

func (r *run) carryCheck(ctx context.Context, query gh.PullQuery) (*gh.PullView, error) {
	sharers, err := r.env.Store.OpenPullsAt(ctx, r.project.ID, query.Head)
	if err != nil || len(sharers) > 0 {
		return nil, err
	}
	run := r.checkRun(r.last.Check, r.number, query.Head)
	view, err := r.github.CheckAndView(ctx, run, query)
	if view != nil {
		r.carried = run
	}
	return view, err
}

// noteClosing records from the event alone that a pull request was closed.
func (r *run) noteClosing(ctx context.Context) error {
	event := r.todo.latest
	if r.last == nil || !r.last.Open || event == nil || event.Open || event.UpdatedAt.Before(r.last.UpdatedAt) {
		return nil
	}
	closed := *r.last
	closed.Open, closed.UpdatedAt = false, event.UpdatedAt
	return r.record(ctx, closed)
}

// record stores the pull request's state. Those that shared its former head commit are judged again.
func (r *run) record(ctx context.Context, now store.CheckedPull) error {
	if r.last != nil && r.last.Open && (!now.Open || now.Head != r.last.Head) {
		sharers, err := r.env.Store.OpenPullsAt(ctx, r.project.ID, r.last.Head)
		if err != nil {
			return err
		}
		for _, sharer := range sharers {
			if sharer.Number != r.number {
				if err := r.env.Queue.Mark(ctx, job.PullHint{Origin: r.origin, Quiet: true}.Mark(sharer.Number, queue.Live)); err != nil {
					return err
				}
			}
		}
	}
	zerolog.Ctx(ctx).Debug().Bool("pass", now.Pass).Bool("open", now.Open).Msg("Judged the pull request")
	return r.env.Store.PutCheckedPull(ctx, r.project.ID, now)
}

func (r *run) detailsURL(number int) string {
	if r.env.PublicURL == "" {
		return ""
	}
	return fmt.Sprintf("%s/repos/%s/%s/pulls/%d", r.env.PublicURL, url.PathEscape(r.github.Owner), url.PathEscape(r.github.Name), number)
}
