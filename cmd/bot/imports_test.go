package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers go from the inside out, as in docs/architecture.md. A folder stands for those below it too.
var layers = [][]string{
	{"notes"},
	{"config"},
	{"internal/verdict", "internal/command", "internal/message", "internal/accept", "internal/release", "internal/arrange", "internal/draft"},
	{"internal/gh", "internal/store", "internal/queue", "internal/database", "internal/page", "internal/standin"},
	{"internal/work", "internal/job", "internal/history"},
	{"internal/pulls", "internal/drafts", "internal/publish", "internal/sweep"},
	{"handlers", "internal/web", "internal/setup", "internal/doctor", "internal/generate"},
	{"internal/server", "internal/stage", "internal/demo", "internal/e2e", "internal/bench"},
	{"cmd/bot"},
}

const lastPureLayer = 2

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folders []string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", "relnote/"+folder+"/") })
	})
}

func TestImportsPointInward(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "relnote/...").Output()
	require.NoError(t, err)
	require.Contains(t, string(listing), "relnote/notes")
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg, layer := fields[0], layerOf(fields[0])
		require.GreaterOrEqual(t, layer, 0, "%s is in no layer", pkg)
		for _, imported := range fields[1:] {
			assert.LessOrEqual(t, layerOf(imported), layer, "%s imports %s", pkg, imported)
			// config reads the files that its settings name.
			if layer <= lastPureLayer && pkg != "relnote/config" {
				assert.NotContains(t, []string{"os", "net", "net/http", "database/sql"}, imported, "%s must do no I/O", pkg)
			}
		}
	}
}
