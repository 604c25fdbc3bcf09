package history

import (
	"context"
	"strings"

	"relnote/internal/gh"
)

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
