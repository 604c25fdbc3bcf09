//nolint:misspell // Misspellings are the input.
package style

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	proseWords = strings.Fields(`this This PR will we add Adds fix Fixed bump bug in the the and to is now has been
		removed added promoted beta GA feature gate enabled teh recieve json go 1.2.3 kubectl get kubeadm: Kubelet
		--wait max_age FastPodStart 'x' "--a" (b) Close() k8s.io/api new flag action required der é #12 it, so.`)
	markup = []string{"`", "``", "```", "\n", "\n\n", "\r\n", "- ", "> ", "    ", "[", "](", ")", "<", ">", `"`, "'", `\`, "*", ":", ".", "\xff", "\u00a0"}
	sealed = []string{"`teh --a json`", "https://example.com/teh_a?json", "[teh a_b](teh/a_b)", "\n\n```\nfix teh --a\n```\n\n"}
)

func drawNote(t *rapid.T, extras []string) string {
	piece := rapid.OneOf(
		rapid.Map(rapid.SampledFrom(proseWords), func(w string) string { return w + " " }),
		rapid.Map(rapid.SampledFrom(proseWords[:24]), func(w string) string { return w + " " }),
		rapid.SampledFrom(extras))
	return strings.Join(rapid.SliceOfN(piece, 1, 24).Draw(t, "pieces"), "")
}

func TestASuggestionNeedsNoFurtherFix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, p := drawNote(t, markup), rapid.SampledFrom([]Preset{Basic, Kubernetes}).Draw(t, "preset")
		action := rapid.Bool().Draw(t, "action")
		once := Advise(text, p, action)
		require.Equal(t, once.Suggestion, Advise(once.Suggestion, p, action).Suggestion)
		require.True(t, once.Suggestion == text || len(once.Findings) > 0, "a change has a finding")
	})
}

func TestCodeAndLinksSurvive(t *testing.T) {
	spaced := make([]string, len(sealed))
	for i, s := range sealed {
		spaced[i] = s + " "
	}
	rapid.Check(t, func(t *rapid.T) {
		text := drawNote(t, spaced)
		suggestion := Advise(text, Kubernetes, false).Suggestion
		for _, s := range sealed {
			require.Equal(t, strings.Count(text, s), strings.Count(suggestion, s), suggestion)
		}
	})
}

func BenchmarkAdvise(b *testing.B) {
	const usual = "kubelet: fix a bug where the --max-pods flag was ignored when the FastPodStart feature gate " +
		"is enabled, so that `kubectl get` could recieve stale json from the node_status cache"
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Advise(text, Kubernetes, false)
			}
		})
	}
	run("small", "Fixed a crash.")
	run("usual", usual)
	for _, size := range []int{MaxLength / 10, MaxLength} {
		for _, unit := range []struct{ name, text string }{
			{"prose", usual + ". "}, {"list", "- fixes a_b\n"}, {"one-word", "aB"}, {"opener", "this adds "},
			{"open-links", "[a](" + strings.Repeat("b", 28)}, {"brackets", "["}, {"comments", "a <!--"},
			{"nested", strings.Repeat("> - ", 16) + "a\n"},
		} {
			run(fmt.Sprintf("%s/%d", unit.name, size), strings.Repeat(unit.text, size/len(unit.text)))
		}
	}
}
