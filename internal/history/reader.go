// Package history reads merged pull requests as they count for a release: with the
// text that stood at the merge, maintainers' corrections, and a cherry-pick's parents.
package history

import (
	"context"
	"slices"
	"strings"
	"time"

	"relnote/config"
	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/release"
	"relnote/notes"
)

const (
	// maxPickDepth bounds cherry-picks of cherry-picks.
	maxPickDepth = 4
	// maxRevisions is how many GitHub keeps of a body: the first, and the latest.
	maxRevisions = 100
)

// Reader asks GitHub only for what a listing does not show. It serves one job, and is not for concurrent use.
type Reader struct {
	GitHub *gh.Repo
	Config config.Repo
	// App is relnote's login. Without it, its edits are known by accept.Confirmation.
	App string
	// Known returns what was read of a merged pull request before; it may be nil.
	Known func(number int) (accept.Pull, bool)
	// AtMerge holds the digests of the bodies in merge events, by number.
	AtMerge map[int]string

	maintainers map[string]bool
	ownNames    map[string]bool
}

// Detail is what a listing must include for Accept.
func Detail(c config.Repo) gh.Detail { return gh.Detail{Files: len(c.Exempt.Paths) > 0} }

// Accept reads what counts of merged pull requests.
func (r *Reader) Accept(ctx context.Context, merged []gh.PullRequest) ([]accept.Pull, error) {
	if err := r.fetchEdits(ctx, merged); err != nil {
		return nil, err
	}
	pulls := make([]accept.Pull, len(merged))
	for i := range merged {
		var err error
		if pulls[i], err = r.accept(ctx, &merged[i], r.earlier(merged[i].Number)); err != nil {
			return nil, err
		}
	}
	return pulls, r.addParents(ctx, pulls, maxPickDepth)
}

// Open reads an open pull request as if it were merged as it is now.
func (r *Reader) Open(ctx context.Context, p *gh.PullRequest) (accept.Pull, error) {
	pulls := []accept.Pull{r.facts(p)}
	pulls[0].Text, pulls[0].MergedAt = accept.Unedited(p.Body, r.Dialect(p).Parse), time.Now().AddDate(1, 0, 0)
	if err := r.localize(ctx, &pulls[0].Body); err != nil {
		return accept.Pull{}, err
	}
	err := r.addParents(ctx, pulls, maxPickDepth)
	return pulls[0], err
}

// Dialect says how a pull request's body is read.
func (r *Reader) Dialect(p *gh.PullRequest) notes.Dialect {
	return r.Config.Dialect(p.Author.Login(), p.Author.Login() == r.App)
}

func (r *Reader) earlier(number int) *accept.Pull {
	if r.Known != nil {
		if known, ok := r.Known(number); ok {
			return &known
		}
	}
	return nil
}

func editedSinceMerge(p *gh.PullRequest) bool { return !p.LastEditedAt.Before(p.MergedAt) }

func isCurrent(earlier *accept.Pull, p *gh.PullRequest) bool {
	return earlier != nil && earlier.Seen == accept.Digest(p.Body) && !p.LastEditedAt.After(earlier.Through)
}

// fetchEdits reads again, with their history, those that were edited after the merge.
func (r *Reader) fetchEdits(ctx context.Context, merged []gh.PullRequest) error {
	var numbers []int
	place := map[int]int{}
	for i := range merged {
		if p := &merged[i]; editedSinceMerge(p) && len(p.Edits.Nodes) == 0 && !isCurrent(r.earlier(p.Number), p) {
			numbers, place[p.Number] = append(numbers, p.Number), i
		}
	}
	detail := Detail(r.Config)
	detail.Edits = true
	again, err := r.GitHub.Pulls(ctx, numbers, detail)
	if err == nil && len(again) < len(numbers) {
		err = gh.ErrNoPull
	}
	for _, p := range again {
		merged[place[p.Number]] = p
	}
	return err
}

func (r *Reader) facts(p *gh.PullRequest) accept.Pull {
	author := p.Author.Login()
	pull := accept.Pull{
		Number: p.Number, URL: p.URL, Author: author, AuthorURL: p.Author.URL, ByApp: author == r.App, Base: p.Base,
		Commit: p.MergeCommit.OID, MergedAt: p.MergedAt, UpdatedAt: p.UpdatedAt, Title: p.Title, Labels: gh.Names(p.Labels.Nodes),
	}
	if pull.AuthorURL == "" { // a deleted account; the URL is HOST/OWNER/NAME/pull/N
		parts := strings.Split(p.URL, "/")
		pull.AuthorURL = strings.Join(append(parts[:max(0, len(parts)-4)], author), "/")
	}
	pull.Unlabeled = p.Unlabeled()
	return pull
}

func (r *Reader) accept(ctx context.Context, p *gh.PullRequest, earlier *accept.Pull) (pull accept.Pull, err error) {
	pull = r.facts(p)
	if pull.Text, err = r.text(ctx, p, earlier); err != nil {
		return pull, err
	}
	if earlier != nil && earlier.Seen == pull.Seen { // the names in it have been looked up
		pull.Body.Parents, pull.Body.Reverts = earlier.Body.Parents, earlier.Body.Reverts
	} else if err = r.localize(ctx, &pull.Body); err != nil {
		return pull, err
	}
	if p.Events.Partial() && len(pull.LabelsWithBody(r.Config)) > len(pull.Labels) { // its removal may be further back
		if err = r.GitHub.AllEvents(ctx, p); err != nil {
			return pull, err
		}
		pull.Unlabeled = p.Unlabeled()
	}
	if pull.Title, err = r.title(ctx, p); err != nil {
		return pull, err
	}
	pull.ExemptFiles, err = r.ExemptFiles(ctx, p)
	return pull, err
}

func (r *Reader) text(ctx context.Context, p *gh.PullRequest, earlier *accept.Pull) (accept.Text, error) {
	parse := r.Dialect(p).Parse
	switch {
	case !editedSinceMerge(p):
		return accept.Unedited(p.Body, parse), nil
	case isCurrent(earlier, p):
		return earlier.Text, nil
	}
	revisions, err := r.Revisions(ctx, p)
	if err != nil {
		return accept.Text{}, err
	}
	history := accept.History{Current: p.Body, Revisions: revisions, MergedAt: p.MergedAt, AtMerge: r.AtMerge[p.Number], Parse: parse}
	maintainers := map[string]bool{}
	for _, change := range history.Changes() {
		if !change.ByApp {
			if maintainers[change.By], err = r.mayCorrect(ctx, p, change.By); err != nil {
				return accept.Text{}, err
			}
		}
	}
	if earlier == nil {
		return history.Replay(nil, maintainers), nil
	}
	return history.Replay(&earlier.Text, maintainers), nil
}

// Revisions returns a body's whole history, oldest first. The pull request must have been read with its edits.
func (r *Reader) Revisions(ctx context.Context, p *gh.PullRequest) ([]accept.Revision, error) {
	if err := r.GitHub.AllEdits(ctx, p); err != nil {
		return nil, err
	}
	var revisions []accept.Revision
	for _, edit := range p.Edits.Nodes {
		revisions = append(revisions, accept.Revision{At: edit.EditedAt, By: edit.Editor.Login(), Body: edit.Body()})
	}
	// GitHub promises no order. Within one second, only the end at which the current body stands tells it.
	if n := len(revisions); n > 1 {
		first, last := revisions[0], revisions[n-1]
		if first.At.After(last.At) || first.At.Equal(last.At) && first.Body != nil && *first.Body == p.Body {
			slices.Reverse(revisions)
		}
	}
	slices.SortStableFunc(revisions, func(a, b accept.Revision) int { return a.At.Compare(b.At) })
	for i, revision := range revisions {
		byOtherBot := strings.HasSuffix(revision.By, "[bot]") && revision.By != p.Author.Login()
		revisions[i].ByApp = revision.By == r.App || r.App == "" && byOtherBot && i > 0 && confirms(revisions[i-1], revision)
	}
	if len(revisions) == maxRevisions { // those that followed the first may be gone
		revisions = slices.Insert(revisions, 1, accept.Revision{At: revisions[0].At})
	}
	return revisions, nil
}

func confirms(before, after accept.Revision) bool {
	return before.Body != nil && after.Body != nil && strings.Count(*after.Body, accept.Confirmation) > strings.Count(*before.Body, accept.Confirmation)
}

func (r *Reader) title(ctx context.Context, p *gh.PullRequest) (string, error) {
	var changes []accept.Retitle
	for _, event := range p.Events.Nodes {
		if event.Type != gh.Retitled || event.CreatedAt.Before(p.MergedAt) {
			continue
		}
		change := accept.Retitle{From: event.PreviousTitle, To: event.CurrentTitle}
		if r.Config.Rules().TitleFallback {
			var err error
			if change.ByMaintainer, err = r.mayCorrect(ctx, p, event.Actor.Login()); err != nil {
				return "", err
			}
		}
		changes = append(changes, change)
	}
	return accept.Title(p.Title, changes), nil
}

// ExemptFiles reports whether every file of a pull request needs no note. It reads further pages only while that may hold.
func (r *Reader) ExemptFiles(ctx context.Context, p *gh.PullRequest) (bool, error) {
	allExempt := func() bool {
		return len(p.Files.Nodes) > 0 && !slices.ContainsFunc(p.Files.Nodes, func(f gh.File) bool { return !r.Config.Exempt.Path(f.Path) })
	}
	if !allExempt() {
		return false, nil
	}
	err := r.GitHub.AllFiles(ctx, p)
	return allExempt(), err
}

// mayCorrect reports whether someone's edit after the merge counts. A person's token may not be
// allowed to ask, but GitHub lets no person except the author edit without write access.
func (r *Reader) mayCorrect(ctx context.Context, p *gh.PullRequest, login string) (bool, error) {
	if r.App == "" && login != p.Author.Login() {
		return !strings.HasSuffix(login, "[bot]"), nil
	}
	return r.IsMaintainer(ctx, login)
}

// Remember records permissions that came with another read.
func (r *Reader) Remember(maintainers map[string]bool) { r.maintainers = maintainers }

// IsMaintainer asks GitHub once for each person.
func (r *Reader) IsMaintainer(ctx context.Context, login string) (bool, error) {
	if is, ok := r.maintainers[login]; ok {
		return is, nil
	}
	is, err := r.GitHub.IsMaintainer(ctx, login)
	// A person's token without push access may not ask; then the author's later edits do not count.
	if err != nil && (r.App != "" || !gh.IsRefusal(err)) {
		return false, err
	}
	if r.maintainers == nil {
		r.maintainers = map[string]bool{}
	}
	r.maintainers[login] = is
	return is, nil
}

func (r *Reader) parentsOf(p accept.Pull) []int {
	if len(p.Body.Parents) == 0 {
		return nil
	}
	if _, isRelease := release.SchemeOf(r.Config).Branch(p.Base); !isRelease {
		return nil
	}
	return slices.DeleteFunc(notes.Local(p.Body.Parents, r.GitHub.FullName()), func(n int) bool { return n == p.Number })
}
