package standin_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

// world is example/widget with the App installed, seen through go-github.
type world struct {
	*standin.Hub
	t            testing.TB
	repo         *standin.Repo
	installation int64
	app, client  *github.Client
}

func newWorld(t testing.TB) *world {
	hub, err := standin.Start()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	w := &world{Hub: hub, t: t, repo: hub.CreateRepo("example/widget"), installation: hub.Install("example")}
	w.app, err = w.creator(hub.App().PrivateKey).NewAppClient()
	require.NoError(t, err)
	w.client, err = w.creator(hub.App().PrivateKey).NewInstallationClient(w.installation)
	require.NoError(t, err)
	return w
}

func (w *world) creator(key string) githubapp.ClientCreator {
	env := w.Env()
	return githubapp.NewClientCreator(env["GITHUB_V3_API_URL"], env["GITHUB_V4_API_URL"], w.App().ID, []byte(key))
}

func (w *world) as(token string) *github.Client {
	client, err := w.creator("").NewTokenClient(token)
	require.NoError(w.t, err)
	return client
}

// graphQL returns the whole reply. $repo is the repository's id.
func (w *world) graphQL(document string, variables map[string]any) string {
	if variables == nil {
		variables = map[string]any{}
	}
	variables["repo"] = w.repo.NodeID
	req, err := w.client.NewRequest(http.MethodPost, w.Env()["GITHUB_V4_API_URL"], map[string]any{"query": document, "variables": variables})
	require.NoError(w.t, err)
	var reply json.RawMessage
	_, err = w.client.Do(w.t.Context(), req, &reply)
	require.NoError(w.t, err)
	return string(reply)
}

// read selects fields of the repository.
func (w *world) read(selection string) string {
	var reply struct {
		Data   struct{ Node json.RawMessage }
		Errors []json.RawMessage
	}
	text := w.graphQL(`query($repo: ID!) { node(id: $repo) { ... on Repository { `+selection+` } } }`, nil)
	require.NoError(w.t, json.Unmarshal([]byte(text), &reply))
	require.Empty(w.t, reply.Errors, text)
	return string(reply.Data.Node)
}

// listen sets the hook URL. The function returns the events since its last call.
func (w *world) listen() func() []any {
	var mu sync.Mutex
	var events []any
	secret := []byte(w.App().WebhookSecret)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		payload, err := github.ValidatePayload(r, secret)
		assert.NoError(w.t, err)
		event, err := github.ParseWebHook(github.WebHookType(r), payload)
		assert.NoError(w.t, err)
		mu.Lock()
		defer mu.Unlock()
		events = append(events, event)
	}))
	w.t.Cleanup(server.Close)
	w.SetHookURL(server.URL)
	return func() []any {
		require.NoError(w.t, w.Settle(w.t.Context()))
		mu.Lock()
		defer mu.Unlock()
		heard := events
		events = nil
		return heard
	}
}

func only[T any](events []any) []*T {
	var found []*T
	for _, event := range events {
		if e, ok := event.(*T); ok {
			found = append(found, e)
		}
	}
	return found
}

func statusOf(t *testing.T, err error) int {
	var refusal *github.ErrorResponse
	require.ErrorAs(t, err, &refusal)
	return refusal.Response.StatusCode
}

func get(t *testing.T, url string) string {
	resp, err := http.Get(url)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return string(body)
}

func BenchmarkBuildHistory(b *testing.B) {
	for b.Loop() {
		w := newWorld(b)
		for i := range 5000 {
			w.repo.Open(standin.Proposal{Labels: []string{"kind/bug"}}).Merge("maintainer", standin.Method(i%3))
		}
	}
}

func BenchmarkListPulls(b *testing.B) {
	w := newWorld(b)
	for range 5000 {
		w.repo.Open(standin.Proposal{Labels: []string{"kind/bug"}}).Merge("maintainer", standin.Squash)
	}
	for b.Loop() {
		w.read(`pullRequests(states: MERGED, first: 100, orderBy: {field: UPDATED_AT, direction: DESC}) {
			nodes { body mergeCommit { oid } labels(first: 100) { nodes { name } } files(first: 100) { nodes { path } } } }`)
	}
}
