package standin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/google/go-github/v56/github"
)

const defaultPage = 30

type endpoint = func(*call) reply

func (h *Hub) routeREST(mux *http.ServeMux) {
	route := func(pattern string, serve endpoint) {
		mux.Handle(strings.Replace(pattern, " ", " "+restRoot, 1), h.api(nil, serve))
	}
	route("POST /app-manifests/{code}/conversions", (*call).convertManifest)
	route("GET /app", asApp((*call).getApp))
	route("GET /app/installations", asApp((*call).listInstallations))
	route("GET /app/installations/{id}", asApp((*call).getInstallation))
	route("POST /app/installations/{id}/access_tokens", asApp((*call).createToken))
	route("GET /repos/{owner}/{repo}/installation", asApp((*call).getRepoInstallation))
	route("GET /app/hook/config", asApp((*call).getHookConfig))
	route("GET /app/hook/deliveries", asApp((*call).listDeliveries))
	route("POST /app/hook/deliveries/{id}/attempts", asApp((*call).redeliver))
	route("GET /installation/repositories", (*call).listInstalledRepos)
	route("GET /user", asUser((*call).getUser))
	route("GET /user/installations", asUser((*call).listUserInstallations))
	route("GET /user/installations/{id}/repositories", asUser((*call).listUserRepos))

	inRepo := func(method, path string, need permission, serve endpoint) {
		route(method+" /repos/{owner}/{repo}"+path, withRepo(need, serve))
		route(method+" /repositories/{repo}"+path, withRepo(need, serve))
	}
	inRepo("GET", "", readMetadata, func(c *call) reply { return served(c.repoJSON(c.repo)) })
	inRepo("GET", "/collaborators/{login}/permission", readMetadata, (*call).getPermission)
	inRepo("GET", "/rules/branches/{branch...}", readMetadata, (*call).getRules)
	inRepo("POST", "/labels", writePulls, decoding((*call).postLabel))
	inRepo("GET", "/releases/latest", readContents, (*call).getLatestRelease)
	inRepo("GET", "/releases/{id}", readContents, (*call).getRelease)
	inRepo("GET", "/releases/tags/{tag...}", readContents, (*call).getRelease)
	inRepo("PATCH", "/releases/{id}", writeContents, decoding((*call).patchRelease))
	inRepo("GET", "/branches/{branch...}", readContents, (*call).getBranch)
	inRepo("GET", "/contents/{path...}", readContents, (*call).getContents)
	inRepo("GET", "/compare/{range...}", readContents, (*call).getComparison)
	inRepo("GET", "/git/blobs/{sha}", readContents, unlessEmpty((*call).getBlob))
	inRepo("POST", "/git/blobs", writeContents, unlessEmpty(decoding((*call).postBlob)))
	inRepo("GET", "/git/trees/{rev...}", readContents, unlessEmpty((*call).getTree))
	inRepo("POST", "/git/trees", writeContents, unlessEmpty(decoding((*call).postTree)))
	inRepo("GET", "/git/commits/{sha}", readContents, unlessEmpty((*call).getCommit))
	inRepo("POST", "/git/commits", writeContents, unlessEmpty(decoding((*call).postCommit)))
	inRepo("GET", "/git/ref/{ref...}", readContents, unlessEmpty((*call).getRef))
	inRepo("POST", "/git/refs", writeContents, unlessEmpty(decoding((*call).postRef)))
	inRepo("PATCH", "/git/refs/{ref...}", writeContents, unlessEmpty(decoding((*call).patchRef)))

	mux.Handle(restRoot+"/", h.api(nil, func(c *call) reply {
		h.noteUnserved(c.request.String())
		return missing()
	}))
}

func missing() reply { return notFound("Not Found").reply() }

func withRepo(need permission, serve endpoint) endpoint {
	return func(c *call) reply {
		if c.app {
			return unauthorized("Bad credentials").reply()
		}
		if c.repo = c.namedRepo(); !c.sees(c.repo) {
			return missing()
		}
		if refused := c.refusal(c.repo, need); refused != nil {
			return refused.reply()
		}
		return serve(c)
	}
}

func (c *call) namedRepo() *Repo {
	if owner := c.http.PathValue("owner"); owner != "" {
		return c.hub.repoNamed(owner + "/" + c.http.PathValue("repo"))
	}
	return find(c.hub.repos, func(r *Repo) bool { return r.ID == c.pathID("repo") })
}

func (c *call) pathID(name string) int64 {
	id, _ := strconv.ParseInt(c.http.PathValue(name), 10, 64) // 0 names nothing
	return id
}

func (c *call) parameter(name string) string { return c.http.URL.Query().Get(name) }

// count reads a positive parameter.
func (c *call) count(name string, fallback int) int {
	n, _ := strconv.Atoi(c.parameter(name))
	return choose(n > 0, n, fallback)
}

func (c *call) pageSize() int { return min(c.count("per_page", defaultPage), maxPage) }

func decoding[T any](serve func(*call, T) reply) endpoint {
	return func(c *call) reply {
		var body T
		if err := json.Unmarshal([]byte(c.request.Body), &body); err != nil {
			return reply{http.StatusBadRequest, errorJSON{Message: "Problems parsing JSON"}}
		}
		return serve(c, body)
	}
}

// restPage cuts out the page that the request asks for, and links the next.
func restPage[T any](c *call, items []T) []T {
	size, page := c.pageSize(), min(c.count("page", 1), len(items)+1)
	if page*size < len(items) {
		c.linkNext("page", strconv.Itoa(page+1))
	}
	return items[min(len(items), (page-1)*size):min(len(items), page*size)]
}

func (c *call) linkNext(parameter, value string) {
	query := c.http.URL.Query()
	query.Set(parameter, value)
	c.header.Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, c.hub.URL, c.http.URL.EscapedPath(), query.Encode()))
}

func (c *call) repoJSON(r *Repo) *github.Repository {
	repo := repoJSON(r)
	if c.user != nil {
		repo.Permissions = permissionsJSON(r.effectiveRole(c.user))
	}
	return repo
}

func (c *call) getPermission() reply {
	login := c.http.PathValue("login")
	person := c.hub.accounts[strings.ToLower(login)]
	if person == nil || person.kind != "User" {
		return notFound("%s is not a user", login).reply()
	}
	role, user := c.repo.effectiveRole(person), c.hub.userJSON(person)
	user.RoleName, user.Permissions = new(role.String()), permissionsJSON(role)
	legacy := cmp.Or(map[Role]Role{Triage: Read, Maintain: Write}[role], role)
	return served(struct {
		Permission string       `json:"permission"`
		RoleName   string       `json:"role_name"`
		User       *github.User `json:"user"`
	}{legacy.String(), role.String(), user})
}

func (c *call) getRules() reply {
	if c.repo.protects(heads + c.http.PathValue("branch")) {
		return served([]*github.RepositoryRule{github.NewCreationRule(), github.NewPullRequestRule(&github.PullRequestRuleParameters{})})
	}
	return served([]*github.RepositoryRule{})
}

func (c *call) postLabel(in github.Label) reply {
	l, refused := c.repo.createLabel(c.actor(), in.GetName(), cmp.Or(in.GetColor(), defaultColor), in.GetDescription())
	if refused != nil {
		return refused.reply()
	}
	return created(labelJSON(l))
}

func (c *call) namedRelease() *release {
	return find(c.repo.releases, func(rel *release) bool {
		return rel.id == c.pathID("id") || !rel.Draft && rel.Tag == c.http.PathValue("tag")
	})
}

func (c *call) getRelease() reply {
	if rel := c.namedRelease(); rel != nil {
		return served(c.repo.releaseJSON(rel))
	}
	return missing()
}

func (c *call) getLatestRelease() reply {
	if rel := find(reversed(c.repo.releases), func(rel *release) bool { return !rel.Draft && !rel.Prerelease }); rel != nil {
		return served(c.repo.releaseJSON(rel))
	}
	return missing()
}

func (c *call) patchRelease(in github.RepositoryRelease) reply {
	if refused := tooLong("body", in.GetBody(), maxReleaseBody); refused != nil {
		return refused.reply()
	}
	if rel := c.namedRelease(); rel != nil && in.Body != nil {
		c.repo.editRelease(c.actor(), rel, *in.Body)
	}
	return c.getRelease()
}
