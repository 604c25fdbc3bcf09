package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	renderInput = `{"12": {"text": "fixed a crash.", "pr_number": 12, "pr_url": "https://github.com/example/widget/pull/12",
		"author": "contributor", "author_url": "https://github.com/contributor", "kinds": ["bug"], "sigs": ["cli"]}}`
	renderCredit = "([#12](https://github.com/example/widget/pull/12), [@contributor](https://github.com/contributor))"
)

func TestRender(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"notes.json":    renderInput,
		"broken.json":   "{\n  \"12\": {,\n}",
		"relnote.yml":   "groups: {title: Team}\n",
		"maps/12.yaml":  "pr: 12\nreleasenote: {text: Added a guard., kinds: [feature]}\n",
		"typo/12.yaml":  "pr: 12\nrelease-note: {text: Ignored.}\n",
		"notes.tmpl":    "{{range .Sections}}{{.Title}}:{{range .Records}} {{.Text}}{{end}}{{end}}",
		"halfway.tmpl":  "Half{{.Nothing}}",
		"unclosed.tmpl": "{{if}}",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(content), 0o600))
	}
	for args, want := range map[string]struct {
		code           int
		stdout, stderr string
	}{
		"-":                               {0, "## Changes by Kind\n\n### Bug or Regression\n\n- Fixed a crash. " + renderCredit + " [SIG CLI]\n", ""},
		"--config relnote.yml notes.json": {0, " [Team CLI]\n", ""},
		"--maps maps --template notes.tmpl notes.json": {0, "Feature: Added a guard.", ""},
		"--maps maps --format json notes.json":         {0, `"is_mapped": true`, ""},
		"--maps typo notes.json":                       {0, "Fixed a crash.", "write releasenote"},
		"broken.json":                                  {2, "", "broken.json: line 2: not valid JSON"},
		"absent.json":                                  {2, "", "absent.json"},
		"--maps absent notes.json":                     {2, "", "absent"},
		"--template halfway.tmpl notes.json":           {2, "", "Nothing"},
		"--template unclosed.tmpl notes.json":          {2, "", "unclosed.tmpl:1"},
		"--format yaml notes.json":                     {2, "", "markdown or json"},
	} {
		t.Run(args, func(t *testing.T) {
			var stdout, stderr strings.Builder
			code := run(t.Context(), strings.Fields("render "+args), strings.NewReader(renderInput), &stdout, &stderr)
			assert.Equal(t, want.code, code)
			assert.Contains(t, stdout.String(), want.stdout)
			assert.Equal(t, want.stdout == "", stdout.Len() == 0)
			assert.Contains(t, stderr.String(), want.stderr)
		})
	}
}
