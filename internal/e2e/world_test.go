package e2e

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/database/dbtest"
	"relnote/internal/stage"
	"relnote/internal/stage/stagetest"
	"relnote/internal/standin"
)

const (
	maintainer  = "maintainer"
	triager     = "triager"
	contributor = "contributor"
	stranger    = "stranger"

	// next is the upcoming release of a world's default branch.
	next = "v1.5.0"
)

var seed = flag.Uint64("seed", 1, "seed of the random histories and the chaos run")

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // many tests wait for a retry; the command line may still choose another
	os.Exit(dbtest.Main(m))
}

// world is a running server and the repository example/widget, which is tagged v1.4.0.
// Its helpers that act also wait until the server is idle.
type world struct {
	*stagetest.Stage
	t            *testing.T
	repo         *standin.Repo
	installation int64
	// draftsBranch is where the helpers look for drafts.
	draftsBranch string
}

// run runs a test on both databases, with the App installed.
func run(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	runUninstalled(t, func(t *testing.T, w *world) {
		w.install()
		test(t, w)
	})
}

// runUninstalled is run for a test that makes up a past, and then calls install.
func runUninstalled(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	t.Parallel()
	for name, database := range map[string]func(testing.TB) string{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := stage.Options{Database: database(t), Env: map[string]string{"RELNOTE_LOG_LEVEL": "trace"}}
			w := &world{Stage: stagetest.Start(t, options), t: t, draftsBranch: "relnote/drafts"}
			w.Settle()
			w.repo = createRepo(t, w.Hub, "example/widget")
			test(t, w)
		})
	}
}

// createRepo also has the test fail if the App ever forces a push or commits without a change.
func createRepo(t *testing.T, hub *standin.Hub, name string) *standin.Repo {
	repo := hub.CreateRepo(name)
	repo.Grant(maintainer, standin.Write)
	repo.Grant(triager, standin.Triage)
	repo.CreateLabel("kind/bug", "kind/feature", "kind/cleanup", "sig/node", "sig/cli", "area/cache")
	repo.Tag(maintainer, "v1.4.0", "main")
	t.Cleanup(func() {
		assert.Zero(t, repo.ForcePushes(), "force-pushes")
		assert.Zero(t, repo.EmptyCommits(), "commits without a change")
	})
	return repo
}

func (w *world) install() {
	w.installation = w.Hub.Install("example")
	w.Settle()
}

// beside returns the same world as seen from another repository, which it creates.
func (w *world) beside(name string) *world {
	other := *w
	other.repo = createRepo(w.t, w.Hub, name)
	return &other
}

// loseDatabase restarts the server on an empty database of the same sort.
func (w *world) loseDatabase() {
	location := ""
	if strings.HasPrefix(w.Env["RELNOTE_DATABASE"], "postgres:") {
		location = dbtest.Postgres(w.t)
	}
	w.RestartOn(location)
}

func (w *world) set(variable, value string) {
	w.Env[variable] = value
	w.Restart()
}

func (w *world) configure(yaml string) {
	w.repo.Commit(maintainer, "main", "Configure relnote", standin.Files{config.Path: yaml})
	w.Settle()
}

func block(note string) string { return "```release-note\n" + note + "\n```\n" }

// bugFix is a pull request that passes.
func bugFix(note string) standin.Proposal {
	return standin.Proposal{Body: block(note), Labels: []string{"kind/bug"}}
}

func into(base string, p standin.Proposal) standin.Proposal {
	p.Base = base
	return p
}

func (w *world) propose(p standin.Proposal) *standin.Pull {
	pr := w.repo.Open(p)
	w.Settle()
	return pr
}

// open opens the contributor's pull request from a fork.
func (w *world) open(body string, labels ...string) *standin.Pull {
	return w.propose(standin.Proposal{Fork: true, Body: body, Labels: labels})
}

func (w *world) merge(pr *standin.Pull) *standin.Pull {
	pr.Merge(maintainer, standin.Squash)
	w.Settle()
	return pr
}

// fix opens and merges a bug fix on the default branch.
func (w *world) fix(note string) *standin.Pull { return w.merge(w.repo.Open(bugFix(note))) }

func (w *world) edit(pr *standin.Pull, by, body string) {
	pr.Edit(by, body)
	w.Settle()
}

func (w *world) comment(pr *standin.Pull, by, body string) {
	pr.Comment(by, body)
	w.Settle()
}

func (w *world) tag(name, revision string) {
	w.repo.Tag(maintainer, name, revision)
	w.Settle()
}

func (w *world) branch(name, revision string) {
	w.repo.Branch(maintainer, name, revision)
	w.Settle()
}

func (w *world) publish(r standin.Release) string {
	w.repo.Publish(maintainer, r)
	w.Settle()
	return w.repo.ReleaseBody(r.Tag)
}

// concludes asserts the check's conclusion, and returns all that the check shows.
func (w *world) concludes(pr *standin.Pull, conclusion string) string {
	w.t.Helper()
	check, ok := pr.Check()
	require.True(w.t, ok, "#%d has no check", pr.Number)
	text := check.Title + "\n" + check.Summary + "\n" + check.Text
	assert.Equal(w.t, "release-note completed "+conclusion, check.Name+" "+check.Status+" "+check.Conclusion, "#%d: %s", pr.Number, text)
	return text
}

func (w *world) passes(pr *standin.Pull) string {
	w.t.Helper()
	return w.concludes(pr, "success")
}

func (w *world) fails(pr *standin.Pull) string {
	w.t.Helper()
	return w.concludes(pr, "failure")
}

// cost returns the requests that acts cause, those for the echoes of the App's writes included.
func (w *world) cost(acts func()) []string {
	w.Settle()
	w.Hub.ResetRequests()
	acts()
	w.Settle()
	var requests []string
	for _, r := range w.Hub.Requests() {
		requests = append(requests, r.String())
	}
	return requests
}

// rows counts the rows of a table in the server's database.
func (w *world) rows(tableAndCondition string) (n int) {
	require.NoError(w.t, w.DB.QueryRow(w.t.Context(), "SELECT count(*) FROM "+tableAndCondition).Scan(&n))
	return n
}

func (w *world) send(request *http.Request) (status int, body string) {
	response, err := http.DefaultClient.Do(request)
	require.NoError(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	return response.StatusCode, string(text)
}

func (w *world) get(path string) (status int, body string) {
	request, err := http.NewRequest(http.MethodGet, w.URL+path, nil)
	require.NoError(w.t, err)
	return w.send(request)
}

// numbered returns format filled in with 1 to n.
func numbered(format string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf(format, i+1)
	}
	return names
}
