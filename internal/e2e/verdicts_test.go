package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/standin"
	"relnote/notes"
)

func TestTheNoneLabelCountsOnlyIfSomeoneAskedForIt(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("status_labels: true\nexempt: {labels: [skip]}")
		status, byHand := w.open("", "kind/bug", "skip"), w.open("", "kind/bug", "skip", notes.LabelNone)
		byBody, byComment := w.open("/release-note-none", "kind/bug", "skip"), w.open("", "kind/bug", "skip")
		w.comment(status, stranger, "/release-note-none")
		w.comment(byComment, triager, "/release-note-none")
		require.Contains(t, status.Labels(), notes.LabelNone)

		w.Hub.Unheard(func() {
			for _, pr := range w.repo.Pulls() {
				pr.Unlabel(maintainer, "skip")
			}
		})
		w.loseDatabase()
		w.Settle()
		w.fails(status)
		assert.NotContains(t, status.Labels(), notes.LabelNone)
		for _, pr := range []*standin.Pull{byHand, byBody, byComment} {
			w.passes(pr)
		}
	})
}

func TestARemovalOutlastsTheBodysLine(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		var pr *standin.Pull
		w.Hub.Unheard(func() { pr = w.repo.Open(standin.Proposal{Body: "/kind bug\n" + block("Added exports.")}) })
		w.comment(pr, maintainer, "/remove-kind bug\n/kind feature")
		w.Hub.Unheard(func() {
			for range 51 { // more than one page of the timeline
				pr.Label(maintainer, "area/cache")
				pr.Unlabel(maintainer, "area/cache")
			}
		})
		pr.Push(contributor, nil)
		w.Settle()
		assert.Equal(t, []string{"kind/feature"}, pr.Labels())
	})
}

func TestChecksFollowWhatTheyPickOrRevert(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		parent := w.open("", "kind/bug")
		pick := w.propose(standin.Proposal{Base: "release-1.4", Body: fmt.Sprintf("Backport of #%d", parent.Number)})
		revert := w.open(fmt.Sprintf("Reverts example/widget#%d\n\n", parent.Number)+block("NONE"), "kind/bug")
		w.fails(pick)

		w.edit(parent, contributor, block("Fixed a crash."))
		assert.Contains(t, w.passes(pick), "Fixed a crash.")
		assert.NotContains(t, w.passes(revert), "withdraws")

		w.merge(parent)
		assert.Contains(t, w.passes(revert), "withdraws")
		w.comment(parent, maintainer, "/release-note-edit\n"+block("Fixed a leak."))
		assert.Contains(t, w.passes(pick), "Fixed a leak.")
	})
}

func TestCommandsStayCheapAmongManyLabels(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.CreateLabel(numbered("area/part-%03d", 350)...)
		pr := w.open(block("Fixed a crash."))
		assert.Len(t, w.cost(func() { pr.Comment(contributor, "/kind documentation\n/area part-340") }), 2)
		assert.Len(t, w.cost(func() { pr.Edit(contributor, "/area part-341\n"+block("Fixed a crash.")) }), 2)
		assert.Equal(t, []string{"area/part-340", "area/part-341", "documentation"}, pr.Labels())

		w.configure("commands: false")
		assert.Empty(t, w.cost(func() { pr.Comment(contributor, "/kind bug") }))
	})
}

func TestTheCommentAndCheckFollowTheConfiguration(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("kinds: {required: never}")
		pr := w.open(block("Fixed a crash."))
		w.configure("report: both")
		w.fails(pr)
		assert.Len(t, pr.AppComments(), 1)

		w.configure("report: comment")
		w.concludes(pr, "neutral")
		written := len(pr.Checks())
		w.edit(pr, contributor, block("Fixed a leak."))
		assert.Len(t, pr.Checks(), written)
	})
}

func TestARefusedLabelDoesNotWithholdTheCheck(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.Intercept(func(r standin.Request) standin.Fault {
			if strings.Contains(r.String(), "/labels") {
				return standin.Fault{Status: http.StatusForbidden}
			}
			return standin.Fault{}
		})
		pr := w.open("/kind design\n/sig node\n" + block("Added a proposal."))
		w.fails(pr)
		assert.Equal(t, []string{"sig/node"}, pr.Labels())
	})
}

func TestARefusedCommandStaysRefusedAndItsReplyFollowsEdits(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/bug")
		id := pr.Comment(contributor, "/release-note-none")
		w.Settle()
		w.edit(pr, contributor, "")
		w.loseDatabase()
		for _, delivery := range w.Hub.Deliveries() {
			w.Hub.Redeliver(delivery)
		}
		w.Settle()
		w.fails(pr)

		pr.EditComment(contributor, id, "/kind bugg")
		w.Settle()
		assert.Contains(t, pr.AppComments()[0].Body, "bugg")
	})
}

func TestTheAuthorsCommandOnAClosedPullRequestStaysVoidOnceItIsReopened(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.propose(bugFix("Fixed a crash."))
		w.Hub.Hold()
		pr.Close(maintainer)
		pr.Comment(contributor, "/kind feature")
		pr.Reopen(maintainer)
		w.Hub.Release()
		w.Settle()
		assert.Equal(t, []string{"kind/bug"}, pr.Labels())
	})
}

func TestARefusedLineOfAPassingBodyGetsOneReply(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("/kind bugg\n"+block("Fixed a crash."), "kind/cleanup")
		pr.Push(contributor, nil)
		w.Settle()
		require.Len(t, pr.AppComments(), 1)
		assert.Contains(t, pr.AppComments()[0].Body, "bugg")
		w.edit(pr, contributor, block("Fixed a crash."))
		assert.Empty(t, pr.AppComments())
	})
}

func TestDeletingALabelIsNoticedIfItBears(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/bug", "approved")
		assert.Empty(t, w.cost(func() { w.repo.DeleteLabel("approved") }))
		w.repo.DeleteLabel("kind/bug")
		w.Settle()
		w.fails(pr)
	})
}

func TestAFirstFileThatIsBrokenLeavesTheOwnersInForce(t *testing.T) {
	runUninstalled(t, func(_ *testing.T, w *world) {
		w.beside("example/.github").repo.Commit(maintainer, "main", "Configure relnote", standin.Files{config.Path: "enforce: false"})
		w.configure("enforce: [")
		w.install()
		w.concludes(w.open(""), "neutral")
	})
}

func TestAPushThatReadsLagBehindGetsOneCheck(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.propose(bugFix("Fixed a crash."))
		w.Hub.SetLag(time.Second)
		pr.Push(contributor, nil)
		w.Settle()
		w.passes(pr)
		assert.LessOrEqual(t, len(pr.Checks()), 2)
	})
}

func TestARerunGivesTheCommentThatASweepHeldBack(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		pr := w.open("")
		w.install()
		require.Empty(t, pr.AppComments())
		pr.Rerun(maintainer)
		w.Settle()
		assert.Len(t, pr.AppComments(), 1)
	})
}
