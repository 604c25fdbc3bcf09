package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database/dbtest"
	"relnote/internal/stage"
	"relnote/internal/stage/stagetest"
	"relnote/internal/standin"
)

// deliver posts a pull_request event that is signed with secret, or unsigned if that is "".
func (w *world) deliver(payload, secret string) int {
	request, err := http.NewRequest(http.MethodPost, w.URL+"/api/github/hook", strings.NewReader(payload))
	require.NoError(w.t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Expect", "100-continue") // so that an early refusal can be read
	request.Header.Set("X-GitHub-Event", "pull_request")
	request.Header.Set("X-GitHub-Delivery", "by-hand")
	if secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte(payload))
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
	status, _ := w.send(request)
	return status
}

func (w *world) lastDelivery(event, action string) standin.Delivery {
	for _, d := range slices.Backward(w.Hub.Deliveries()) {
		if d.Event == event && d.Action == action {
			return d
		}
	}
	require.FailNow(w.t, "no such delivery", "%s.%s", event, action)
	return standin.Delivery{}
}

func TestBadDeliveriesAreRefusedWithoutEffect(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.SetDeliveryFaults(standin.DeliveryFaults{Drop: 1})
		pr := w.open("")
		payload, secret := string(w.lastDelivery("pull_request", "opened").Payload), w.Hub.App().WebhookSecret

		assert.Empty(t, w.cost(func() {
			refusals := []int{http.StatusBadRequest, http.StatusUnauthorized}
			assert.Contains(t, refusals, w.deliver(payload, ""))
			assert.Contains(t, refusals, w.deliver(payload, "another secret"))
			assert.Equal(t, http.StatusBadRequest, w.deliver(payload[:len(payload)/2], secret))
			assert.Equal(t, http.StatusRequestEntityTooLarge, w.deliver(payload+strings.Repeat(" ", 25<<20), secret))
		}))

		assert.Equal(t, http.StatusOK, w.deliver(payload, secret))
		w.Settle()
		w.fails(pr)
	})
}

func TestTheLogHoldsNoSecret(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.RevokeTokens()
		w.Hub.Once("access_tokens", standin.Fault{Status: http.StatusInternalServerError})
		w.Hub.Once("mutation", standin.Fault{LoseReply: true})
		w.fix("Fixed a crash.")
		w.deliver("{}", "another secret")

		app, log := w.Hub.App(), w.Log.String()
		require.Contains(t, log, `"error"`)
		assert.NotRegexp(t, `gh[su]_|eyJ`, log, "a token or a JWT")
		secrets := []string{app.WebhookSecret, app.ClientSecret, strings.Split(app.PrivateKey, "\n")[1]}
		if database, err := url.Parse(w.Env["RELNOTE_DATABASE"]); err == nil && database.User != nil {
			password, _ := database.User.Password()
			secrets = append(secrets, password)
		}
		for _, secret := range secrets {
			assert.NotContains(t, log, secret)
		}
	})
}

func TestAFailureIsLoggedWithItsDeliveryRepositoryAndPullRequest(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.Once("mutation", standin.Fault{Status: http.StatusBadGateway})
		pr := w.open("")

		type fields struct {
			Delivery   string `json:"github_delivery_id"`
			Repository string `json:"github_repository"`
			Pull       int    `json:"github_pr_num"`
		}
		var failures []fields
		for line := range strings.Lines(w.Log.String()) {
			var f fields
			require.NoError(t, json.Unmarshal([]byte(line), &f), line)
			if strings.Contains(line, `"error":`) {
				failures = append(failures, f)
			}
		}
		assert.Equal(t, []fields{{w.lastDelivery("pull_request", "opened").GUID, "example/widget", pr.Number}}, failures)
	})
}

func TestProbesAndMetrics(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.Protect("*")
		w.fix("Left waiting.")
		for _, path := range []string{"/healthz", "/readyz"} {
			status, _ := w.get(path)
			assert.Equal(t, http.StatusOK, status, path)
		}

		_, metrics := w.get("/metrics")
		for _, sample := range []string{
			`relnote_queue_depth 1`,
			`relnote_queue_oldest_seconds \d`,
			`relnote_deliveries_total{code="200"} [1-9]`,
			`relnote_jobs_total{kind="pull",outcome="success"} [1-9]`,
			`relnote_jobs_total{kind="drafts",outcome="refused"} [1-9]`,
			`relnote_github_requests_total{api="graphql",status="200"} [1-9]`,
			fmt.Sprintf(`relnote_github_rate_limit_remaining{api="graphql",installation="%d"} 5000`, w.installation),
		} {
			assert.Regexp(t, "(?m)^"+sample, metrics)
		}
		assert.NotRegexp(t, "example|widget", metrics)
	})
}

// This one is not parallel, as all tests share the PostgreSQL server.
func TestWithTheDatabaseDownDeliveriesFailUntilItIsBack(t *testing.T) {
	w := &world{Stage: stagetest.Start(t, stage.Options{Database: dbtest.Postgres(t)}), t: t}
	w.repo = createRepo(t, w.Hub, "example/widget")
	w.install()

	restart := dbtest.StopPostgres(t)
	pr := w.repo.Open(bugFix("Fixed a crash."))
	require.NoError(t, w.Hub.Settle(t.Context()))
	opened := w.lastDelivery("pull_request", "opened")
	assert.GreaterOrEqual(t, opened.Status, http.StatusInternalServerError)
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/metrics": http.StatusOK, "/readyz": http.StatusServiceUnavailable} {
		status, _ := w.get(path)
		assert.Equal(t, want, status, path)
	}

	restart()
	w.await(func() bool {
		w.Hub.Redeliver(opened)
		return len(pr.Checks()) > 0
	})
	w.passes(pr)
}
