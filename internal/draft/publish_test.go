package draft_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/draft"
)

func TestExcerpt(t *testing.T) {
	d := open(t, edit(t, put(t, twoBugs(t), note(3, "Added a flag.", "feature"), note(4, "Act.", "urgent")), "a crash", "a rare crash"))
	assert.Equal(t, "## Changes by Kind\n\n### Feature\n\n"+line(3, "Added a flag.")+"\n### Bug or Regression\n\n"+line(1, "Fixed a rare crash."),
		d.Excerpt([]int{1, 3, 9}))
	assert.Empty(t, d.Excerpt(nil))
}

func TestClip(t *testing.T) {
	const more = "These notes are too long to show here. [Read them in full](https://example.com/notes).\n"
	head := "# v1.5.0\n\n### A\n\n" + line(1, "Één\n  two.")
	whole := head + "\n### B\n\n" + line(2, strings.Repeat("Long. ", 50))
	assert.Equal(t, whole, draft.Clip(whole, len([]rune(whole)), "https://example.com/notes"))
	assert.Equal(t, head+"\n"+more, draft.Clip(whole, len([]rune(whole))-1, "https://example.com/notes"))
	assert.Equal(t, more, draft.Clip(whole, 120, "https://example.com/notes"))
}

func TestAddToChangelog(t *testing.T) {
	const notes = "# v1.5.0\n\n## Changelog since v1.4.0\n"
	for name, c := range map[string]struct{ before, after string }{
		"no file":          {"", notes},
		"on top":           {"# v1.4.0\n\nOld.\n", notes + "\n# v1.4.0\n\nOld.\n"},
		"below a preamble": {"# Changelog\n\n## [Unreleased]\n\n## [1.4.0] - 2025-01-01\n", "# Changelog\n\n## [Unreleased]\n\n" + notes + "\n## [1.4.0] - 2025-01-01\n"},
		"in version order": {"# v1.10.0\n\n## Changelog since v1.5.0\n\n# v1.5.0-rc.1\n", "# v1.10.0\n\n## Changelog since v1.5.0\n\n" + notes + "\n# v1.5.0-rc.1\n"},
		"oldest":           {"# v2.0.0\n\n```\n# v1.5.0\n```", "# v2.0.0\n\n```\n# v1.5.0\n```\n\n" + strings.TrimSuffix(notes, "\n")},
		"CRLF and BOM":     {"\uFEFF# v1.4.0\r\n", "\uFEFF" + strings.ReplaceAll(notes, "\n", "\r\n") + "\r\n# v1.4.0\r\n"},
		"there already":    {"## Widget 1.5.0, the calm one\n", "## Widget 1.5.0, the calm one\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got, added := draft.AddToChangelog([]byte(c.before), "v1.5.0", notes)
			assert.Equal(t, c.after, string(got))
			assert.Equal(t, c.before != c.after, added)
		})
	}
	got, _ := draft.AddToChangelog([]byte("# 2026.01.09\n"), "2026.01.10", "Untitled.\n")
	assert.Equal(t, "# 2026.01.10\n\nUntitled.\n\n# 2026.01.09\n", string(got))
}
