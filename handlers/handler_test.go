package handlers_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/handlers"
	"relnote/internal/queue"
)

const (
	secret = "a secret"
	origin = `"installation": {"id": 7}, "repository": {"id": 9, "name": "widget", "default_branch": "main"}`
	opened = `{` + origin + `, "action": "opened", "pull_request": {"number": 3, "state": "open", "body": null, "merged_at": null}}`
)

type inbox struct {
	keys []string
	err  error
}

func (i *inbox) Deliver(_ context.Context, _ string, marks ...queue.Mark) error {
	for _, mark := range marks {
		i.keys = append(i.keys, fmt.Sprint(mark.Key, " ", mark.Delay))
	}
	return i.err
}

func request(event, body, key string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("X-GitHub-Event", event)
	r.Header.Set("X-GitHub-Delivery", "delivery")
	if key != "" {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(body))
		r.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	return r
}

func status(handler http.Handler, r *http.Request) int {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w.Code
}

func newHandler(t *testing.T, to *inbox) http.Handler {
	handler, err := handlers.New(to, secret, 2*time.Second)
	require.NoError(t, err)
	return handler
}

func TestEventsBecomeWork(t *testing.T) {
	const issue = `"issue": {"number": 3, "pull_request": {}}, "sender": {"login": "a"}`
	for _, c := range []struct{ event, fields, want string }{
		{"pull_request", `"action": "closed", "pull_request": {"number": 3, "merged_at": "2027-01-01T00:00:00Z"}`, "pull/9/3 0s, drafts/9/ 2s"},
		{"pull_request", `"action": "opened", "pull_request": {"number": 3, "merged_at": null, "body": "half of an emoji: \ud83d"}`, "pull/9/3 0s"},
		{"pull_request", `"action": "assigned", "pull_request": {"number": 3}`, ""},
		{"issue_comment", `"action": "created", "comment": {"body": "/kind bug"}, ` + issue, "pull/9/3 0s"},
		{"issue_comment", `"action": "created", "comment": {"body": "/lgtm\n> /kind bug"}, ` + issue, ""},
		{"issue_comment", `"action": "created", "comment": {"body": "/kind bug"}, "issue": {"number": 3}`, ""},
		{"issue_comment", `"action": "edited", "comment": {"body": "/kind bug", "user": {"login": "a"}}, "changes": {"body": {"from": "/kind bugg"}}, ` + issue, "pull/9/3 0s"},
		{"issue_comment", `"action": "edited", "comment": {"body": "/kind bug\nTypo", "user": {"login": "a"}}, "changes": {"body": {"from": "/kind bug"}}, ` + issue, ""},
		{"issue_comment", `"action": "edited", "comment": {"body": "/kind bug", "user": {"login": "b"}}, "changes": {"body": {"from": ""}}, ` + issue, ""},
		{"merge_group", `"action": "checks_requested", "merge_group": {"head_ref": "refs/heads/gh-readonly-queue/release/1.4/pr-12-abc"}`, "pull/9/12 0s"},
		{"check_suite", `"action": "rerequested", "check_suite": {"head_sha": "abc"}`, "rerun/9/abc 0s"},
		{"check_run", `"action": "completed", "check_run": {"name": "release-note"}`, ""},
		{"push", `"ref": "refs/heads/main", "before": "a", "after": "b", "commits": [{"modified": ["main.go"]}]`, "drafts/9/ 2s"},
		{"push", `"ref": "refs/heads/main", "before": "a", "after": "b", "commits": [{"added": [".github/relnote.yml"]}]`, "drafts/9/ 0s"},
		{"release", `"action": "published", "release": {"body": "Ours."}`, ""},
		{"installation", `"action": "deleted"`, "removal/7/ 0s"},
	} {
		var to inbox
		assert.Equal(t, http.StatusOK, status(newHandler(t, &to), request(c.event, "{"+origin+", "+c.fields+"}", secret)), c.fields)
		assert.Equal(t, c.want, strings.Join(to.keys, ", "), c.fields)
	}
}

func TestBadDeliveriesHaveNoEffect(t *testing.T) {
	var to inbox
	handler, huge := newHandler(t, &to), strings.Repeat(" ", 25<<20)+opened
	unannounced := request("pull_request", huge, secret)
	unannounced.ContentLength = -1
	assert.Equal(t, http.StatusBadRequest, status(handler, request("pull_request", opened, "another secret")))
	assert.Equal(t, http.StatusBadRequest, status(handler, request("pull_request", opened, "")))
	assert.Equal(t, http.StatusBadRequest, status(handler, request("pull_request", opened[:len(opened)-1], secret)))
	assert.Equal(t, http.StatusBadRequest, status(handler, request("pull_request", `{"pull_request": []}`, secret)))
	assert.Equal(t, http.StatusRequestEntityTooLarge, status(handler, request("pull_request", huge, secret)))
	assert.Equal(t, http.StatusRequestEntityTooLarge, status(handler, unannounced))
	for _, malformed := range []string{`{"unread": [1,]}`, `{"unread": tru}`, `{} {}`, `{"unread": ` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + "}"} {
		assert.Equal(t, http.StatusBadRequest, status(handler, request("pull_request", malformed, secret)), "%.20s", malformed)
	}
	assert.Empty(t, to.keys)
}

func TestADeliveryThatIsNotStoredIsNotAcknowledged(t *testing.T) {
	handler := newHandler(t, &inbox{err: errors.New("the disk is full")})
	assert.Equal(t, http.StatusInternalServerError, status(handler, request("pull_request", opened, secret)))
}

func TestAnEmptySecretIsRefused(t *testing.T) {
	_, err := handlers.New(&inbox{}, "", 0)
	assert.ErrorContains(t, err, "secret")
}

func TestLargeBodiesShareABudgetThatSparesUsualOnes(t *testing.T) {
	handler, large := newHandler(t, &inbox{}), strings.Repeat(" ", 20<<20)+opened
	reader, writer := io.Pipe()
	stalled, done := request("pull_request", "", secret), make(chan int)
	stalled.Body, stalled.ContentLength = reader, -1
	go func() { done <- status(handler, stalled) }()
	_, err := io.WriteString(writer, large)
	require.NoError(t, err)

	assert.Equal(t, http.StatusServiceUnavailable, status(handler, request("pull_request", large, secret)))
	assert.Equal(t, http.StatusOK, status(handler, request("pull_request", opened, secret)))
	require.NoError(t, writer.Close())
	assert.Equal(t, http.StatusBadRequest, <-done)
	assert.Equal(t, http.StatusOK, status(handler, request("pull_request", large, secret)))
}
