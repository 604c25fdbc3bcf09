package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestASweepFindsWhatNoEventToldOf(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		mended := w.open("")
		var failing *standin.Pull
		w.Hub.Unheard(func() {
			mended.Edit(contributor, "/kind bug\n"+block("Fixed A."))
			failing = w.open("")
			w.tag(next, w.fix("Fixed B.").MergeCommit())
			w.fix("Fixed C.")
		})
		w.Restart()

		w.passes(mended)
		assert.Empty(t, mended.AppComments())
		w.fails(failing)
		assert.Empty(t, failing.AppComments(), "only a sweep has found it")
		assert.Equal(t, shelf{next: {3}, "v1.6.0": {4}}, w.shelf())

		failing.Push(contributor, nil)
		w.Settle()
		assert.Len(t, failing.AppComments(), 1)
	})
}

func TestSweepsRecur(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Env["RELNOTE_SWEEP_INTERVAL"] = "300ms"
		require.NoError(t, w.Stage.Stage.Restart(t.Context())) // it never comes to rest
		for merged := 1; merged <= 2; merged++ {
			w.Hub.Unheard(func() { w.repo.Open(bugFix("Fixed a crash.")).Merge(maintainer, standin.Squash) })
			w.await(func() bool { return len(w.shelf()[next]) == merged })
		}
	})
}

// await is for a server that does not come to rest, or must not be waited out.
func (w *world) await(condition func() bool) {
	w.t.Helper()
	require.Eventually(w.t, condition, time.Minute, 5*time.Millisecond)
}

func TestASweepGoesBackThirtyDays(t *testing.T) {
	runUninstalled(t, func(t *testing.T, w *world) {
		openedDaysAgo := func(days int) (pr *standin.Pull) {
			w.Hub.At(time.Now().AddDate(0, 0, -days), func() { pr = w.repo.Open(standin.Proposal{}) })
			return pr
		}
		stale, recent := openedDaysAgo(31), openedDaysAgo(29)
		w.install()
		w.fails(recent)
		assert.Empty(t, stale.Checks())

		stale.Push(contributor, nil)
		w.Settle()
		w.fails(stale)
	})
}

func TestDeliveriesThatFailedAreAskedForAgain(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		commanded, queued := w.open(block("Fixed B.")), w.open(block("Fixed C."), "kind/bug")
		w.Stop()
		commanded.Comment(contributor, "/kind bug")
		commit := queued.Enqueue(maintainer)
		w.repo.Publish(maintainer, standin.Release{Tag: next})
		require.NoError(t, w.Hub.Settle(t.Context()))
		w.Restart()

		w.passes(commanded)
		check, _ := w.repo.Check(commit)
		assert.Equal(t, "success", check.Conclusion)
		assert.Contains(t, w.repo.ReleaseBody(next), "Fixed A.")
	})
}

func TestAcknowledgedWorkOutlastsARestart(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.Hub.Intercept(func(standin.Request) standin.Fault { return standin.Fault{Status: http.StatusBadGateway} })
		pr.Comment(contributor, "/kind bug") // which no sweep would find
		require.NoError(t, w.Hub.Settle(t.Context()))
		w.Stop()
		w.Hub.Intercept(nil)
		w.Restart()
		w.passes(pr)
	})
}

func TestAWriteWhoseReplyIsLostIsNotRepeated(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.Once("addComment", standin.Fault{LoseReply: true})
		w.Hub.Once("/git/refs", standin.Fault{LoseReply: true})
		failing := w.repo.Open(standin.Proposal{})
		pr := w.fix("Fixed A.")
		assert.Len(t, failing.AppComments(), 1)

		w.Hub.Once("addComment", standin.Fault{LoseReply: true})
		w.Hub.Once("createCommitOnBranch", standin.Fault{LoseReply: true})
		pr.Comment(maintainer, "/kind bugg")
		w.fix("Fixed B.")
		assert.Len(t, pr.AppComments(), 1)
		assert.Equal(t, shelf{next: {2, 3}}, w.shelf())
		assert.Len(t, w.repo.Log(w.draftsBranch), 2)
	})
}

func TestReadsThatLagAreNotBelieved(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		edited, merged := w.open("", "kind/bug"), w.open(block("Fixed B."), "kind/bug")
		w.Hub.SetLag(700 * time.Millisecond)
		edited.Edit(contributor, block("Fixed A."))
		merged.Merge(maintainer, standin.Squash)
		opened := w.open("")

		w.passes(edited)
		assert.Empty(t, edited.AppComments())
		w.fails(opened)
		assert.Len(t, opened.AppComments(), 1)
		assert.Equal(t, shelf{next: {merged.Number}}, w.shelf())
	})
}

func TestServerErrorsAndRevokedTokensAreRetried(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		w.Hub.RevokeTokens()
		w.Hub.Once("mutation", standin.Fault{Status: http.StatusServiceUnavailable})
		w.passes(w.open(block("Fixed a crash."), "kind/bug"))
	})
}

func TestARateLimitPausesOnlyItsInstallation(t *testing.T) {
	for name, limit := range map[string]standin.Limit{"primary": standin.Primary, "secondary": standin.Secondary} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				brief, free := w.beside("brief/widget"), w.beside("free/widget")
				briefID := w.Hub.Install("brief")
				w.Hub.Install("free")
				w.Settle()

				w.Hub.Throttle(w.installation, limit, time.Hour)
				held := w.open("")
				assert.Empty(t, w.cost(func() { w.open("") }), "nothing is asked during the pause")
				assert.Empty(t, held.Checks())
				free.fails(free.open(""))

				w.Hub.Throttle(briefID, limit, time.Second)
				brief.fails(brief.open(""))
			})
		})
	}
}

func TestWritesKeepToTheirPace(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		other := w.beside("other/widget")
		w.Hub.Install("other")
		w.set("RELNOTE_WRITES_PER_MINUTE", "5")
		w.cost(func() {
			for range 12 {
				w.repo.Open(bugFix("Fixed a crash."))
			}
		})

		writes := 0
		for _, request := range w.Hub.Requests() {
			if request.Write {
				writes += len(request.Fields)
			}
		}
		assert.Equal(t, 5, writes)
		checked := 0
		for _, pr := range w.repo.Pulls() {
			if _, ok := pr.Check(); ok {
				checked++
			} else {
				assert.Equal(t, 1, w.rows(fmt.Sprintf("queue_jobs WHERE key LIKE 'pull/%%/%d'", pr.Number)), "it waits for the next minute")
			}
		}
		assert.Equal(t, 5, checked)
		other.fails(other.open(""))
	})
}

func TestASteadyStreamOfMergesSharesCommits(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.set("RELNOTE_WRITES_PER_MINUTE", "80")
		for range 9 {
			w.fix("Fixed a crash.")
		}
		assert.Len(t, w.repo.Log(w.draftsBranch), 6, "what GitHub recommends for a minute")

		w.set("RELNOTE_WRITES_PER_MINUTE", "0")
		assert.Len(t, w.repo.Log(w.draftsBranch), 7)
		assert.Len(t, w.shelf()[next], 9)
	})
}

func TestRedeliveryGetsThroughALongLogThoughRequestsFail(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.Hub.SetDeliveryFaults(standin.DeliveryFaults{Drop: 1})
		pr.Comment(contributor, "/kind bug")
		w.Hub.SetDeliveryFaults(standin.DeliveryFaults{})
		for _, remark := range numbered("Remark %d", 350) {
			pr.Comment(stranger, remark)
		}
		w.Settle()

		var requests atomic.Int64
		w.Hub.Intercept(func(r standin.Request) (fault standin.Fault) {
			if r.Is("/app/hook/deliveries") && requests.Add(1)%3 == 0 {
				fault.Status = http.StatusBadGateway
			}
			return fault
		})
		w.Restart()
		assert.Equal(t, []string{"kind/bug"}, pr.Labels())
	})
}
