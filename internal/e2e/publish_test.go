package e2e

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestAnEmptyReleaseGetsItsEditedDraft(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")

		w.Hub.Hold() // the Release is heard of before the last merge in it
		w.repo.Open(bugFix("Fixed B.")).Merge(maintainer, standin.Squash)
		w.repo.Publish(maintainer, standin.Release{Tag: next})
		w.Hub.ReleaseReversed()
		w.Settle()

		assert.Equal(t, []int{1, 2}, listedIn(w.repo.ReleaseBody(next)))
		assert.Contains(t, w.repo.ReleaseBody(next), "Reworded.")
	})
}

func TestAReleasesBodyIsNeverReplaced(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		assert.Equal(t, "Ours.", w.publish(standin.Release{Tag: next, Body: "Ours."}))

		w.fix("Fixed B.")
		w.Hub.Hold()
		w.repo.Publish(maintainer, standin.Release{Tag: "v1.6.0"})
		w.repo.EditRelease(maintainer, "v1.6.0", "Typed meanwhile.")
		w.Hub.Release()
		w.Settle()
		assert.Equal(t, "Typed meanwhile.", w.repo.ReleaseBody("v1.6.0"))

		w.configure("publish: {github_release: false}")
		w.fix("Fixed C.")
		assert.Empty(t, w.publish(standin.Release{Tag: "v1.7.0"}))
	})
}

func TestAPrereleaseGetsWhatIsNewSinceTheTagBefore(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		assert.Equal(t, []int{1}, listedIn(w.publish(standin.Release{Tag: "v1.5.0-rc.1", Prerelease: true})))

		w.tag("v1.5.0-rc.2", w.fix("Fixed B.").MergeCommit())
		w.fix("Fixed C.")
		assert.Equal(t, []int{2}, listedIn(w.publish(standin.Release{Tag: "v1.5.0-rc.2", Prerelease: true})))
		assert.Equal(t, []int{1, 2, 3}, listedIn(w.publish(standin.Release{Tag: next})))
	})
}

func TestADraftTooLongForAReleaseIsLinked(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for range 10 {
			w.repo.Open(bugFix(strings.Repeat("Fixed it. ", 1500))).Merge(maintainer, standin.Squash)
		}
		body := w.publish(standin.Release{Tag: next})
		assert.LessOrEqual(t, utf8.RuneCountInString(body), 125_000)
		assert.Contains(t, body, draftPath(next))
		assert.Len(t, w.shelf()[next], 10)
	})
}

func TestAStableTagOpensOneChangelogPullRequest(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.repo.Commit(maintainer, "main", "Start a changelog", standin.Files{"CHANGELOG.md": "# v1.4.0\n\nThe first release.\n"})
		w.configure("publish: {changelog: CHANGELOG.md}")
		w.fix("Fixed a crash.")
		w.tag("v1.5.0-rc.1", "main")
		require.Len(t, w.repo.Pulls(), 1)

		w.Hub.Once("createPullRequest", standin.Fault{LoseReply: true})
		w.tag(next, "main")
		w.loseDatabase()
		require.Len(t, w.repo.Pulls(), 2)
		changelog := w.repo.Pull(2)
		assert.Regexp(t, `(?s)^# v1\.5\.0\n.*Fixed a crash\..*\n# v1\.4\.0\n\nThe first release\.\n$`, changelog.Changes()["CHANGELOG.md"])
		assert.NotContains(t, w.repo.Log(changelog.Head())[0].Message, "[skip ci]")
		w.passes(changelog)

		w.merge(changelog)
		w.Restart()
		assert.Len(t, w.repo.Pulls(), 2)
		assert.Equal(t, shelf{next: {1}}, w.shelf())
		assert.Empty(t, w.attention("v1.6.0"))
	})
}

func TestAReleaseOfATagFromBeforeTheAppIsFilledToo(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		w.tag(next, w.fix("Fixed A.").MergeCommit())
		w.fix("Fixed B.")
		w.install()
		assert.Equal(t, []int{1}, listedIn(w.publish(standin.Release{Tag: next})))
	})
}
