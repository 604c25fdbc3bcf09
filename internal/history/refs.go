package history

import (
	"context"
	"errors"
	"slices"
	"strings"

	"relnote/internal/gh"
	"relnote/notes"
)

// maxNameLookups bounds what one body's references to other repositories can cost.
const maxNameLookups = 2

// localize drops the name from references to this repository, so that they outlive a rename.
// It asks GitHub whether another name is one that the repository had before.
func (r *Reader) localize(ctx context.Context, body *notes.Body) error {
	if r.ownNames == nil {
		r.ownNames = map[string]bool{"": true, strings.ToLower(r.GitHub.FullName()): true}
	}
	body.Parents, body.Reverts = slices.Clone(body.Parents), slices.Clone(body.Reverts)
	lookups := 0
	for _, refs := range [][]notes.Ref{body.Reverts, body.Parents} {
		for i, ref := range refs {
			fullName := strings.ToLower(ref.Repo)
			if _, known := r.ownNames[fullName]; !known && lookups < maxNameLookups {
				owner, name, _ := strings.Cut(fullName, "/")
				found, err := r.GitHub.Find(ctx, owner, name)
				if err != nil && !errors.Is(err, gh.ErrNoRepository) && !gh.IsRefusal(err) {
					return err
				}
				r.ownNames[fullName], lookups = found.DatabaseID == r.GitHub.ID, lookups+1
			}
			if r.ownNames[fullName] {
				refs[i].Repo = ""
			}
		}
	}
	return nil
}
