package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestTheAuthorSetsAndRemovesLabels(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.comment(pr, contributor, "Thanks!\r\n/kind bug regression\r\n/sig node\r\n/area cache")
		assert.Equal(t, []string{"area/cache", "kind/bug", "kind/regression", "sig/node"}, pr.Labels())
		w.passes(pr)
		assert.Empty(t, pr.AppComments())

		w.comment(pr, contributor, "/remove-kind bug regression\n/remove-sig node\n/remove-area cache")
		assert.Empty(t, pr.Labels())
		w.fails(pr)
	})
}

func TestKindUsesTheRepositorysOwnLabel(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.DeleteLabel("kind/feature")
		pr := w.open(block("Added exports."))
		w.comment(pr, contributor, "/kind feature")
		assert.Equal(t, []string{"enhancement"}, pr.Labels())
		assert.NotContains(t, w.repo.Labels(), "kind/feature")
	})
}

func TestWhoMayGiveCommands(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.Grant("reader", standin.Read)
		pr := w.open(block("NONE"), "kind/cleanup")
		w.comment(pr, stranger, "/kind bug")
		w.comment(pr, "reader", "/remove-kind cleanup\n/release-note-edit\n"+block("Planted."))
		assert.Equal(t, []string{"kind/cleanup"}, pr.Labels())
		assert.Equal(t, block("NONE"), pr.Body())
		assert.Empty(t, pr.AppComments())

		w.comment(pr, triager, "/sig node")
		w.merge(pr)
		w.comment(pr, contributor, "/kind feature")
		w.comment(pr, triager, "/sig cli")
		assert.Equal(t, []string{"kind/cleanup", "sig/cli", "sig/node"}, pr.Labels())
	})
}

func TestQuotedCommandsDoNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.comment(pr, maintainer, "> /kind bug\n\n```\n/kind bug\n```\n<!--\n/kind bug\n-->\nTry /kind bug")
		assert.Empty(t, pr.Labels())
	})
}

func TestARefusalGetsOneReplyWithTheNearestValue(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/cleanup")
		w.comment(pr, contributor, "/kind bugg\n/sig nod")
		pr.Push(contributor, nil)
		w.loseDatabase()

		require.Len(t, pr.AppComments(), 1)
		assert.Regexp(t, `\bbug\b`, pr.AppComments()[0].Body)
		assert.Regexp(t, `\bnode\b`, pr.AppComments()[0].Body)
		assert.Equal(t, []string{"kind/cleanup"}, pr.Labels())
		assert.NotContains(t, w.repo.Labels(), "sig/nod")
	})
}

func TestAFloodOfRefusedCommandsGetsFewReplies(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		slow, fast := w.open(block("NONE"), "kind/cleanup"), w.open(block("NONE"), "kind/cleanup")
		for _, command := range numbered("/kind wrong%d", 8) {
			w.comment(slow, contributor, command)
		}
		for _, command := range numbered("/kind wrong%d", 120) {
			fast.Comment(contributor, command)
		}
		w.comment(fast, contributor, "/kind bug")

		for _, pr := range []*standin.Pull{slow, fast} {
			assert.NotEmpty(t, pr.AppComments())
			assert.LessOrEqual(t, len(pr.AppComments()), 3)
		}
		assert.Contains(t, fast.Labels(), "kind/bug")
	})
}

func TestReleaseNoteNone(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		bare := w.open("", "kind/cleanup")
		w.comment(bare, contributor, "/release-note-none")
		assert.Contains(t, bare.Labels(), "release-note-none")
		w.passes(bare)

		for _, refused := range []*standin.Pull{w.open(block("Fixed a crash."), "kind/bug"), w.open("", "kind/deprecation")} {
			before := len(refused.AppComments())
			w.comment(refused, maintainer, "/release-note-none")
			assert.NotContains(t, refused.Labels(), "release-note-none")
			assert.Len(t, refused.AppComments(), before+1)
		}
	})
}

func TestReleaseNoteEditChangesOnlyTheBlock(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("Before.\n\n"+block("TODO")+"\nAfter.", "kind/bug")
		w.comment(pr, triager, "/release-note-edit\n"+block("Fixed a crash."))
		assert.Equal(t, "Before.\n\n"+block("Fixed a crash.")+"\nAfter.", pr.Body())
		assert.Contains(t, w.passes(pr), "Fixed a crash.")

		w.edit(pr, contributor, block("Fixed a crash on start."))
		w.comment(pr, contributor, "/sig node")
		assert.Equal(t, block("Fixed a crash on start."), pr.Body(), "the old command is not run again")

		bare := w.open("Only prose.", "kind/bug")
		w.comment(bare, contributor, "/release-note-edit\n"+block("Fixed a leak."))
		assert.True(t, strings.HasPrefix(bare.Body(), "Only prose."))
		w.passes(bare)
	})
}

func TestTheBodyNeverReaddsARemovedLabel(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("/kind feature\n" + block("Added exports."))
		assert.Equal(t, []string{"kind/feature"}, pr.Labels())

		pr.Unlabel(maintainer, "kind/feature")
		w.loseDatabase()
		w.edit(pr, contributor, "/kind feature\n"+block("Added exports as CSV."))
		assert.Empty(t, pr.Labels())
		w.fails(pr)
	})
}

func TestCommandsThatArriveOutOfOrderEndAsWritten(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.Hub.Hold()
		pr.Comment(contributor, "/kind feature")
		pr.Comment(contributor, "/remove-kind feature\n/kind bug")
		w.Hub.ReleaseReversed()
		w.Settle()
		assert.Equal(t, []string{"kind/bug"}, pr.Labels())
	})
}

func TestCommandsAmongHundredsOfLabels(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.CreateLabel(numbered("area/part-%03d", 250)...)
		w.repo.CreateLabel("kind/regression", "sig/windows")
		labels := w.repo.Labels()

		pr := w.open(block("Fixed a crash."))
		w.comment(pr, contributor, "/kind regression\n/sig windows\n/area part-240")
		assert.Equal(t, []string{"area/part-240", "kind/regression", "sig/windows"}, pr.Labels())
		assert.Equal(t, labels, w.repo.Labels())
	})
}

func TestAKindBehindAHundredOtherLabelsCounts(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Added exports."), append(numbered("a%03d", 99), "kind/feature")...)
		w.passes(pr)
		w.merge(pr)
		assert.Equal(t, "Feature", headingOf(w.draft(next), pr))
	})
}

func TestTheAuthorsCommandIsJudgedByWhenItWasWritten(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		labelled, reworded := w.open(block("Fixed a crash.")), w.open(block("Fixed a leak."), "kind/bug")
		w.Hub.Hold()
		labelled.Comment(contributor, "/kind bug")
		reworded.Comment(contributor, "/release-note-edit\n"+block("Never seen by whoever merged."))
		labelled.Merge(maintainer, standin.Squash)
		reworded.Merge(maintainer, standin.Squash)
		w.Hub.Release()
		w.Settle()

		assert.Equal(t, "Bug or Regression", headingOf(w.draft(next), labelled))
		assert.Empty(t, labelled.AppComments())
		assert.Equal(t, "Fixed a leak.", w.records(next)[reworded.Number].Text)
	})
}
