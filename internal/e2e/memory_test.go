package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/standin"
)

func TestACorrectionOutlivesItsMakersRoleAndTheDatabase(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		reworded, retracted := w.fix("Fixed a crash."), w.fix("Fixed a leak.")
		w.edit(reworded, triager, block("Fixed a rare crash."))
		w.edit(retracted, triager, block("NONE"))
		w.repo.Revoke(triager)
		w.loseDatabase()
		assert.Equal(t, shelf{next: {reworded.Number}}, w.shelf())
		assert.Contains(t, w.draft(next), w.entry(reworded, "Fixed a rare crash."))
	})
}

func TestAnEditThatDidNotCountStaysOutWhenItsAuthorGainsARole(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.fix("Fixed a crash.")
		w.edit(pr, contributor, block("Planted."))
		w.repo.Grant(contributor, standin.Triage)
		w.edit(pr, maintainer, "Fixes #9.\n"+block("Planted."))
		assert.NotContains(t, w.draft(next), "Planted")
	})
}

func TestErasedHistoryAndALostDatabaseRemoveNoEntry(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		parent, other := w.fix("Fixed a crash."), w.fix("Fixed a leak.")
		pick := w.merge(w.propose(standin.Proposal{Base: "release-1.4", Body: fmt.Sprintf("Backport of #%d", parent.Number)}))
		w.edit(parent, contributor, block("Planted."))
		parent.EraseHistory()
		w.loseDatabase()
		assert.Equal(t, shelf{next: {parent.Number, other.Number}, "v1.4.1": {pick.Number}}, w.shelf())

		w.merge(w.open(fmt.Sprintf("Reverts example/widget#%d\n\n", parent.Number)+block("NONE"), "kind/cleanup"))
		assert.Equal(t, []int{other.Number}, w.shelf()[next])
	})
}

func TestATagRenamesTheDraftOfItsOwnLine(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		w.fix("Fixed a crash.")
		w.merge(w.propose(into("release-1.4", bugFix("Fixed a leak."))))
		w.rewrite(next, "## Changes by Kind", "Words for the next release.\n\n## Changes by Kind")
		w.rewrite("v1.4.1", "## Changes by Kind", "Words for the patch.\n\n## Changes by Kind")
		w.repo.Open(standin.Proposal{Head: "release-1.4", Body: block("NONE")}).Merge(maintainer, standin.MergeCommit)
		w.tag("v2.0.0", "main")
		assert.Contains(t, w.draft("v2.0.0"), "Words for the next release.")
		assert.Contains(t, w.draft("v1.4.1"), "Words for the patch.")
	})
}

func TestDeletingAMistakenTagBringsItsDraftsTextBack(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		first := w.fix("Fixed a crash.")
		w.rewrite(next, "## Changes by Kind", "A few words.\n\n## Changes by Kind")
		w.tag("v1.4.1", "main")
		second := w.fix("Fixed a leak.")
		w.repo.DeleteTag(maintainer, "v1.4.1")
		w.Settle()
		assert.Equal(t, shelf{next: {first.Number, second.Number}}, w.shelf())
		assert.Contains(t, w.draft(next), "A few words.")
	})
}

func TestATagOnOldHistoryIsNoNewRelease(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		old := w.repo.Open(bugFix("Fixed a crash.")).Merge(maintainer, standin.Squash)
		w.repo.Open(bugFix("Fixed a leak.")).Merge(maintainer, standin.Squash)
		w.repo.Tag(maintainer, next, "main")
		w.install()
		w.tag("v1.4.1", old)
		assert.Empty(t, w.shelf())
	})
}
