package bench

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/database"
	"relnote/internal/setup"
	"relnote/internal/stage"
	"relnote/internal/standin"
)

// draftDelay is just long enough for a merge's two events to share a run, as they do by default.
const draftDelay = 30 * time.Millisecond

// unpaced takes out the waits that the server makes on purpose, leaving its work.
var unpaced = map[string]string{"RELNOTE_DRAFT_DELAY": draftDelay.String(), "RELNOTE_WRITES_PER_MINUTE": "0"}

// world is a stand-in with one repository, and perhaps a server.
type world struct {
	b      *testing.B
	hub    *standin.Hub
	repo   *standin.Repo
	server *process
	db     *database.DB
	// opened and tags count the pull requests and the releases.
	opened, tags int
}

func newWorld(b *testing.B) *world {
	hub, err := standin.Start()
	require.NoError(b, err)
	b.Cleanup(hub.Close)
	w := &world{b: b, hub: hub}
	w.daysAgo(1000, func() { w.repo = hub.CreateRepo("example/widget") })
	w.repo.Grant("maintainer", standin.Write)
	return w
}

func (w *world) daysAgo(days int, acts func()) { w.hub.At(time.Now().AddDate(0, 0, -days), acts) }

// past makes a release of ten pull requests every third day.
func (w *world) past(releases int) {
	for i := range releases {
		w.daysAgo(3*(releases-i)+10, func() {
			for range 10 {
				w.open().Merge("maintainer", standin.Squash)
			}
			w.tags++
			w.repo.Tag("maintainer", fmt.Sprintf("v1.%d.0", w.tags), "main")
		})
	}
}

// upcoming merges pull requests after the last release.
func (w *world) upcoming(pulls int) {
	w.daysAgo(5, func() {
		for range pulls {
			w.open().Merge("maintainer", standin.Squash)
		}
	})
}

func (w *world) open() *standin.Pull {
	w.opened++
	kinds, groups := []string{"bug", "feature", "bug", "cleanup", "documentation"}, []string{"cli", "network", "storage"}
	return w.repo.Open(standin.Proposal{
		Author: fmt.Sprint("contributor-", w.opened%50), Title: fmt.Sprint("Retry uploads, part ", w.opened), Body: description(note(w.opened), 3),
		Fork: true, Labels: []string{"kind/" + kinds[w.opened%len(kinds)], "sig/" + groups[w.opened%len(groups)]},
	})
}

// drafted counts the notes in the upcoming release's draft.
func (w *world) drafted() int {
	c := config.Default().Draft
	text, _ := w.repo.File(c.Branch, strings.Replace(c.Path, "{release}", fmt.Sprintf("v1.%d.0", w.tags+1), 1))
	return strings.Count(text, noteOpening)
}

// serve starts "bot serve" on a new database, with the default settings but for env.
func (w *world) serve(env map[string]string) {
	settings := w.hub.Env()
	maps.Copy(settings, env)
	settings["RELNOTE_DATABASE"] = filepath.Join(w.b.TempDir(), "relnote.db")
	w.server = startProcess(w.b, bot(w.b, settings, "serve"), "RELNOTE_LISTEN")
	w.hub.SetHookURL(w.server.url() + setup.HookPath)
	db, err := database.Open(w.b.Context(), settings["RELNOTE_DATABASE"])
	require.NoError(w.b, err)
	w.b.Cleanup(func() { db.Close() })
	w.db = db
	w.settle()
}

func (w *world) install() {
	w.hub.Install("example")
	w.settle()
}

func (w *world) settle() {
	ctx, cancel := context.WithTimeout(w.b.Context(), time.Minute)
	defer cancel()
	require.NoError(w.b, stage.Settle(ctx, w.hub, w.db))
}

// measure times act, which returns when its result shows. CPU time and requests also cover the echoes.
func (w *world) measure(act func()) figures {
	w.hub.ResetRequests()
	cpu, start := w.server.cpu(), time.Now()
	act()
	took := time.Since(start)
	w.settle()
	return figures{wallTime: float64(took), "cpu-ms": milliseconds(w.server.cpu() - cpu), "requests": float64(len(w.hub.Requests()))}
}

const noteOpening = "Fixed a race"

func note(n int) string {
	return fmt.Sprintf("%s in which `widget upload --retries=%d` lost the last chunk of a file if the server restarted meanwhile.", noteOpening, n)
}

// description is a filled-in template, of about 400 bytes for each section of prose.
func description(note string, sections int) string {
	const section = "#### What this changes, and why\n\n<!-- Describe the change, and link to the issues that it closes. -->\n\n" +
		"The uploader took a closed connection for the **end of the stream**, so `Flush` returned early. " +
		"See the [design](https://example.com/design) for the states.\n\n" +
		"- [x] Tests cover the retry\n- [ ] The manual is updated\n\n```console\n$ widget upload big.tar\nerror: short write\n```\n\n"
	return strings.Repeat(section, sections) + "#### Release note\n\n```release-note\n" + note + "\n```\n"
}
