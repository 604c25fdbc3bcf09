package notes_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestAnyMixOfMarkdown(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\n", "\n", "\n\n", "\r", "\r\n", " ", "  ", "\t", "- ", "-", "1. ", "> ", "# ", "\\", "`", "```", "````", "~~~", "a", "NONE", "\uFEFF",
		"```release-note", "```release-note\n", "\n```\n", ":bug", "**Release note**:", "```docs", "<!--", "-->", "<pre>", "</pre>", "<details>",
		"<code>", "</code>", "```release-note a```",
		"/kind bug", "Backport of", "Reverts ", "#1", ",", "https://example.com",
	}), 5, 40)
	rapid.Check(t, func(t *rapid.T) { checkAnyBody(t, strings.Join(pieces.Draw(t, "pieces"), "")) })
}
