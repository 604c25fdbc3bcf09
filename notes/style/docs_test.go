package style

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDocsListEveryRuleWithATrueExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/style.md")
	require.NoError(t, err)
	var listed []RuleInfo
	for line := range strings.Lines(string(page)) {
		if !strings.HasPrefix(line, "| `") {
			continue
		}
		cells := strings.Split(line, "|")[1:]
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		info := RuleInfo{Name: strings.Trim(cells[0], "`"), Preset: Preset(cells[1]), Fixes: cells[2] == "yes", Reason: cells[3]}
		listed = append(listed, info)

		example, want := cells[4], cells[5]
		if !info.Fixes {
			want = example
		}
		advice := Advise(example, info.Preset, false)
		assert.Equal(t, want, advice.Suggestion)
		assert.Equal(t, []string{info.Name}, ruleNames(advice), example)
	}
	assert.Equal(t, Rules(), listed)
}
