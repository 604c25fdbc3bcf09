package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/standin"
)

func TestAMaintainerCorrectsAMergedNote(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr, bare := w.fix("Fixed a crash."), w.merge(w.open(""))
		w.edit(pr, maintainer, block("Added a safe start."))
		w.comment(pr, triager, "/remove-kind bug\n/kind feature")
		assert.Contains(t, w.draft(next), "### Feature\n\n"+w.entry(pr, "Added a safe start."))
		assert.NotContains(t, w.draft(next), "Bug or Regression")

		w.comment(bare, triager, "/kind bug\n/release-note-edit\n"+block("Fixed a leak."))
		w.edit(pr, maintainer, block("NONE"))
		assert.Equal(t, shelf{next: {bare.Number}}, w.shelf())
		assert.Empty(t, w.attention(next))
	})
}

func TestAHandEditYieldsOnlyToReleaseNoteEdit(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.fix("Fixed a crash.")
		w.rewrite(next, "Fixed a crash.", "Reworded by hand.")
		w.edit(pr, maintainer, block("Edited in the body."))
		assert.Contains(t, w.draft(next), w.entry(pr, "Reworded by hand."))

		w.comment(pr, maintainer, "/release-note-edit\n"+block("Set by command."))
		assert.Contains(t, w.draft(next), w.entry(pr, "Set by command."))

		w.rewrite(next, "Set by command.", "Reworded again.")
		w.loseDatabase()
		w.fix("Fixed a leak.")
		assert.Contains(t, w.draft(next), w.entry(pr, "Reworded again."))
	})
}

func TestTheAuthorsTextAfterTheMergeNeverReachesADraft(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		pr := w.fix("Fixed a crash.")
		w.edit(pr, contributor, block("Planted."))
		w.comment(pr, contributor, "/release-note-edit\n"+block("Planted by command."))
		assert.Equal(t, []int{pr.Number}, w.attention(next))

		pr.Label(maintainer, "sig/node")
		w.edit(pr, maintainer, "Fixes #9.\n"+block("Planted.")) // leaves the note as it found it
		w.loseDatabase()
		pick := w.merge(w.propose(standin.Proposal{Base: "release-1.4", Body: fmt.Sprintf("Backport of #%d", pr.Number)}))

		assert.Equal(t, "Fixed a crash.", w.records(next)[pr.Number].Text)
		assert.Equal(t, "Fixed a crash.", w.records("v1.4.1")[pick.Number].Text)
		assert.NotContains(t, w.draft(next)+w.draft("v1.4.1"), "Planted")
	})
}

func TestANoteWhoseHistoryIsErasedIsListedInstead(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		drafted := w.fix("Fixed a leak.")
		var unseen *standin.Pull
		w.Hub.Unheard(func() {
			unseen = w.repo.Open(bugFix("Fixed a crash."))
			unseen.Merge(maintainer, standin.Squash)
			for _, pr := range []*standin.Pull{drafted, unseen} {
				pr.Edit(contributor, block("Planted."))
				pr.EraseHistory()
			}
		})
		w.loseDatabase()

		assert.Equal(t, shelf{next: {drafted.Number}}, w.shelf())
		assert.NotContains(t, w.draft(next), "Planted")
		assert.Contains(t, w.attention(next), unseen.Number)
	})
}

func revertOf(pr *standin.Pull, note string) standin.Proposal {
	return standin.Proposal{Body: fmt.Sprintf("Reverts example/widget#%d\n\n", pr.Number) + block(note), Labels: []string{"kind/cleanup"}}
}

func TestARevertWithdrawsAnEntryAndItsRevertRestoresIt(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr, kept := w.fix("Fixed a crash."), w.fix("Fixed a leak.")
		w.rewrite(next, "Fixed a crash.", "Reworded.")

		revert := w.propose(revertOf(pr, "NONE"))
		assert.Regexp(t, `#\W?1\b`, w.passes(revert))
		w.merge(revert)
		w.loseDatabase()
		assert.Equal(t, shelf{next: {kept.Number}}, w.shelf())

		w.merge(w.repo.Open(revertOf(revert, "NONE")))
		assert.Equal(t, shelf{next: {pr.Number, kept.Number}}, w.shelf())
		assert.Contains(t, w.draft(next), w.entry(pr, "Reworded."))
	})
}

func TestRevertsThatWithdrawNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		released := w.fix("Fixed a crash.")
		w.tag(next, "main")
		w.branch("release-1.5", "main")
		unreleased := w.fix("Fixed a leak.")

		w.merge(w.repo.Open(revertOf(released, "NONE")))
		w.merge(w.repo.Open(into("release-1.5", revertOf(unreleased, "NONE"))))
		w.merge(w.open("Reverts example/other#2\n"+block("NONE"), "kind/cleanup"))
		noted := w.merge(w.repo.Open(revertOf(unreleased, "Took the fix back.")))

		assert.Equal(t, shelf{next: {released.Number}, "v1.6.0": {unreleased.Number, noted.Number}}, w.shelf())
	})
}

func TestARevertUndoneInALaterReleaseIsAnnouncedThere(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr, kept := w.fix("Fixed a crash."), w.fix("Fixed a leak.")
		revert := w.merge(w.repo.Open(revertOf(pr, "NONE")))
		w.tag(next, "main")
		w.merge(w.repo.Open(revertOf(revert, "NONE")))

		want := shelf{next: {kept.Number}, "v1.6.0": {pr.Number}}
		assert.Equal(t, want, w.shelf())
		w.loseDatabase()
		assert.Equal(t, want, w.shelf())
	})
}
