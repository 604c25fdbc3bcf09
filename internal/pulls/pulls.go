// Package pulls keeps a pull request's check, comment and labels true to its state:
// one read, a pure verdict, and one write of whatever differs.
package pulls

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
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
	// uncreated are the labels that GitHub refused to create, and refusal is its answer.
	uncreated []string
	refusal   error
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
	view, err := r.read(ctx, j.Attempts == 0)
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
	doubted, err := r.doubted(ctx, view)
	if err == nil {
		err = work.MayBeLagging(doubted)
	}
	if err != nil {
		return err
	}
	r.reader = &history.Reader{GitHub: r.github, Config: r.project.Config, App: r.app, Known: r.knownMerged(ctx)}
	r.reader.Remember(view.Maintainers)
	if err := r.reconcile(ctx, view); err != nil {
		return err
	}
	return work.LookAgain(doubted)
}

// doubted returns when a hint came that the read contradicts, though either may be the newer. It is zero if there is none.
func (r *run) doubted(ctx context.Context, view *gh.PullView) (time.Time, error) {
	if r.todo.differs(r.project, view.Pull) {
		return r.todo.received, nil
	}
	if len(r.todo.left) == 0 {
		return time.Time{}, nil
	}
	sharers, err := r.sharers(ctx, view)
	for _, s := range sharers {
		if at, left := r.todo.left[s.number]; left {
			return at, err
		}
	}
	return time.Time{}, err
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
func (r *run) read(ctx context.Context, firstAttempt bool) (*gh.PullView, error) {
	query := r.query()
	if err := r.ruleOutSharers(ctx, query.Head); err != nil {
		return nil, err
	}
	if r.todo.onlyPushed && firstAttempt {
		run := r.checkRun(r.last.Check, r.number, query.Head)
		view, err := r.github.CheckAndView(ctx, run, query)
		if err != nil {
			return nil, err
		}
		if view != nil {
			if r.carried = run; !r.needsOtherHead(view) {
				return view, nil
			}
			query.Head = view.Pull.Head
		}
	}
	return r.view(ctx, query)
}

// ruleOutSharers takes a push for more than a mere one if another pull request is on the new commit, or may follow from the old.
func (r *run) ruleOutSharers(ctx context.Context, head string) error {
	if !r.todo.onlyPushed {
		return nil
	}
	for _, commit := range []string{head, r.last.Head} {
		others, err := r.othersAt(ctx, commit)
		if err != nil {
			return err
		}
		r.todo.onlyPushed = r.todo.onlyPushed && len(others) == 0
	}
	return nil
}

func (r *run) othersAt(ctx context.Context, commit string) ([]store.CheckedPull, error) {
	pulls, err := r.env.Store.OpenPullsAt(ctx, r.project.ID, commit)
	return slices.DeleteFunc(pulls, func(p store.CheckedPull) bool { return p.Number == r.number }), err
}

// view reads a pull request with its true head commit.
func (r *run) view(ctx context.Context, query gh.PullQuery) (*gh.PullView, error) {
	for range 3 {
		view, err := r.github.ViewPull(ctx, query)
		if err != nil || !r.needsOtherHead(view) {
			return view, err
		}
		query.Head = view.Pull.Head
	}
	return nil, fmt.Errorf("GitHub does not show the head commit of #%d", query.Number)
}

// needsOtherHead reports whether the read named the wrong commit, and is worth repeating with the right one.
func (r *run) needsOtherHead(view *gh.PullView) bool {
	if view.Commit.OID == view.Pull.Head || !view.Pull.Open() {
		return false
	}
	return view.Pull.Number != r.number || r.todo.lagging(r.project, view.Pull) == nil
}

func (r *run) query() gh.PullQuery {
	query := gh.PullQuery{Number: r.number, Detail: gh.Detail{Files: true}, LabelSearches: r.labelSearches()}
	if r.todo.latest != nil {
		query.Head = r.todo.latest.Head
	} else if r.last != nil { // a comment's event names no commit
		query.Head = r.last.Head
	}
	for _, comment := range r.todo.comments {
		query.Edits = query.Edits || editsNote(comment.Commands)
		if (!comment.ByAuthor || comment.Closed) && len(query.Logins) < maxCommenters {
			query.Logins = appendOnce(query.Logins, comment.Login)
		}
	}
	return query
}

// noteClosing records from the event alone that a pull request was closed.
func (r *run) noteClosing(ctx context.Context) error {
	event := r.todo.latest
	if event == nil || event.Open {
		return nil
	}
	if r.last == nil { // Others may have counted it all the same.
		return r.leave(ctx, event.Head)
	}
	if !r.last.Open || event.UpdatedAt.Before(r.last.UpdatedAt) {
		return nil
	}
	closed := *r.last
	closed.Open, closed.Head, closed.UpdatedAt = false, event.Head, event.UpdatedAt
	return r.record(ctx, closed)
}

// record stores the pull request's state, and makes due the others whose checks that bears on.
func (r *run) record(ctx context.Context, now store.CheckedPull) error {
	var left []string
	if r.last != nil && r.last.Open && now.Head != r.last.Head {
		left = append(left, r.last.Head)
	}
	if !now.Open && (r.last == nil || r.last.Open) {
		left = append(left, now.Head)
	}
	for _, commit := range left {
		if err := r.leave(ctx, commit); err != nil {
			return err
		}
	}
	if now.Open && (r.last == nil || r.last.Fingerprint != now.Fingerprint) {
		if err := r.env.MarkDependants(ctx, r.project, r.number); err != nil {
			return err
		}
	}
	zerolog.Ctx(ctx).Debug().Bool("pass", now.Pass).Bool("open", now.Open).Msg("Judged the pull request")
	return r.env.Store.PutCheckedPull(ctx, r.project.ID, now)
}

// leave has the pull requests that stay on a commit judged again.
func (r *run) leave(ctx context.Context, commit string) error {
	others, err := r.othersAt(ctx, commit)
	if err != nil {
		return err
	}
	hint := job.PullHint{Origin: r.origin, Quiet: true, Left: r.number}
	hint.Received = time.Now()
	var marks []queue.Mark
	for _, other := range others {
		marks = append(marks, hint.Mark(other.Number, queue.Live))
	}
	return r.env.Queue.Mark(ctx, marks...)
}

func (r *run) detailsURL(number int) string {
	if r.env.PublicURL == "" {
		return ""
	}
	return fmt.Sprintf("%s/repos/%s/%s/pulls/%d", r.env.PublicURL, url.PathEscape(r.github.Owner), url.PathEscape(r.github.Name), number)
}
