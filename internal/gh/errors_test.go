package gh

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// answering returns a repository whose every request gets the same answer.
func answering(t *testing.T, status int, body string, headers ...string) *Repo {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	client, err := NewReader(githubapp.Config{V3APIURL: server.URL, V4APIURL: server.URL}, "token")
	require.NoError(t, err)
	client.pacer, client.readTries = noPace{}, 1
	return client.Repo(Address{1, "R_1", "example", "widget"})
}

func TestRateLimitsAreRecognised(t *testing.T) {
	now := time.Unix(2_000_000_000, 0)
	spent := []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "2000000090"}
	for name, c := range map[string]struct {
		repo *Repo
		wait time.Duration
	}{
		"primary":                   {answering(t, 403, `{"message": "API rate limit exceeded"}`, spent...), 90 * time.Second},
		"primary as 429":            {answering(t, 429, `{}`, spent...), 90 * time.Second},
		"secondary":                 {answering(t, 403, `{"message": "Slow down"}`, "Retry-After", "30"), 30 * time.Second},
		"secondary without a time":  {answering(t, 403, `{"message": "You have exceeded a secondary rate limit"}`), 0},
		"GraphQL":                   {answering(t, 200, `{"errors": [{"type": "RATE_LIMITED"}]}`, spent...), 90 * time.Second},
		"GraphQL with points left":  {answering(t, 200, `{"errors": [{"type": "RATE_LIMIT"}]}`, "X-RateLimit-Remaining", "9"), 0},
		"GraphQL, too much content": {answering(t, 200, `{"errors": [{"type": "UNPROCESSABLE", "message": "was submitted too quickly"}]}`), 0},
	} {
		_, err := c.repo.Resolve(t.Context(), "main")
		until, limited := RateLimit(err, now)
		assert.True(t, limited, name)
		if c.wait == 0 {
			assert.Zero(t, until, name)
		} else {
			assert.Equal(t, c.wait, until.Sub(now), name)
		}
	}
}

func TestAForbiddenRequestIsARefusalAndNoLimit(t *testing.T) {
	_, err := answering(t, 403, `{"message": "Resource not accessible by integration"}`).Resolve(t.Context(), "main")
	_, limited := RateLimit(err, time.Now())
	assert.False(t, limited)
	assert.True(t, IsRefusal(err))
}

func TestALabelThatAnotherJobJustCreatedIsARace(t *testing.T) {
	repo := answering(t, 422, `{"message": "Validation Failed", "errors": [{"resource": "Label", "code": "already_exists", "field": "name"}]}`)
	_, err := repo.CreateLabel(t.Context(), "kind/bug")
	assert.True(t, IsRace(err))
}

func TestPartialDataIsAnError(t *testing.T) {
	repo := answering(t, 200, `{"data": {"repository": {"a0": null}}, "errors": [{"message": "Something went wrong", "path": ["repository", "a0"]}]}`)
	_, err := repo.Files(t.Context(), []string{"HEAD:go.mod"})
	assert.ErrorContains(t, err, "Something went wrong")
}

func TestAComparisonThatGitHubCutsShortIsAnError(t *testing.T) {
	_, err := answering(t, 200, `{"total_commits": 2, "commits": [{"sha": "a"}]}`).Between(t.Context(), "b", "c")
	assert.ErrorContains(t, err, "does not show commit", "it should go on to the history, which is empty here")
}
