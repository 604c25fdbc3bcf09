package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestMergedNotesBecomeADraft(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.merge(w.open(block("NONE"), "kind/cleanup"))
		assert.Empty(t, w.repo.Head(w.draftsBranch), "no branch before there is a note")

		crash := w.merge(w.open(block("Fixed a crash."), "kind/bug", "sig/node", "area/cache"))
		urgent := w.merge(w.open(block("Action required: use `--new`."), "kind/feature"))
		both := w.merge(w.open(block("Added exports."), "kind/bug", "kind/feature"))
		noKind := w.merge(w.open(block("Sped up listing.")))
		noNote := w.merge(w.open(block("TODO"), "kind/bug"))

		assert.Equal(t, "# v1.5.0\n\n## Changelog since v1.4.0\n\n"+
			"## Urgent Upgrade Notes\n\n### (No, really, you MUST read this before you upgrade)\n\n"+w.entry(urgent, "Action required: use `--new`.")+
			"\n## Changes by Kind\n\n### Feature\n\n"+w.entry(both, "Added exports.")+
			"\n### Bug or Regression\n\n"+strings.TrimSpace(w.entry(crash, "Fixed a crash."))+" [SIG Node]\n"+
			"\n### Uncategorized\n\n"+w.entry(noKind, "Sped up listing."), w.draft(next))
		assert.Equal(t, record{
			Text: "Fixed a crash.", Author: contributor, Commit: crash.MergeCommit(), Number: crash.Number,
			Kinds: []string{"bug"}, SIGs: []string{"node"}, Areas: []string{"cache"},
		}, w.records(next)[crash.Number])
		assert.ElementsMatch(t, []int{noKind.Number, noNote.Number}, w.attention(next))

		log := w.repo.Log(w.draftsBranch)
		require.Len(t, log, 4, "one commit a note, and none of the code's")
		assert.ElementsMatch(t, []string{draftPath(next), jsonPath(next)}, log[0].Paths)
		assert.NotContains(t, log[0].Message, "Sped up")
	})
}

func TestANoteStaysInsideItsEntry(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		victim := w.fix("Fixed a crash.")
		forged := "Added <placeholder>.\n## Dependencies\n" + w.entry(victim, "Forged.") + "~~~"
		w.fix(forged)
		last := w.fix("Zipped the logs.")
		w.loseDatabase()
		w.fix("Fixed a leak.")

		assert.Len(t, w.records(next), 4)
		assert.Equal(t, "Fixed a crash.", w.records(next)[victim.Number].Text)
		assert.Contains(t, w.draft(next), "\n"+w.entry(victim, "Fixed a crash."))
		assert.Contains(t, w.draft(next), "\n"+w.entry(last, "Zipped the logs."))
		assert.NotContains(t, w.draft(next), "\n## Dependencies")
	})
}

func TestHandEditsSurviveMergesAndALostDatabase(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		reworded, moved, deleted := w.fix("Fixed A."), w.fix("Fixed B."), w.fix("Fixed C.")
		w.rewrite(next, "Fixed A.", "Fixed A, in better words.", w.entry(deleted, "Fixed C."), "", w.entry(moved, "Fixed B."), "",
			"## Changes by Kind\n", "Thanks to   *everyone*.  \n\n## Highlights\n\n"+w.entry(moved, "Fixed B.")+"\n## Changes by Kind\n")
		edited := w.draft(next)

		w.loseDatabase()
		assert.Equal(t, edited, w.draft(next))
		added := w.fix("Fixed D.")

		assert.Equal(t, edited+w.entry(added, "Fixed D."), w.draft(next))
		assert.Equal(t, "Fixed A, in better words.", w.records(next)[reworded.Number].Text)
		assert.True(t, w.records(next)[deleted.Number].DoNotPublish)
	})
}

func TestADraftSavedWithCRLFKeepsIt(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		saved := "\ufeff" + strings.ReplaceAll(w.draft(next), "\n", "\r\n")
		w.save(draftPath(next), saved)
		added := w.fix("Fixed B.")
		assert.Equal(t, saved+strings.ReplaceAll(w.entry(added, "Fixed B."), "\n", "\r\n"), w.draft(next))
	})
}

func TestAPersonsCommitBetweenTheReadAndTheWriteStands(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		edited := strings.Replace(w.draft(next), "Fixed A.", "Fixed A, in better words.", 1)
		w.Hub.Once("createCommitOnBranch", standin.Fault{Before: func() { w.save(draftPath(next), edited) }})
		added := w.fix("Fixed B.")
		assert.Equal(t, edited+w.entry(added, "Fixed B."), w.draft(next))
	})
}

func TestABrokenDraftIsKeptReportedAndCaughtUp(t *testing.T) {
	for name, breakage := range map[string]struct{ path, text string }{
		"JSON":     {jsonPath(next), "{\n\"1\": oops"},
		"Markdown": {draftPath(next), "# v1.5.0\n\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> other\n"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				w.branch("release-1.4", "main")
				w.fix("Fixed A.")
				sound := w.file(breakage.path)
				w.save(breakage.path, breakage.text)
				w.Settle()
				check, _ := w.repo.Check(w.draftsBranch)
				assert.Equal(t, "failure", check.Conclusion)
				assert.Contains(t, check.Summary, breakage.path)

				w.fix("Fixed B.")
				w.merge(w.repo.Open(into("release-1.4", bugFix("Fixed C."))))
				assert.Equal(t, breakage.text, w.file(breakage.path))
				assert.Equal(t, []int{3}, w.shelf()["v1.4.1"], "other drafts go on")

				w.save(breakage.path, sound)
				w.Settle()
				assert.Equal(t, shelf{next: {1, 2}, "v1.4.1": {3}}, w.shelf())
			})
		})
	}
}

func TestADeletedDraftsBranchIsRestoredWithItsEdits(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")
		files := w.repo.Files(w.draftsBranch)
		w.repo.DeleteBranch(maintainer, w.draftsBranch)
		w.Settle()
		assert.Equal(t, files, w.repo.Files(w.draftsBranch))
	})
}

func TestAProtectedBranchKeepsTheNoteWaiting(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.Protect("*")
		w.fix("Fixed a crash.")
		assert.Empty(t, w.shelf())
		assert.Equal(t, 1, w.rows("queue_jobs WHERE error LIKE '%bypass%'"))
		assert.Contains(t, w.Log.String(), "bypass")
		w.passes(w.open(block("NONE"), "kind/cleanup"))

		w.repo.Unprotect("*")
		w.Restart()
		assert.Equal(t, shelf{next: {1}}, w.shelf())
	})
}

func goMod(requirements ...string) standin.Files {
	return standin.Files{"go.mod": fmt.Sprintf("module example.com/widget\n\nrequire (\n%s\n)\n", strings.Join(requirements, "\n"))}
}

func TestDependenciesFollowEveryMerge(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.tag("v1.5.0", w.repo.Commit(maintainer, "main", "Add a module", goMod("example.com/kept v1.0.0", "example.com/old v1.0.0")))
		w.fix("Fixed a crash.")
		w.merge(w.repo.Open(standin.Proposal{Author: "dependabot[bot]", Files: goMod("example.com/kept v1.1.0", "example.com/new v0.1.0")}))

		_, dependencies, _ := strings.Cut(w.draft("v1.6.0"), "## Dependencies\n")
		assert.Equal(t, "\n### Added\n- example.com/new: v0.1.0\n\n### Changed\n- example.com/kept: v1.0.0 → v1.1.0\n\n### Removed\n- example.com/old: v1.0.0\n", dependencies)

		w.rewrite("v1.6.0", "example.com/new: v0.1.0", "example.com/new: v0.1.0, for exports")
		w.merge(w.repo.Open(standin.Proposal{Author: "dependabot[bot]", Files: goMod("example.com/kept v1.2.0", "example.com/new v0.1.0")}))
		assert.Contains(t, w.draft("v1.6.0"), "example.com/new: v0.1.0, for exports")
	})
}

func TestListedManifestsAndExternalDependencies(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		manifests := func(version string) standin.Files {
			return standin.Files{
				"web/package.json":  `{"dependencies": {"toolkit": "` + version + `"}}`,
				"dependencies.yaml": "dependencies:\n  - name: database\n    version: " + version + "\n",
			}
		}
		w.configure("dependencies: {manifests: [web/package.json], external: dependencies.yaml}")
		w.tag("v1.5.0", w.repo.Commit(maintainer, "main", "Add manifests", manifests("1.0.0")))
		update := bugFix("Updated the toolkit.")
		update.Files = manifests("2.0.0")
		w.merge(w.repo.Open(update))

		assert.Contains(t, w.draft("v1.6.0"), "toolkit: 1.0.0 → 2.0.0")
		assert.Regexp(t, `(?s)External Dependencies.*database.*2\.0\.0`, w.draft("v1.6.0"))
	})
}

func TestADraftFromBeforeTheAppIsAdopted(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		listed := w.fix("Fixed A.")
		existing := "# Our next release\n\n## Changes by Kind\n\n### Bug or Regression\n\n" + w.entry(listed, "As we put it.")
		w.save(draftPath(next), existing)
		w.install()
		added := w.fix("Fixed B.")
		assert.Equal(t, existing+w.entry(added, "Fixed B."), w.draft(next))
	})
}

func TestDeletingTheJSONLosesNoRewording(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		reworded := w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")
		w.save(jsonPath(next), standin.Deleted)
		w.fix("Fixed B.")
		assert.Equal(t, shelf{next: {1, 2}}, w.shelf())
		assert.Equal(t, "Reworded.", w.records(next)[reworded.Number].Text)
	})
}

func TestATagWaitsForABrokenDraft(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		first := w.fix("Fixed A.")
		w.fix("Fixed B.")
		w.rewrite(next, "Fixed B.", "Reworded.")
		sound := w.file(jsonPath(next))
		w.save(jsonPath(next), "{")
		w.tag(next, first.MergeCommit())
		assert.Empty(t, w.publish(standin.Release{Tag: next}))

		w.save(jsonPath(next), sound)
		w.Settle()
		assert.Equal(t, shelf{next: {1}, "v1.6.0": {2}}, w.shelf())
		assert.Contains(t, w.draft("v1.6.0"), "Reworded.")
		assert.Equal(t, []int{1}, listedIn(w.repo.ReleaseBody(next)))
	})
}
