package bench

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/standin"
)

// BenchmarkMergeToCommit is from a merge until its note is on the drafts branch, less the draft delay.
// The past releases are older than the installation and have no drafts; the drafted ones came after it.
func BenchmarkMergeToCommit(b *testing.B) {
	for _, size := range []struct{ notes, past, drafted, open int }{
		{10, 20, 0, 30}, {500, 20, 0, 30}, {5000, 20, 0, 30}, {500, 200, 0, 300}, {10, 1, 10, 30}, {10, 1, 100, 30},
	} {
		name := fmt.Sprintf("notes=%d,tags=%d,open=%d", size.notes, size.past+size.drafted, size.open)
		if size.drafted > 0 {
			name = fmt.Sprintf("notes=%d,older-drafts=%d", size.notes, size.drafted)
		}
		b.Run(name, func(b *testing.B) {
			const samples = 7
			w := newWorld(b)
			w.past(size.past)
			if size.drafted > 0 {
				w.serve(unpaced)
				w.install()
				w.hub.Hold()
				w.past(size.drafted)
			}
			w.upcoming(size.notes - samples)
			for range size.open {
				w.open()
			}
			if w.hub.Release(); w.server == nil {
				w.serve(unpaced)
				w.install()
			}
			w.settle()
			sample(b, samples, w.mergeOne)
			b.ReportMetric(w.server.peak(), "peak-MB")
		})
	}
}

func (w *world) mergeOne() figures {
	pull, branch := w.open(), config.Default().Draft.Branch
	w.settle()
	head, notes := w.repo.Head(branch), w.drafted()
	taken := w.measure(func() {
		pull.Merge("maintainer", standin.Squash)
		await(w.b, "the commit", func() bool { return w.repo.Head(branch) != head })
	})
	require.Equal(w.b, notes+1, w.drafted())
	taken[wallTime] -= float64(draftDelay)
	return taken
}

// BenchmarkFirstSweep is from the installation until the notes that were merged before it are drafted.
func BenchmarkFirstSweep(b *testing.B) {
	for _, pulls := range []int{150, 1500, 5000} {
		b.Run(fmt.Sprint("pulls=", pulls), func(b *testing.B) {
			sample(b, 1, func() figures {
				w := newWorld(b)
				w.past(20)
				w.upcoming(pulls)
				w.serve(nil)
				w.hub.SetLatency(roundTrip)
				taken := w.measure(func() {
					w.hub.Install("example")
					await(b, "the draft", func() bool { return w.drafted() > 0 })
				})
				require.Equal(b, pulls, w.drafted())
				taken["peak-MB"], taken["rested-MB"] = w.server.peak(), w.server.rested()
				return taken
			})
		})
	}
}
