package bench

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"relnote/notes"
)

// run times a command from its start to its exit, which must be 0.
func run(b *testing.B, cmd *exec.Cmd, stdin string) (stdout string, taken figures) {
	var out, errs strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	require.NoError(b, err, "%s", &errs)
	return out.String(), figures{wallTime: float64(took), "cpu-ms": milliseconds(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime())}
}

// command benchmarks a command whose output must hold a text so many times.
func command(b *testing.B, name, stdin, text string, times int, args ...string) {
	b.Run(name, func(b *testing.B) {
		sample(b, 15, func() figures {
			stdout, taken := run(b, bot(b, nil, args...), stdin)
			require.Equal(b, times, strings.Count(stdout, text))
			return taken
		})
	})
}

func BenchmarkCommand(b *testing.B) {
	command(b, "version", "", "version", 1, "--version")
	for _, sections := range []int{0, 12, 120} {
		body := description(note(1), sections)
		command(b, fmt.Sprint("check/bytes=", len(body)), body, `"pass":true`, 1, "check", "--label", "kind/bug", "--format", "json", "-")
	}
	for _, count := range []int{1, 500, 5000} {
		var lines strings.Builder
		for i := range count {
			require.NoError(b, json.NewEncoder(&lines).Encode(map[string]string{"text": "this PR " + strings.ToLower(note(i))}))
		}
		command(b, fmt.Sprint("lint/notes=", count), lines.String(), `"suggestion"`, count, "lint", "--style", "kubernetes", "--format", "json")
	}
	for _, count := range []int{10, 500, 5000} {
		records := map[int]notes.Record{}
		for n := 1; n <= count; n++ {
			records[n] = notes.Record{
				Text: note(n), PRNumber: n, PRURL: fmt.Sprint("https://example.com/example/widget/pull/", n),
				Author: "contributor", AuthorURL: "https://example.com/contributor", Kinds: []string{"bug"}, SIGs: []string{"cli"},
			}
		}
		file, err := json.Marshal(records)
		require.NoError(b, err)
		command(b, fmt.Sprint("render/notes=", count), string(file), noteOpening, count, "render", "-")
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, size := range []struct{ pulls, samples int }{{150, 3}, {1500, 3}, {15000, 1}} {
		b.Run(fmt.Sprint("pulls=", size.pulls), func(b *testing.B) {
			w := newWorld(b)
			w.past(20)
			w.upcoming(size.pulls)
			w.hub.SetLatency(roundTrip)
			env := w.hub.URLEnv()
			env["GITHUB_TOKEN"] = w.hub.PersonalToken()
			sample(b, size.samples, func() figures {
				w.hub.ResetRequests()
				stdout, taken := run(b, bot(b, env, "generate", w.repo.FullName()), "")
				require.Equal(b, size.pulls, strings.Count(stdout, noteOpening))
				taken["requests"] = float64(len(w.hub.Requests()))
				return taken
			})
		})
	}
}
