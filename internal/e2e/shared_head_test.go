package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"relnote/internal/standin"
)

// twins are two pull requests from one branch. The first passes alone, and the second fails.
func (w *world) twins() (passing, failing standin.Proposal) {
	w.branch("release-1.4", "main")
	passing = bugFix("Fixed a crash.")
	passing.Head = "topic"
	return passing, standin.Proposal{Head: "topic", Base: "release-1.4"}
}

func TestPullRequestsThatShareAHeadCommit(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		passing, failing := w.twins()
		first := w.propose(passing)

		w.propose(standin.Proposal{Author: stranger, Fork: true, Head: "topic"})
		w.passes(first) // a stranger cannot fail it

		second := w.propose(failing)
		w.fails(first)

		second.Close(contributor)
		w.Settle()
		w.passes(first)
	})
}

func TestASharedCheckRecoversThoughReadsStillShowTheClosedPullRequest(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		passing, failing := w.twins()
		first, second := w.propose(passing), w.propose(failing)
		w.fails(first)

		w.Hub.SetLag(time.Second)
		second.Close(contributor)
		w.Settle()
		w.passes(first)
	})
}

func TestASharedCheckRecoversFromAPullRequestThatWasNeverJudged(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		passing, failing := w.twins()
		passing.Base, failing.Base = failing.Base, passing.Base
		var bare *standin.Pull
		w.Hub.Unheard(func() { bare = w.repo.Open(failing) })
		pr := w.propose(passing)
		w.fails(pr)

		bare.Close(contributor)
		w.Settle()
		w.passes(pr)
	})
}

func TestASharedCheckOutlastsTheLateWriteOfAnEarlierVerdict(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		passing, failing := w.twins()
		w.Hub.Once("createCheckRun", standin.Fault{Before: func() {
			second := w.repo.Open(failing)
			// Not w.await: this runs on the stand-in's goroutine, which may not stop the test.
			assert.Eventually(t, func() bool { return len(second.Checks()) > 0 }, time.Minute, time.Millisecond)
		}})
		w.fails(w.propose(passing))
	})
}
