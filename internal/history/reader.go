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
