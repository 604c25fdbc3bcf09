package history

import (
	"context"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/release"
	"relnote/notes"
)

// addParents gives each cherry-pick its parents, reading all that are not known in one go.
func (r *Reader) addParents(ctx context.Context, picks []accept.Pull, depth int) error {
	if depth == 0 {
		return nil
	}
	var unknown []int
	for _, pick := range picks {
		for _, number := range r.parentsOf(pick) {
			if _, ok := r.knownParent(pick, number); !ok && !slices.Contains(unknown, number) {
				unknown = append(unknown, number)
			}
		}
	}
	fetched, err := r.GitHub.Pulls(ctx, unknown, gh.Detail{Edits: true})
	if err != nil {
		return err
	}
	for i, pick := range picks {
		for _, number := range r.parentsOf(pick) {
			parent, ok := r.knownParent(pick, number)
			if at := slices.IndexFunc(fetched, func(p gh.PullRequest) bool { return p.Number == number }); !ok && at >= 0 {
				if parent, err = r.parentAt(ctx, fetched[at], pick, depth); err != nil {
					return err
				}
				ok = true
			}
			if ok {
				picks[i].Parents = append(picks[i].Parents, parent)
			}
		}
	}
	return nil
}

// knownParent finds a parent that was merged before the pick, or that was read with it before.
func (r *Reader) knownParent(pick accept.Pull, number int) (accept.Pull, bool) {
	if parent := r.earlier(number); parent != nil && parent.MergedAt.Before(pick.MergedAt) {
		return *parent, true
	}
	if earlier := r.earlier(pick.Number); earlier != nil {
		if i := slices.IndexFunc(earlier.Parents, func(p accept.Pull) bool { return p.Number == number }); i >= 0 {
			return earlier.Parents[i], true
		}
	}
	return accept.Pull{}, false
}

// parentAt reads a parent as it counted when the pick was merged.
func (r *Reader) parentAt(ctx context.Context, parent gh.PullRequest, pick accept.Pull, depth int) (accept.Pull, error) {
	// The note that reviewers of the pick saw is the one that counts, whatever became of the parent.
	if parent.MergedAt.IsZero() || !parent.MergedAt.Before(pick.MergedAt) {
		parent.MergedAt, parent.MergeCommit.OID = pick.MergedAt, ""
	}
	pull, err := r.accept(ctx, &parent, nil)
	if err != nil {
		return pull, err
	}
	pulls := []accept.Pull{pull}
	err = r.addParents(ctx, pulls, depth-1)
	return pulls[0], err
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
