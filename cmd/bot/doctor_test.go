package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestDoctorExitCodes(t *testing.T) {
	hub, err := standin.Start()
	require.NoError(t, err)
	defer hub.Close()
	hub.CreateRepo("example/widget")
	hub.Install("example")
	for name, value := range hub.Env() {
		t.Setenv(name, value)
	}
	t.Setenv("RELNOTE_DATABASE", filepath.Join(t.TempDir(), "relnote.db"))
	t.Setenv("RELNOTE_PUBLIC_URL", "")
	expect := func(code int, text string, args ...string) {
		var output strings.Builder
		assert.Equal(t, code, run(t.Context(), append([]string{"doctor"}, args...), nil, &output, &output), &output)
		assert.Contains(t, output.String(), text)
	}

	expect(1, "FAULT    webhook: the App has no webhook URL\n         Tick")
	hub.SetHookURL(hub.URL + "/api/github/hook")
	expect(0, "warning  pages:")
	expect(2, "OWNER/REPO", "widget")
	t.Setenv("GITHUB_APP_WEBHOOK_SECRET", "")
	expect(1, "FAULT    settings: GITHUB_APP_WEBHOOK_SECRET must be")
}
