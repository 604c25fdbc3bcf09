package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDemoEndsWithTheDraftWhateverTheEnvironment(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for _, name := range []string{"HOME", "TMPDIR", "XDG_DATA_HOME"} {
		t.Setenv(name, folder)
	}
	for _, name := range []string{"GITHUB_APP_INTEGRATION_ID", "GITHUB_V4_API_URL", "RELNOTE_DATABASE", "RELNOTE_LISTEN", "RELNOTE_DRAFT_DELAY"} {
		t.Setenv(name, "unusable")
	}

	var stdout, stderr bytes.Buffer
	require.Equal(t, 0, run(t.Context(), []string{"demo", "--once"}, nil, &stdout, &stderr), "%s%s", &stdout, &stderr)

	story, draft, found := strings.Cut(stdout.String(), "# v1.5.0\n")
	require.True(t, found, story)
	assert.Contains(t, story, "✗ release-note")
	assert.Contains(t, draft, "- Fixed a crash on start when the cache was empty. (#1, @maintainer)")
	assert.Contains(t, draft, "- golang.org/x/net: v0.30.0 → v0.31.0")
	assert.Empty(t, stderr.String())
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestDemoRefusesAnAddressThatItCannotUse(t *testing.T) {
	for _, address := range []string{"8080", "192.0.2.1:8080"} {
		var stdout, stderr bytes.Buffer
		assert.Equal(t, 2, run(t.Context(), []string{"demo", "--listen", address}, nil, &stdout, &stderr))
		assert.Contains(t, stderr.String(), address)
	}
}
