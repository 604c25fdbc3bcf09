package standin_test

import (
	"testing"

	"github.com/google/go-github/v56/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestAPullRequestsEvents(t *testing.T) {
	w := newWorld(t)
	heard := w.listen()
	p := w.repo.Open(standin.Proposal{Body: "old", Fork: true, Files: standin.Files{"a": "1", "README.md": "2"}})
	p.Edit("contributor", "new")
	p.Label("maintainer", "bug")
	p.Comment("contributor", "/kind bug")
	sha := p.Merge("maintainer", standin.Squash)

	events := heard()
	pulls := only[github.PullRequestEvent](events)
	require.Len(t, pulls, 4)
	for i, action := range []string{"opened", "edited", "labeled", "closed"} {
		assert.Equal(t, action, pulls[i].GetAction())
		assert.Equal(t, w.installation, pulls[i].Installation.GetID())
		assert.True(t, i == 0 || pulls[i].PullRequest.UpdatedAt.After(pulls[i-1].PullRequest.UpdatedAt.Time))
	}
	assert.Equal(t, "old", pulls[1].Changes.Body.GetFrom())
	assert.Equal(t, sha, pulls[3].PullRequest.GetMergeCommitSHA())
	assert.True(t, only[github.IssueCommentEvent](events)[0].Issue.IsPullRequest())
	push := only[github.PushEvent](events)[0]
	assert.Equal(t, []string{"refs/heads/main", sha}, []string{push.GetRef(), push.GetAfter()})
	assert.Equal(t, [][]string{{"a"}, {"README.md"}}, [][]string{push.Commits[0].Added, push.Commits[0].Modified})
}

func TestARepositorysEvents(t *testing.T) {
	w := newWorld(t)
	p := w.repo.Open(standin.Proposal{})
	w.repo.Commit("maintainer", "main", "Oops", nil)
	heard := w.listen()

	w.repo.ForcePush("maintainer", "main", "main^")
	assert.True(t, only[github.PushEvent](heard())[0].GetForced())
	queued := p.Enqueue("maintainer")
	assert.Equal(t, queued, only[github.MergeGroupEvent](heard())[0].MergeGroup.GetHeadSHA())
	p.RerunSuite("maintainer")
	assert.Equal(t, 1, only[github.CheckSuiteEvent](heard())[0].CheckSuite.PullRequests[0].GetNumber())

	id := w.repo.Publish("maintainer", standin.Release{Tag: "v1.0.0"})
	assert.True(t, only[github.PushEvent](heard())[0].GetCreated())
	_, _, err := w.client.Repositories.EditRelease(t.Context(), "example", "widget", id, &github.RepositoryRelease{Body: new("Notes")})
	require.NoError(t, err)
	assert.Equal(t, "Notes", w.repo.ReleaseBody("v1.0.0"))
	assert.Equal(t, "relnote[bot]", only[github.ReleaseEvent](heard())[0].Sender.GetLogin())

	other := w.Install("other")
	w.repo.Transfer("other")
	events := heard()
	assert.Equal(t, "created", only[github.InstallationEvent](events)[0].GetAction())
	assert.Equal(t, other, only[github.RepositoryEvent](events)[0].Installation.GetID())
}

func TestDroppedDeliveriesAreListedAndRedelivered(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	heard := w.listen()
	w.SetDeliveryFaults(standin.DeliveryFaults{Drop: 1})
	w.repo.CreateLabel("first", "second")
	w.Unheard(func() { w.repo.CreateLabel("third") })
	w.SetDeliveryFaults(standin.DeliveryFaults{})
	assert.Empty(t, heard())

	_, resp, err := w.app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: 1})
	require.NoError(t, err)
	older, resp, err := w.app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: 1, Cursor: resp.Cursor})
	require.NoError(t, err)
	assert.Empty(t, resp.Cursor)
	_, _, err = w.app.Apps.RedeliverHookDelivery(ctx, older[0].GetID())
	require.IsType(t, &github.AcceptedError{}, err)
	assert.Equal(t, "first", only[github.LabelEvent](heard())[0].Label.GetName())
	assert.Equal(t, older[0].GetGUID(), w.Deliveries()[2].GUID)
}

func TestHeldDeliveries(t *testing.T) {
	w := newWorld(t)
	heard := w.listen()
	w.Hold()
	w.SetDeliveryFaults(standin.DeliveryFaults{Double: 1})
	w.repo.CreateLabel("a", "b")
	assert.Empty(t, heard())
	w.ReleaseReversed()
	var order string
	for _, e := range only[github.LabelEvent](heard()) {
		order += e.Label.GetName()
	}
	assert.Equal(t, "bbaa", order)
}

func TestDeliveriesTakeTurns(t *testing.T) {
	w := newWorld(t)
	first := w.listen()
	firstURL := w.App().HookURL
	second := w.listen()
	w.DeliverTo(firstURL, w.App().HookURL)
	w.SetParallel(3)
	w.repo.CreateLabel("a", "b", "c", "d", "e", "f")
	assert.Len(t, first(), 3)
	assert.Len(t, second(), 3)
}
