package bench

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"relnote/internal/standin"
)

const (
	connections = 16
	burstEvents = 4000
	roundTrip   = 50 * time.Millisecond
)

// BenchmarkAcknowledge sends bursts of edits to relnote and to the bare dispatcher in turn.
// By default the workers soon reach the limit of writes a minute; unpaced, they never rest.
func BenchmarkAcknowledge(b *testing.B) {
	b.Run("default", func(b *testing.B) { acknowledge(b, nil) })
	b.Run("unpaced", func(b *testing.B) {
		e := acknowledge(b, unpaced)
		e.settle()
		for n := e.edits - len(e.pulls) + 1; n <= e.edits; n++ {
			check, _ := e.pulls[n%len(e.pulls)].Check()
			require.Contains(b, check.Summary+check.Text, note(n), "the events caused no work")
		}
	})
}

func acknowledge(b *testing.B, env map[string]string) *editor {
	w := newWorld(b)
	w.past(10)
	w.serve(env)
	w.install()
	w.hub.SetLatency(roundTrip)
	editor, bare := newEditor(w, 300), startBare(b, w.hub.App().WebhookSecret)
	sample(b, 5, func() figures {
		// Frozen, the workers take no processor from the bare dispatcher.
		require.NoError(b, w.server.cmd.Process.Signal(syscall.SIGSTOP))
		defer w.server.cmd.Process.Signal(syscall.SIGCONT) //nolint:errcheck // only matters after a failure
		bareRate, bareCPU := burst(editor, bare)
		require.NoError(b, w.server.cmd.Process.Signal(syscall.SIGCONT))
		rate, cpu := burst(editor, w.server)
		return figures{wallTime: 0, "acks/s": rate, "bare-acks/s": bareRate, "x-bare": rate / bareRate, "cpu-µs": cpu, "bare-cpu-µs": bareCPU}
	})
	b.ReportMetric(w.server.peak(), "peak-MB")
	return editor
}

// burst returns the events a second, and the server's CPU time for each in microseconds.
func burst(e *editor, to *process) (rate, cpu float64) {
	client := &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	defer client.CloseIdleConnections()
	secret, before, start := e.hub.App().WebhookSecret, to.cpu(), time.Now()
	var senders errgroup.Group
	for range connections {
		senders.Go(func() error {
			for range burstEvents / connections {
				if err := deliver(client, to, secret, e.edit()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(e.b, senders.Wait())
	return burstEvents / time.Since(start).Seconds(), float64((to.cpu() - before).Microseconds()) / burstEvents
}

// BenchmarkIdle is the memory of a server that has swept a repository, checked a pull request and drafted its note.
func BenchmarkIdle(b *testing.B) {
	sample(b, 1, func() figures {
		w := newWorld(b)
		w.past(10)
		w.upcoming(20)
		w.serve(nil)
		started := w.server.rested()
		w.install()
		w.open().Merge("maintainer", standin.Squash)
		w.settle()
		require.Equal(b, 21, w.drafted())
		return figures{wallTime: 0, "started-MB": started, "idle-MB": w.server.rested(), "anonymous-MB": w.server.memory("RssAnon:")}
	})
}

// BenchmarkEventToCheck is from opening a pull request to its check, with default settings.
func BenchmarkEventToCheck(b *testing.B) {
	for _, latency := range []time.Duration{0, roundTrip} {
		b.Run(fmt.Sprint("round-trip=", latency), func(b *testing.B) {
			w := newWorld(b)
			w.past(10)
			w.serve(nil)
			w.install()
			w.hub.SetLatency(latency)
			sample(b, 21, func() figures {
				return w.measure(func() {
					pull := w.open()
					await(b, "the check", func() bool { return len(pull.Checks()) > 0 })
				})
			})
		})
	}
}
