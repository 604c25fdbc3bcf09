package bench

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v56/github"
	"github.com/stretchr/testify/require"

	"relnote/internal/setup"
	"relnote/internal/standin"
)

const (
	eventSize = 26 << 10
	// The events' templates have these in place of an edit's number and time.
	firstEdit = 1_000_000
	someTime  = "2001-01-01T00:00:00Z"
)

// editor edits notes on the stand-in and makes the events itself, since encoding
// each would take the stand-in longer than a server takes to decode it.
type editor struct {
	*world
	pulls     []*standin.Pull
	templates [][]byte

	mu    sync.Mutex
	edits int
	clock time.Time
}

// newEditor opens pull requests in a world that has an installed server.
func newEditor(w *world, pulls int) *editor {
	e := &editor{world: w, edits: firstEdit}
	for range pulls {
		pull := w.open()
		pull.Edit(pull.Author(), description(note(firstEdit), 3))
		e.pulls = append(e.pulls, pull)
	}
	require.NoError(w.b, w.hub.Settle(w.b.Context()))
	for _, d := range w.hub.Deliveries() {
		if d.Event == "pull_request" && d.Action == "edited" {
			var event github.PullRequestEvent
			require.NoError(w.b, json.Unmarshal(d.Payload, &event))
			e.clock = event.PullRequest.UpdatedAt.Add(time.Hour)
			e.templates = append(e.templates, e.fullSize(event))
		}
	}
	require.Len(w.b, e.templates, pulls)
	return e
}

// fullSize adds the fields that GitHub sends and the stand-in leaves out, and then reviewers.
func (e *editor) fullSize(event github.PullRequestEvent) []byte {
	p := event.PullRequest
	require.NoError(e.b, p.UpdatedAt.UnmarshalText([]byte(someTime)))
	fill(p)
	fill(p.User)
	fill(event.Sender)
	for _, repo := range []*github.Repository{event.Repo, p.Base.Repo, p.Head.Repo} {
		fill(repo)
		fill(repo.Owner)
	}
	for {
		payload, err := json.Marshal(event)
		require.NoError(e.b, err)
		if len(payload) >= eventSize {
			return payload
		}
		p.RequestedReviewers = append(p.RequestedReviewers, event.Sender)
	}
}

// fill gives a value to each number, flag and URL that a go-github struct lacks.
func fill[T any](object *T) {
	for field, value := range reflect.ValueOf(object).Elem().Fields() {
		if value.Kind() != reflect.Pointer || !value.IsNil() {
			continue
		}
		switch kind := field.Type.Elem().Kind(); {
		case kind == reflect.Int || kind == reflect.Bool:
			value.Set(reflect.New(field.Type.Elem()))
		case kind == reflect.String && strings.HasSuffix(field.Name, "URL"):
			value.Set(reflect.ValueOf(new("https://api.example.com/repos/example/widget/" + strings.ToLower(field.Name))))
		}
	}
}

// edit changes the next pull request's note and returns the event.
func (e *editor) edit() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.edits++
	i := e.edits % len(e.pulls)
	e.hub.At(e.clock, func() {
		e.hub.Unheard(func() { e.pulls[i].Edit(e.pulls[i].Author(), description(note(e.edits), 3)) })
	})
	e.clock = e.clock.Add(time.Second)
	payload := bytes.Replace(e.templates[i], fmt.Append(nil, "retries=", firstEdit), fmt.Append(nil, "retries=", e.edits), 1)
	return bytes.Replace(payload, []byte(someTime), e.clock.UTC().AppendFormat(nil, time.RFC3339), 1)
}

// deliver signs and posts an event, and fails unless it is acknowledged.
func deliver(client *http.Client, to *process, secret string, payload []byte) error {
	request, err := http.NewRequest(http.MethodPost, to.url()+setup.HookPath, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(payload)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-GitHub-Event", "pull_request")
	request.Header.Set("X-GitHub-Delivery", rand.Text())
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode == http.StatusOK {
		return err
	}
	return fmt.Errorf("the delivery got %s", response.Status)
}
