package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"relnote/internal/standin"
)

func TestATagClosesItsReleaseAtItsCommit(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		var merged []*standin.Pull
		for _, method := range []standin.Method{standin.MergeCommit, standin.Rebase, standin.Squash} {
			pr := w.repo.Open(bugFix("Fixed a crash."))
			pr.Push(contributor, nil)
			pr.Merge(maintainer, method)
			merged = append(merged, pr)
		}
		w.tag("v1.5.0-rc.1", "main")
		w.tag("nightly", "main")
		assert.Equal(t, shelf{next: {1, 2, 3}}, w.shelf())

		w.repo.AnnotatedTag(maintainer, next, merged[1].MergeCommit())
		w.Settle()
		assert.Equal(t, shelf{next: {1, 2}, "v1.6.0": {3}}, w.shelf())
		assert.Contains(t, w.draft("v1.6.0"), "# v1.6.0\n\n## Changelog since v1.5.0\n")

		w.repo.DeleteTag(maintainer, next)
		w.Settle()
		assert.Equal(t, shelf{next: {1, 2, 3}}, w.shelf())
	})
}

func TestAnUnexpectedTagRenamesTheDraftWithItsHandWrittenText(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		inside, outside := w.fix("Fixed A."), w.fix("Fixed B.")
		w.rewrite(next, "## Changes by Kind", "A small release.\n\n## Changes by Kind", "Fixed A.", "Reworded A.", "Fixed B.", "Reworded B.")
		w.tag("v1.4.1", inside.MergeCommit())

		assert.Equal(t, shelf{"v1.4.1": {inside.Number}, next: {outside.Number}}, w.shelf())
		assert.True(t, strings.HasPrefix(w.draft("v1.4.1"), "# v1.4.1\n"))
		assert.Contains(t, w.draft("v1.4.1"), "A small release.")
		assert.Contains(t, w.draft("v1.4.1"), "Reworded A.")
		assert.Contains(t, w.draft(next), "Reworded B.")
		assert.NotContains(t, w.draft(next), "A small release.")
	})
}

func TestAReleaseBranchTakesItsNotesAlong(t *testing.T) {
	for _, branch := range []string{"release-1.5", "release/v1.5", "1.5.x"} {
		t.Run(branch, func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				before, after := w.fix("Fixed A."), w.fix("Fixed B.")
				w.branch(branch, before.MergeCommit())
				onBranch := w.merge(w.repo.Open(into(branch, bugFix("Fixed C."))))
				w.tag(next, branch)
				patch := w.merge(w.repo.Open(into(branch, bugFix("Fixed D."))))
				assert.Equal(t, shelf{next: {before.Number, onBranch.Number}, "v1.5.1": {patch.Number}, "v1.6.0": {after.Number}}, w.shelf())
			})
		})
	}
}

func TestAReleaseBranchMergedForwardListsNothingTwice(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		patch := w.merge(w.repo.Open(into("release-1.4", bugFix("Fixed A."))))
		w.repo.Open(standin.Proposal{Head: "release-1.4", Body: block("NONE")}).Merge(maintainer, standin.MergeCommit)
		w.Settle()
		assert.Equal(t, shelf{"v1.4.1": {patch.Number}}, w.shelf())

		w.tag(next, "main") // now a tag contains it
		assert.Equal(t, shelf{next: {patch.Number}}, w.shelf())
	})
}

func TestAFeatureBranchIsDraftedOnceItReachesALine(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("merged", "main")
		w.branch("squashed", "main")
		part := w.merge(w.repo.Open(into("merged", bugFix("Fixed A."))))
		w.merge(w.repo.Open(into("squashed", bugFix("Fixed B."))))
		assert.Empty(t, w.shelf())

		w.tag(next, w.fix("Fixed C.").MergeCommit())
		w.repo.Open(standin.Proposal{Head: "merged", Body: block("NONE")}).Merge(maintainer, standin.MergeCommit)
		w.merge(w.repo.Open(standin.Proposal{Head: "squashed", Body: block("NONE")}))
		assert.Equal(t, shelf{next: {3}, "v1.6.0": {part.Number}}, w.shelf())
	})
}

func TestATagThatRacesTheWriteOfAMerge(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		first := w.fix("Fixed A.")
		w.Hub.Once("createCommitOnBranch", standin.Fault{Before: func() { w.repo.Tag(maintainer, next, first.MergeCommit()) }})
		w.fix("Fixed B.")
		assert.Equal(t, shelf{next: {1}, "v1.6.0": {2}}, w.shelf())
	})
}

func TestNamesOfUpcomingReleases(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")
		for _, c := range [][2]string{{"patch", "v1.4.1"}, {"major", "v2.0.0"}, {"none", "unreleased"}} {
			w.configure("release: {next: " + c[0] + "}")
			assert.Equal(t, shelf{c[1]: {1}}, w.shelf())
		}

		w.tag("2027.1.4", "main")
		w.fix("Fixed B.")
		assert.Equal(t, shelf{"2027.1.4": {1}, "unreleased": {2}}, w.shelf())
		assert.Contains(t, w.draft("2027.1.4"), "Reworded.")

		w.configure("release: {next: minor}")
		assert.Equal(t, shelf{"2027.1.4": {1}, "2027.2.0": {2}}, w.shelf())
	})
}

func TestAProjectWithoutTagsStartsAtZeroOne(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		w.repo.DeleteTag(maintainer, "v1.4.0")
		w.Hub.CreateRepoWith("example/empty", standin.RepoOptions{Empty: true})
		w.fix("Fixed A.")
		w.install()
		assert.Equal(t, shelf{"v0.1.0": {1}}, w.shelf())
		assert.NotContains(t, w.draft("v0.1.0"), "Changelog since")
	})
}

func TestATagPrefixAndOwnBranchNames(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.tag("api/v0.3.0", "main")
		w.configure(`release: {tag_prefix: api/, branches: ["stable/{major}.{minor}"]}`)
		w.branch("stable/0.3", "main")
		w.branch("release-7.0", "main")
		w.fix("Fixed A.")
		w.tag("v9.0.0", "main")
		w.tag("cli/v8.0.0", "main")
		w.merge(w.repo.Open(into("stable/0.3", bugFix("Fixed B."))))
		assert.Equal(t, shelf{"v0.4.0": {1}, "v0.3.1": {2}}, w.shelf())

		assert.Contains(t, w.publish(standin.Release{Tag: "api/v0.4.0"}), "Fixed A.")
		w.fix("Fixed C.")
		assert.Equal(t, shelf{"v0.4.0": {1}, "v0.3.1": {2}, "v0.5.0": {3}}, w.shelf())
	})
}

func TestHundredsOfTagsAndBranches(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		w.tag("v2.0.0", w.repo.Commit(maintainer, "main", "Release", standin.Files{"VERSION": "2"}))
		for _, tag := range numbered("v1.4.%d", 230) { // newer, but lower
			w.repo.Tag(maintainer, tag, w.repo.Commit(maintainer, "release-1.4", "Patch", standin.Files{"VERSION": tag}))
		}
		for _, branch := range numbered("release-0.%d", 120) {
			w.repo.Branch(maintainer, branch, "v1.4.0")
		}
		w.install()
		w.fix("Fixed A.")
		w.merge(w.repo.Open(into("release-1.4", bugFix("Fixed B."))))
		w.merge(w.repo.Open(into("release-0.99", bugFix("Fixed C."))))
		assert.Equal(t, shelf{"v2.1.0": {1}, "v1.4.231": {2}, "v0.99.0": {3}}, w.shelf())
	})
}

func TestInstallingDraftsWhatWasMergedSinceTheLastTag(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		w.Hub.At(time.Now().AddDate(-1, 0, 0), func() {
			w.repo.Open(bugFix("Released long ago.")).Merge(maintainer, standin.Squash)
			w.repo.Tag(maintainer, next, "main")
			w.repo.Open(bugFix("Merged long ago.")).Merge(maintainer, standin.Rebase)
		})
		w.fix("Merged today.")
		w.install()
		assert.Equal(t, shelf{"v1.6.0": {2, 3}}, w.shelf())
	})
}

func TestRewrittenHistoryLosesNoNote(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		first := w.fix("Fixed A.")
		second := w.fix("Fixed B.")
		w.repo.Branch(maintainer, "rewritten", first.MergeCommit())
		w.repo.ForcePush(maintainer, "main", w.repo.Commit(maintainer, "rewritten", "The same change", second.Changes()))
		w.fix("Fixed C.")
		assert.Equal(t, shelf{next: {1, 2, 3}}, w.shelf())
	})
}

func TestAMovedTagAndADeletedReleaseBranch(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		first, second := w.fix("Fixed A."), w.fix("Fixed B.")
		w.rewrite(next, "Fixed B.", "Reworded.")
		w.branch("release-1.5", first.MergeCommit())
		w.repo.DeleteBranch(maintainer, "release-1.5")
		w.Settle()
		assert.Equal(t, shelf{next: {1, 2}}, w.shelf())

		w.tag(next, first.MergeCommit())
		w.repo.DeleteTag(maintainer, next)
		w.tag(next, second.MergeCommit())
		assert.Equal(t, shelf{next: {1, 2}}, w.shelf())
		assert.Contains(t, w.draft(next), "Reworded.")
	})
}
