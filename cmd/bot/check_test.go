package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func runCheck(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errOut bytes.Buffer
	code = run(t.Context(), append([]string{"check"}, args...), strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

func checkConfigFile(t *testing.T, yaml string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "relnote.yml")
	require.NoError(t, os.WriteFile(name, []byte(yaml), 0o600))
	return name
}

func pullEvent(t *testing.T, author, body string) string {
	t.Helper()
	quoted, err := json.Marshal(body)
	require.NoError(t, err)
	return `{"repository": {"default_branch": "main"}, "pull_request": {"title": "Fixed a leak.", "body": ` + string(quoted) +
		`, "user": {"login": "` + author + `"}, "base": {"ref": "main"}, "labels": [{"name": "bug"}]}}`
}

func TestCheckJSON(t *testing.T) {
	const body = "/kind feature\r\n```release-note\r\nAdded café.\r\n```"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(body)
	require.NoError(t, err)
	for _, saved := range []string{body, "\uFEFF" + body, utf16} {
		code, out, _ := runCheck(t, saved, "--format", "json", "--label", "bug", "-")
		assert.Zero(t, code)
		assert.JSONEq(t, `{"pass": true, "verdict": "note", "notes": ["Added café."], "action_required": false, "kinds": ["bug", "feature"], "problems": []}`, out)
	}
}

func TestCheckExplainsAFailure(t *testing.T) {
	code, out, _ := runCheck(t, "Backport of #12\n/kind bugg", "-")
	assert.Equal(t, 1, code)
	for _, phrase := range []string{"FAIL", "```release-note", "no kind", "cannot be read offline", "“/kind bug”"} {
		assert.Contains(t, out, phrase)
	}
	code, _, _ = runCheck(t, "/kind bug\n/release-note-none", "--config", checkConfigFile(t, "commands: false"), "-")
	assert.Equal(t, 1, code)
}

func TestCheckRefuses(t *testing.T) {
	for _, c := range []struct {
		stdin string
		args  []string
		want  string
	}{
		{strings.Repeat("a", 65537), []string{"-"}, "65536 characters"},
		{strings.Repeat("語", 100000), []string{"-"}, "65536 characters"},
		{"", nil, "exactly one"},
		{"", []string{"absent.md"}, "absent.md"},
		{"", []string{"--format", "xml", "-"}, "text or json"},
		{"", []string{"--config", checkConfigFile(t, "reprot: both"), "-"}, "report"},
		{"{", []string{"--event", "-"}, "not a GitHub event"},
		{`{"ref": "main"}`, []string{"--event", "-"}, "no pull request"},
	} {
		code, _, stderr := runCheck(t, c.stdin, c.args...)
		assert.Equal(t, 2, code, c.want)
		assert.Contains(t, stderr, c.want)
	}
}

func TestCheckEvent(t *testing.T) {
	for _, c := range []struct {
		author, yaml string
		code         int
		want         string
	}{
		{"contributor", "", 1, "::error title=Release note::The description has no release note"},
		{"contributor", "draft: {branch: main}", 1, "%0A```release-note%0A"},
		{"contributor", "enforce: false", 0, "::warning "},
		{"contributor", "fallback: title", 0, "| Fixed a leak."},
		{"dependabot[bot]", "", 0, "exempt"},
	} {
		code, out, _ := runCheck(t, pullEvent(t, c.author, "No block."), "--event", "-", "--config", checkConfigFile(t, c.yaml))
		assert.Equal(t, c.code, code, c.want)
		assert.Contains(t, out, c.want)
	}
}

func TestCheckEventRunsNoWorkflowCommand(t *testing.T) {
	event := pullEvent(t, "contributor", "/kind ##[error]%0A::stop\n```release-note\nFixed.\n::add-mask::x\n ##[error]y \x1b[2J\n```")
	for _, format := range []string{"text", "json"} {
		_, out, _ := runCheck(t, event, "--event", "-", "--format", format)
		assert.Contains(t, out, "add-mask")
		assert.NotContains(t, out, "##[")
		assert.NotContains(t, out, "\x1b")
		assert.NotRegexp(t, `(?m)^\s*::`, strings.ReplaceAll(out, "::notice title=Release note::", "notice "))
	}
}
