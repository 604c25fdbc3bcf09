//nolint:misspell // Misspellings are the input.
package style

import (
	"strings"
	"testing"

	"github.com/golangci/misspell"
	"github.com/stretchr/testify/assert"
)

func ruleNames(a Advice) []string {
	var names []string
	for _, f := range a.Findings {
		names = append(names, f.Rule)
	}
	return names
}

// code lets a raw string hold backticks, written as ´.
func code(s string) string { return strings.ReplaceAll(s, "´", "`") }

func assertFixes(t *testing.T, p Preset, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		assert.Equal(t, code(want), Advise(code(text), p, false).Suggestion)
	}
}

func TestBasicFixes(t *testing.T) {
	assertFixes(t, Basic, map[string]string{
		"this pull request fixes a crash":            "Fixes a crash.",
		"This PR will add retries.":                  "Add retries.",
		"In this PR, we add retries.":                "Add retries.",
		"With this change, exports keep order.":      "Exports keep order.",
		"cli: this commit correctly handles tabs.":   "cli: correctly handles tabs.",
		"Teh cache is seperate.":                     "The cache is separate.",
		`Added "--wait", --mode=fast and (MAX_AGE).`: "Added ´--wait´, ´--mode=fast´ and (´MAX_AGE´).",
		"Removed Close() and the maxAge option":      "Removed ´Close()´ and the ´maxAge´ option.",
		"Added **--wait** and spec.nodeName.":        "Added **´--wait´** and ´spec.nodeName´.",
		"Added ´a´":                                  "Added ´a´.",
		"Added [a guide](docs/teh_guide.md)":         "Added [a guide](docs/teh_guide.md).",
		"Fixed a crash (on Windows)":                 "Fixed a crash (on Windows).",
		"fixed a crash\r\non exit\r\n":               "Fixed a crash\r\non exit.\r\n",
		"faster startup":                             "Faster startup.",
		"Thanks to José, the export is faster":       "Thanks to José, the export is faster.",
		"Added --wait.\n\nAjout de --wait pour tous": "Added ´--wait´.\n\nAjout de --wait pour tous",
	})
}

func TestKubernetesFixes(t *testing.T) {
	assertFixes(t, Kubernetes, map[string]string{
		"This PR adds a flag and removes the old one":      "Added a flag and removed the old one.",
		"Add a flag to list and remove keys":               "Added a flag to list and remove keys.",
		"Fix data race where go routines can hang":         "Fixed a data race where goroutines can hang.",
		"Metric a_b{c} has been removed":                   "Removed metric ´a_b{c}´.",
		"Windows support was added":                        "Added Windows support.",
		`Moved "node-lease" to v1beta1`:                    "Moved ´node-lease´ to ´v1beta1´.",
		"Simplifies retries":                               "Simplified retries.",
		"[kubectl] drop the banner":                        "[kubectl] Dropped the banner.",
		"Correctly handle tabs":                            "Correctly handled tabs.",
		"Make retries faster":                              "Made retries faster.",
		"Log the reason":                                   "Logged the reason.",
		"Adding a dark theme":                              "Added a dark theme.",
		"bump coredns to 1.12.0":                           "Updated CoreDNS to ´v1.12.0´.",
		"Update to go 1.26":                                "Updated to Go 1.26.",
		"FastPodStart is promoted to BETA":                 "Promoted ´FastPodStart´ to Beta.",
		"The X feature is now beta and is enabled":         "Promoted the X feature to beta, enabled.",
		"Promote FastStart feature gate to GA":             "Promoted the ´FastStart´ feature gate to GA.",
		"A new metric is added to the Kubelet":             "Added a new metric to the kubelet.",
		"Fixed kubectl get for apps/v1 and 'Never'":        "Fixed ´kubectl get´ for ´apps/v1´ and ´Never´.",
		"Moved it to k8s.io/utils/ptr, see kep.k8s.io/123": "Moved it to ´k8s.io/utils/ptr´, see kep.k8s.io/123.",
		"Changed two things:\n- Adds a\n- Remove your b":   "Changed two things:\n- Added a\n- Remove your b",
	})
}

func TestLeftAlone(t *testing.T) {
	for _, text := range []string{
		"",
		"NONE",
		"Added ´teh --flag json´ and ´´a ´ max_age´´.",
		"Added this:\n\n´´´\nfix teh --flag\n´´´",
		"Added this:\n\n    fix teh --flag",
		"Added <code>a max_age b</code> and <a href=\"x\" title=\"a teh b\">more</a>.",
		"Documented it at https://example.com/teh/max_age",
		"Documented it in [teh max_age guide](docs/a_b.md \"a teh b\").",
		"Documented it in [a_b].\n\n[a_b]: docs/teh_guide.md",
		"Added a stray ´ before --wait.",
		"Fixed the message \"cannot recieve json from --peer\".",
		"Thanked Mr Teh for the report.",
		"Added macOS, iOS, gRPC and Node.js support, e.g. for example.com.",
		"Fixed mail to first_last@example.com and @some_user.",
		"Fixed the output of -o json.",
		"Fixed two things:\n- one\n- two",
		"Fixed a crash 🎉",
		"Fixed a crash (at last.)",
		"kubectl now prints less.",
		"widget now prints less.",
		"npm installs are faster.",
		"Update strategy is now honored.",
		"Updates to a Pod trigger a sync.",
		"Log rotation works again.",
		"Support for tabs is back.",
		"Deleting a Pod frees its volume.",
		"Adding nodes triggers a rebalance.",
		"The connection is now stable.",
		"Finalizers are now removed on exit.",
		"The flag was removed and is ignored.",
		"This release is faster.",
		"Fixed PersistentVolumeClaims in a StatefulSet.",
		"ACTION REQUIRED: Remove the flag.",
		"Remove the flag first. Action required.",
		"corrige un problème avec --wait",
		"behebt einen Fehler beim Start mit max_age",
		"Fehler behoben",
		"de\u0301marrage rapide",
		"se corrige el error del comando --wait",
		"korjaa kaatumisen ohjelman alussa",
		"исправлена ошибка в --wait",
		"修复了 kubectl 的 --wait 问题 in v2",
	} {
		assert.Equal(t, Advice{code(text), []Finding{}}, Advise(code(text), Kubernetes, false))
	}
}

func TestAdviceWithoutAFix(t *testing.T) {
	for text, rule := range map[string]string{
		"#12":                                  "says-nothing",
		"Incorporating feedback on PR #12":     "says-nothing",
		"fixes example/widget#12, GH-13":       "says-nothing",
		"See https://example.com/o/r/issues/1": "says-nothing",
		"Minor bug fixes":                      "says-nothing",
		"<your release note>":                  "template-text",
		"TODO: write it":                       "template-text",
		"Replace this line with one sentence.": "template-text",
		"ACTION REQUIRED":                      "action-unnamed",
		"[action required] The port is 81.":    "action-unnamed",
		"This PR is about speed.":              "opener",
		"The fast mode of sync is now GA.":     "graduation",
	} {
		advice := Advise(text, Kubernetes, false)
		assert.Contains(t, ruleNames(advice), rule, text)
		assert.Equal(t, strings.TrimSuffix(text, "."), strings.TrimSuffix(advice.Suggestion, "."))
	}
	for _, text := range []string{"Fixed the crash in #12.", "The linter reports TODO comments.", "Fixed `sync`."} {
		assert.Empty(t, Advise(text, Basic, false).Findings, text)
	}
}

func TestActionRequired(t *testing.T) {
	assert.Equal(t, []string{"action-unnamed"}, ruleNames(Advise("The port is 81.", Basic, true)))
	for _, text := range []string{
		"The port is 81. Update your firewall.",
		"The port is 81, so users must open it.",
		"Removed `a`; use `b`.",
		"Renamed `a` to `b`.",
		"Der Port ist jetzt 81.",
	} {
		assert.Empty(t, Advise(text, Basic, true).Findings, text)
	}
	for _, text := range []string{"The port is 81. No action required.", "The port is 81. Action required: none."} {
		assert.Empty(t, Advise(text, Basic, false).Findings, text)
	}
}

func TestPresets(t *testing.T) {
	const text = "fix the json output"
	assert.Equal(t, Advice{text, []Finding{}}, Advise(text, None, false))
	assert.Equal(t, "Fix the json output.", Advise(text, Basic, false).Suggestion)
	assert.Equal(t, "Fixed the JSON output.", Advise(text, Kubernetes, false).Suggestion)
}

func TestAFindingQuotesThreeExamplesAtMost(t *testing.T) {
	assert.Equal(t, []Finding{{"code-format", "Put in backticks: --a, --b, --c, and more."}},
		Advise("Added --a, --a, --b, --c, --d and --e.", Basic, false).Findings)
}

func TestNoSuggestionIsLongerThanANoteMayBe(t *testing.T) {
	longest := strings.Repeat("Fixed the crash ", MaxLength/16)
	advice := Advise(longest, Basic, false)
	assert.Equal(t, longest, advice.Suggestion)
	assert.Equal(t, []string{"period"}, ruleNames(advice))
	assert.Empty(t, Advise(longest+"x", Basic, false).Findings)
}

func TestLimits(t *testing.T) {
	assert.NoError(t, CheckLimits(strings.Repeat("é", MaxLength)))
	assert.NoError(t, CheckLimits(strings.Repeat("> - [a](b)\n", maxLinks)))
	assert.ErrorContains(t, CheckLimits(strings.Repeat("[a](", maxLinks+1)), "more than 500 links")
	for _, marker := range []string{">", "- ", "1. "} {
		assert.ErrorContains(t, CheckLimits("Fixed:\n"+strings.Repeat(marker, maxNesting+1)+"a"), "more than 32 deep")
	}
}

// The search relies on the order of the library's list.
func TestEveryListedMisspellingIsFound(t *testing.T) {
	var missed []string
	for i := 0; i < len(misspell.DictMain); i += 2 {
		if right, _ := correction(misspell.DictMain[i]); right != misspell.DictMain[i+1] {
			missed = append(missed, misspell.DictMain[i])
		}
	}
	assert.Empty(t, missed)
}
