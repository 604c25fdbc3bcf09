package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

// within asserts that acts cost at most so many requests. Their deliveries arrive together,
// as those of one act do on GitHub, within the draft delay.
func (w *world) within(budget int, what string, acts func()) {
	w.t.Helper()
	requests := w.cost(func() {
		w.Hub.Hold()
		acts()
		w.Hub.Release()
	})
	w.t.Logf("%s: %d of %d", what, len(requests), budget)
	assert.LessOrEqual(w.t, len(requests), budget, "%s:\n%s", what, strings.Join(requests, "\n"))
}

// familiar gives the repository a manifest and a draft, and the server a draft delay.
func (w *world) familiar() {
	w.repo.DeleteTag(maintainer, "v1.4.0")
	w.tag("v1.4.0", w.repo.Commit(maintainer, "main", "Add a module", goMod("example.com/kept v1.0.0")))
	w.fix("Fixed the first thing.")
	w.set("RELNOTE_DRAFT_DELAY", "1s")
}

func TestIrrelevantEventsCostNothing(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		merged := w.fix("Fixed a leak.")
		open := w.open(block("Fixed a crash."), "kind/bug")
		for _, pr := range []*standin.Pull{open, merged} {
			w.within(0, "a new title", func() { pr.Retitle(contributor, "Another title") })
			w.within(0, "another label", func() { pr.Label(maintainer, "question") })
			w.within(0, "its removal", func() { pr.Unlabel(maintainer, "question") })
			w.within(0, "a plain comment", func() { pr.Comment(stranger, "Thanks, see docs/start.md") })
			w.within(0, "another bot's command", func() { pr.Comment(maintainer, "/lgtm") })
		}
		w.within(0, "a push to a topic branch", func() { w.repo.Branch(maintainer, "topic", "main") })
		w.within(0, "a tag that is no version", func() { w.repo.Tag(maintainer, "nightly", "main") })
		w.within(0, "closing", func() { open.Close(contributor) })
		w.within(0, "every delivery again", func() {
			for _, delivery := range w.Hub.Deliveries() {
				w.Hub.Redeliver(delivery)
			}
		})
	})
}

func TestAPullRequestsEventsCostTwo(t *testing.T) {
	for _, preset := range []string{"default", "kubernetes"} {
		t.Run(preset, func(t *testing.T) {
			run(t, func(_ *testing.T, w *world) {
				w.repo.CreateLabel("release-note", "needs-kind", "do-not-merge/release-note-label-needed")
				w.configure("preset: " + preset)
				var pr *standin.Pull
				w.within(2, "opened", func() { pr = w.repo.Open(standin.Proposal{Fork: true}) })
				w.within(2, "edited", func() { pr.Edit(contributor, block("Fixed a crash.")) })
				w.within(2, "the author's command", func() { pr.Comment(contributor, "/kind bug") })
				w.within(2, "a maintainer's command", func() { pr.Comment(triager, "/sig node") })
				w.within(2, "a refused command", func() { pr.Comment(contributor, "/kind bugg") })
				w.within(2, "a new note", func() { pr.Comment(triager, "/release-note-edit\n"+block("Fixed a leak.")) })
				w.within(1, "pushed", func() { pr.Push(contributor, nil) })
				w.passes(pr)
			})
		})
	}
}

func TestAMergeCostsTwo(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.familiar()
		for i, method := range []standin.Method{standin.Squash, standin.MergeCommit, standin.Rebase} {
			proposal := bugFix("Fixed a crash.")
			proposal.Files = goMod(fmt.Sprintf("example.com/kept v1.%d.0", i+1))
			pr := w.propose(proposal)
			w.within(2, "merged", func() { pr.Merge(maintainer, method) })
		}
		assert.Len(t, w.shelf()[next], 4)
		assert.Contains(t, w.draft(next), "v1.0.0 → v1.3.0")
	})
}

func TestAPullRequestsLifeCostsTwelve(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.familiar()
		requests := w.cost(func() {
			pr := w.open("")
			w.edit(pr, contributor, block("Fixed a crash."))
			w.comment(pr, contributor, "/kind bug")
			for range 3 {
				pr.Push(contributor, nil)
				w.Settle()
			}
			for _, label := range []string{"lgtm", "approved"} {
				pr.Label(maintainer, label)
				w.Settle()
			}
			for _, remark := range numbered("Remark %d", 5) {
				w.comment(pr, maintainer, remark)
			}
			w.merge(pr)
		})
		t.Logf("a life: %d of 12", len(requests))
		assert.LessOrEqual(t, len(requests), 12, strings.Join(requests, "\n"))
		assert.Equal(t, shelf{next: {1, 2}}, w.shelf())
	})
}

func TestFiftyMergesAtOnce(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.familiar()
		for _, note := range numbered("Fixed bug %d.", 50) {
			w.repo.Open(bugFix(note))
		}
		w.set("RELNOTE_DRAFT_DELAY", "") // the default
		w.within(20, "fifty merges", func() {
			for _, pr := range w.repo.Pulls()[1:] {
				pr.Merge(maintainer, standin.Squash)
			}
		})
		assert.Len(t, w.shelf()[next], 51)
		assert.LessOrEqual(t, len(w.repo.Log(w.draftsBranch))-1, 3, "commits")
	})
}

// mergePast merges n bug fixes. They all change one file, which keeps the stand-in's trees small.
func (w *world) mergePast(n int) {
	w.Hub.At(time.Now().AddDate(0, 0, -7), func() {
		for _, note := range numbered("Fixed bug %d.", n) {
			proposal := bugFix(note)
			proposal.Files = standin.Files{"main.go": note}
			w.repo.Open(proposal).Merge(maintainer, standin.Squash)
		}
	})
}

func TestAFirstSweepOfFifteenHundredMerges(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		w.mergePast(1500)
		w.within(60, "the first sweep", w.install)
		assert.Len(t, w.shelf()[next], 1500)
	})
}

func TestAMergeCostsTheSameWhateverTheDraftsSize(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		const large = 5000
		small := w.beside("example/small")
		small.mergePast(10)
		w.mergePast(large)
		w.install()
		require.Len(t, w.shelf()[next], large)
		require.Greater(t, len(w.draft(next)), 512_000, "more than GraphQL returns of a file")
		w.set("RELNOTE_DRAFT_DELAY", "1s")

		merge := func(w *world) []string {
			pr := w.propose(bugFix("Fixed one more."))
			return w.cost(func() { pr.Merge(maintainer, standin.Squash) })
		}
		assert.Equal(t, merge(small), merge(w))

		w.rewrite(next, "Fixed bug 999.", "Reworded.")
		assert.LessOrEqual(t, len(merge(w)), 3)
		assert.Len(t, w.shelf()[next], large+2)
		assert.Contains(t, w.draft(next), "Reworded.")
	})
}
