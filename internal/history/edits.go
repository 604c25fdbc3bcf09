package history

import (
	"context"
	"slices"
	"strings"

	"relnote/internal/accept"
	"relnote/internal/gh"
)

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
