package gh

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestARangeThatGitHubCannotDiffIsWalked(t *testing.T) {
	hub, err := standin.Start()
	require.NoError(t, err)
	defer hub.Close()
	widget, random := hub.CreateRepo("example/widget"), rand.New(rand.NewPCG(1, 2))
	longLived := widget.Open(standin.Proposal{})
	var commits []string
	for i := range 400 {
		if i == 150 {
			widget.Branch("maintainer", "release-1.0", "main")
		}
		base := "main"
		if i > 150 && random.IntN(4) == 0 {
			base = "release-1.0"
		}
		commits = append(commits, widget.Open(standin.Proposal{Base: base}).Merge("maintainer", standin.Method(random.IntN(3))))
	}
	commits = append(commits, longLived.Merge("maintainer", standin.MergeCommit))

	env := hub.Env()
	client, err := NewReader(githubapp.Config{V3APIURL: env["GITHUB_V3_API_URL"], V4APIURL: env["GITHUB_V4_API_URL"]}, hub.PersonalToken())
	require.NoError(t, err)
	found, err := client.Find(t.Context(), "example", "widget")
	require.NoError(t, err)
	repo := client.Repo(found.Address())
	for i := range 20 {
		base, head := commits[random.IntN(len(commits))], commits[len(commits)-1-i*i]
		hub.Intercept(nil)
		want, err := repo.Between(t.Context(), base, head)
		require.NoError(t, err)
		hub.Intercept(func(r standin.Request) (fault standin.Fault) {
			if strings.Contains(r.Path, "/compare/") {
				fault.Status = http.StatusUnprocessableEntity
			}
			return fault
		})
		got, err := repo.Between(t.Context(), base, head)
		require.NoError(t, err)
		assert.ElementsMatch(t, want.IDs, got.IDs)
		assert.Equal(t, want.Diverged, got.Diverged)
	}
}
