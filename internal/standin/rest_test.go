package standin_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/go-github/v56/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestOrphanBranch(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	tree, _, err := w.client.Git.CreateTree(ctx, "example", "widget", "", []*github.TreeEntry{{Path: new("d/a.md"), Content: new("text")}})
	require.NoError(t, err)
	commit, _, err := w.client.Git.CreateCommit(ctx, "example", "widget", &github.Commit{Message: new("Start"), Tree: tree}, nil)
	require.NoError(t, err)
	ref := &github.Reference{Ref: new("refs/heads/a/b"), Object: &github.GitObject{SHA: commit.SHA}}
	_, _, err = w.client.Git.CreateRef(ctx, "example", "widget", ref)
	require.NoError(t, err)
	assert.Equal(t, standin.Files{"d/a.md": "text"}, w.repo.Files("a/b"))

	_, _, err = w.client.Git.CreateRef(ctx, "example", "widget", ref)
	assert.ErrorContains(t, err, "already exists")
	file, _, _, err := w.client.Repositories.GetContents(ctx, "example", "widget", "d/a.md", &github.RepositoryContentGetOptions{Ref: "a/b"})
	require.NoError(t, err)
	raw, _, err := w.client.Git.GetBlobRaw(ctx, "example", "widget", file.GetSHA())
	require.NoError(t, err)
	assert.Equal(t, "text", string(raw))

	w.repo.Protect("a/*")
	branch, _, err := w.client.Repositories.GetBranch(ctx, "example", "widget", "a/b", 0)
	require.NoError(t, err)
	assert.True(t, branch.GetProtected())
	rules, _, err := w.client.Repositories.GetRulesForBranch(ctx, "example", "widget", "a/b")
	require.NoError(t, err)
	assert.NotEmpty(t, rules)

	ref.Ref = new("refs/heads/main")
	_, _, err = w.client.Git.UpdateRef(ctx, "example", "widget", ref, true)
	require.NoError(t, err)
	assert.Equal(t, 1, w.repo.ForcePushes())
}

func TestCompareIsPagedOldestFirst(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit("maintainer", "main", "Shared", nil)
	w.repo.Branch("maintainer", "release/1.0", "main")
	w.repo.Commit("maintainer", "release/1.0", "Aside", nil)
	var shas []string
	for range 5 {
		shas = append(shas, w.repo.Commit("maintainer", "main", "Next", nil))
	}
	got, resp, err := w.client.Repositories.CompareCommits(t.Context(), "example", "widget", "release/1.0", "main", &github.ListOptions{Page: 2, PerPage: 2})
	require.NoError(t, err)
	assert.Equal(t, []int{5, 1, 2, 3}, []int{got.GetTotalCommits(), got.GetBehindBy(), len(got.Commits), resp.NextPage})
	assert.Equal(t, shas[2], got.Commits[0].GetSHA())
}

func TestAccess(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.repo.SetPrivate(true)
	w.repo.Grant("triager", standin.Triage)
	level, _, err := w.client.Repositories.GetPermissionLevel(ctx, "example", "widget", "triager")
	require.NoError(t, err)
	assert.Equal(t, []string{"read", "triage"}, []string{level.GetPermission(), level.User.GetRoleName()})

	repos, _, err := w.as(w.UserToken("triager")).Apps.ListUserRepos(ctx, w.installation, nil)
	require.NoError(t, err)
	assert.Equal(t, map[string]bool{"pull": true, "triage": true, "push": false, "maintain": false, "admin": false}, repos.Repositories[0].Permissions)
	_, _, err = w.as(w.UserToken("stranger")).Repositories.Get(ctx, "example", "widget")
	assert.Equal(t, http.StatusNotFound, statusOf(t, err))

	w.repo.Rename("gadget")
	repo, _, err := w.as(w.PersonalToken()).Repositories.Get(ctx, "example", "widget")
	require.NoError(t, err)
	assert.Equal(t, "example/gadget", repo.GetFullName())

	w.Uninstall("example")
	_, _, err = w.client.Repositories.Get(ctx, "example", "gadget")
	assert.Equal(t, http.StatusUnauthorized, statusOf(t, err))
}

func TestFaults(t *testing.T) {
	w := newWorld(t)
	create := func(name string) error {
		_, _, err := w.client.Issues.CreateLabel(t.Context(), "example", "widget", &github.Label{Name: &name})
		return err
	}
	w.Once("/labels", standin.Fault{Status: http.StatusBadGateway})
	w.Once("/labels", standin.Fault{LoseReply: true, Before: func() { w.repo.CreateLabel("before") }})
	assert.Equal(t, http.StatusBadGateway, statusOf(t, create("failed")))
	assert.Error(t, create("lost"))
	assert.Subset(t, w.repo.Labels(), []string{"before", "lost"})
	assert.NotContains(t, w.repo.Labels(), "failed")
	assert.ErrorContains(t, create("LOST"), "already_exists")

	w.FailRandomly(1, 1)
	assert.Error(t, create("random"))
}

func TestRateLimits(t *testing.T) {
	w := newWorld(t)
	w.Throttle(w.installation, standin.Primary, time.Minute)
	assert.Contains(t, w.graphQL(`{ viewer { login } }`, nil), "RATE_LIMITED")

	_, _, err := w.as(w.PersonalToken()).Repositories.Get(t.Context(), "example", "widget")
	assert.NoError(t, err, "others go on")

	w = newWorld(t)
	w.Throttle(w.installation, standin.Secondary, time.Minute)
	_, resp, err := w.client.Apps.ListRepos(t.Context(), nil)
	assert.ErrorContains(t, err, "secondary rate limit")
	assert.NotEmpty(t, resp.Header.Get("Retry-After"))
	w.Throttle(w.installation, standin.Primary, time.Minute)
	_, _, err = w.client.Apps.ListRepos(t.Context(), nil)
	assert.IsType(t, &github.RateLimitError{}, err)
}
