package gh

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

type collaborators struct {
	Edges []struct {
		Permission string
		Node       struct{ Login string }
	}
}

// maintainersIn leaves out whoever is not listed: an App may not be shown everyone
// who has access through a team, so REST has the last word on them.
func maintainersIn(people aliased[*collaborators], logins []string) map[string]bool {
	maintainers := map[string]bool{}
	for i, login := range logins {
		if found := people.at(i); found != nil {
			for _, edge := range found.Edges {
				if strings.EqualFold(edge.Node.Login, login) {
					maintainers[login] = isMaintainerRole(edge.Permission)
				}
			}
		}
	}
	return maintainers
}

func isMaintainerRole(role string) bool {
	return slices.Contains([]string{"triage", "write", "maintain", "admin"}, strings.ToLower(role))
}

// IsMaintainer reports whether someone has triage permission or more.
// It fails with a refusal where the token may not see permissions.
func (r *Repo) IsMaintainer(ctx context.Context, login string) (bool, error) {
	return read(ctx, r.Client, func() (bool, error) {
		level, _, err := r.rest.Repositories.GetPermissionLevel(ctx, r.Owner, r.Name, login)
		if status(err) == http.StatusNotFound { // a bot, or a deleted account
			return false, nil
		}
		if err != nil {
			return false, fmt.Errorf("reading the permission of %s: %w", login, err)
		}
		// The permission shows triage as read, and the role may be a custom one.
		user := level.GetUser()
		return isMaintainerRole(level.GetPermission()) || isMaintainerRole(user.GetRoleName()) || user.GetPermissions()["triage"], nil
	})
}
