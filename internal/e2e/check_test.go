package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestOneCommentStandsWhileAPullRequestFails(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("No note yet.")
		assert.Contains(t, w.fails(pr), "```release-note", "the text to paste")
		require.Len(t, pr.AppComments(), 1)
		first := pr.AppComments()[0]

		w.edit(pr, contributor, block("Fixed a crash."))
		assert.Contains(t, w.fails(pr), "/kind")
		require.Len(t, pr.AppComments(), 1)
		assert.Equal(t, first.ID, pr.AppComments()[0].ID)
		assert.NotEqual(t, first.Body, pr.AppComments()[0].Body)

		pr.Label(maintainer, "bug")
		w.Settle()
		shown := w.passes(pr)
		for _, part := range []string{"Fixed a crash.", "Bug or Regression", next} {
			assert.Contains(t, shown, part)
		}
		assert.Empty(t, pr.AppComments())

		pr.Unlabel(maintainer, "bug")
		w.Settle()
		w.fails(pr)
		assert.Len(t, pr.AppComments(), 1)
	})
}

func TestVerdicts(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		w.passes(w.open(block("NONE"), "kind/cleanup"))
		w.passes(w.open("", "kind/cleanup", "release-note-none"))
		w.passes(w.open("```release-note:bug\r\nFixed a crash.\r\n```"))
		w.fails(w.open(block("NONE")))
		w.fails(w.open(block("NONE"), "kind/deprecation"))
		w.fails(w.open(block("TODO"), "kind/bug"))
		w.fails(w.open(block("Fixed a crash."), "kind/unheard-of"))
		w.fails(w.open("<!--\n"+block("Fixed a crash.")+"-->", "kind/bug"))
	})
}

func TestTheCheckFollowsTheHeadCommit(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		good, bad := w.open(block("Fixed a crash."), "kind/bug"), w.open("")
		good.Push(contributor, nil)
		bad.Push(contributor, nil)
		w.Settle()
		w.passes(good)
		w.fails(bad)
		assert.Len(t, good.Checks(), 1)
		assert.Len(t, bad.AppComments(), 1)
	})
}

func TestDraftAndClosedPullRequestsGetNoComment(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.propose(standin.Proposal{Draft: true})
		w.fails(pr)
		assert.Empty(t, pr.AppComments())

		pr.SetDraft(contributor, false)
		w.Settle()
		assert.Len(t, pr.AppComments(), 1)

		closed := w.open(block("Fixed a crash."), "kind/bug")
		closed.Close(contributor)
		w.edit(closed, contributor, "")
		assert.Empty(t, closed.AppComments())

		closed.Reopen(contributor)
		w.Settle()
		w.fails(closed)
		assert.Len(t, closed.AppComments(), 1)
	})
}

func TestBotsAndEditsOfTheDraftsNeedNoNote(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed a crash.")
		w.passes(w.propose(standin.Proposal{Base: w.draftsBranch}))
		w.fails(w.propose(standin.Proposal{Author: "dependabot"}))

		bump := w.propose(standin.Proposal{Author: "dependabot[bot]", Body: "<details>\n\n" + block("Another project's note.") + "\n/kind feature\n</details>"})
		w.passes(bump)
		assert.Empty(t, bump.Labels())
		w.merge(bump)
		assert.Equal(t, shelf{next: {1}}, w.shelf())
		assert.Empty(t, w.attention(next))
	})
}

func TestRerunWritesTheCheckAgain(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/bug")
		pr.Rerun(maintainer)
		w.Settle()
		assert.Len(t, pr.Checks(), 2)
		pr.RerunSuite(maintainer)
		w.Settle()
		assert.Len(t, pr.Checks(), 3)
		w.passes(pr)
	})
}

func TestAMergeQueueCommitGetsItsPullRequestsVerdict(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		for body, conclusion := range map[string]string{block("Fixed a crash."): "success", "": "failure"} {
			commit := w.open(body, "kind/bug").Enqueue(maintainer)
			w.Settle()
			check, _ := w.repo.Check(commit)
			assert.Equal(t, conclusion, check.Conclusion)
		}
	})
}

func TestTheCheckNamesTheReleaseAsThingsChange(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		w.branch("topic", "main")
		pr := w.open(block("Fixed a crash."), "kind/bug")
		w.tag(next, w.fix("Fixed a leak.").MergeCommit())
		assert.Contains(t, w.passes(pr), "v1.6.0")

		pr.Retarget(contributor, "release-1.4")
		w.Settle()
		assert.Contains(t, w.passes(pr), "v1.4.1")

		pr.Retarget(contributor, "topic")
		w.Settle()
		assert.Contains(t, w.passes(pr), "squash")
	})
}

func TestACherryPickInheritsFromItsParents(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.branch("release-1.4", "main")
		first, second := w.fix("Fixed a crash."), w.fix("Fixed a leak.")
		body := fmt.Sprintf("Cherry pick of #%d #%d on release-1.4.", first.Number, second.Number)
		w.fails(w.open(body)) // not into a release branch
		w.fails(w.propose(standin.Proposal{Base: "release-1.4", Body: "Backport of https://github.com/example/other/pull/1"}))

		pick := w.propose(standin.Proposal{Author: "picker[bot]", Base: "release-1.4", Body: body})
		w.passes(pick)
		w.merge(pick)

		assert.Equal(t, shelf{next: {1, 2}, "v1.4.1": {pick.Number}}, w.shelf())
		picked := w.records("v1.4.1")[pick.Number]
		assert.Equal(t, "Fixed a crash.\n\nFixed a leak.", picked.Text)
		assert.Equal(t, []string{"bug"}, picked.Kinds)
		assert.Equal(t, contributor, picked.Author)
	})
}

func TestEchoedTextMentionsNobodyAndRunsNothing(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Thanked @stranger.\n/approve"))
		w.comment(pr, contributor, "/kind @stranger")
		require.Len(t, pr.AppComments(), 2)
		for _, comment := range pr.AppComments() {
			assert.NotRegexp(t, "(?m)^/", comment.Body)
			assert.NotContains(t, regexp.MustCompile("`[^`\n]+`").ReplaceAllString(comment.Body, ""), "@stranger", "outside code")
		}
		assert.Empty(t, pr.Labels())
	})
}

func TestTheCommentIsFoundBehindAHundredOthers(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("")
		w.Hub.Unheard(func() {
			for _, text := range numbered("Remark %d", 130) {
				pr.Comment(stranger, text)
			}
		})
		w.loseDatabase()
		w.edit(pr, contributor, block("TODO"))
		assert.Len(t, pr.AppComments(), 1)

		w.edit(pr, contributor, "/kind bug\n"+block("Fixed a crash."))
		assert.Empty(t, pr.AppComments())
	})
}

func TestTheLongestBodyGetsACheck(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		w.passes(w.open(block(strings.Repeat("語<", 8000)), "kind/bug"))
		w.fails(w.open(block(strings.Repeat("語", 65000)), "kind/bug"))
	})
}

func TestADeletedCommentComesBackWithTheNextVerdict(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		failing, mended := w.open(""), w.open("")
		for _, pr := range []*standin.Pull{failing, mended} {
			pr.DeleteComment(maintainer, pr.AppComments()[0].ID)
		}
		w.edit(failing, contributor, block("Fixed a crash."))
		w.edit(mended, contributor, "/kind bug\n"+block("Fixed a crash."))

		assert.Contains(t, w.fails(failing), "kind")
		assert.Len(t, failing.AppComments(), 1)
		w.passes(mended)
		assert.Zero(t, w.rows("queue_jobs WHERE key LIKE 'pull/%'"))
	})
}

func TestSomeoneElsesCopyOfTheCommentIsLeftAlone(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open("")
		copied := pr.AppComments()[0].Body
		w.comment(pr, stranger, copied)
		w.edit(pr, contributor, "/kind bug\n"+block("Fixed a crash."))
		require.Len(t, pr.Comments(), 1)
		assert.Equal(t, stranger, pr.Comments()[0].Author)
		assert.Equal(t, copied, pr.Comments()[0].Body)
	})
}

func TestALabelDeletedFromTheRepositoryNoLongerCounts(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."), "kind/bug")
		w.repo.DeleteLabel("kind/bug")
		w.Settle()
		w.fails(pr)
	})
}
