package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runLint(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	code = run(t.Context(), append([]string{"lint"}, args...), strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestLintText(t *testing.T) {
	const want = "code-format: Put in backticks: --wait.\nperiod: End with a period.\n\nSuggestion:\nAdded the\n`--wait` flag.\n"
	for _, input := range []string{"Added the\n--wait flag", "\ufeff\r\nAdded the\r\n--wait flag\r\n\r\n"} {
		file := filepath.Join(t.TempDir(), "note.md")
		require.NoError(t, os.WriteFile(file, []byte(input), 0o600))
		for _, args := range [][]string{nil, {"-"}, {file}} {
			code, out, _ := runLint(t, input, args...)
			assert.Equal(t, 1, code)
			assert.Equal(t, want, out)
		}
	}
	code, out, _ := runLint(t, "Fix a crash.\n")
	assert.Equal(t, 0, code)
	assert.Equal(t, "No advice.\n", out)
}

func TestLintJSON(t *testing.T) {
	input := "\ufeff{\"text\": \"Fix a crash.\", \"pr\": 1}\r\n\r\n{\"text\": \"\"}"
	code, out, _ := runLint(t, input, "--style", "kubernetes", "--format", "json")
	assert.Equal(t, 0, code)
	assert.Equal(t, `{"suggestion":"Fixed a crash.","findings":[{"rule":"past-tense","message":"Use the past tense: \"Fixed\" for \"Fix\"."}]}
{"suggestion":"","findings":[]}
`, out)
}

func TestLintNamesTheBadLine(t *testing.T) {
	for line, want := range map[string]string{
		`{"text": `:       "not JSON",
		`{"text":"a"} {}`: "not JSON",
		`{"text": 3}`:     "expected an object",
		`{"note": "a"}`:   "expected an object",
		`["a"]`:           "expected an object",
		`null`:            "expected an object",
		`{"text": "` + strings.Repeat("a", 16001) + `"}`: "the note is longer than 16000 characters",
		strings.Repeat("a", maxLintBytes+1):              "longer than 1048576 bytes",
	} {
		code, out, stderr := runLint(t, "{\"text\": \"Fixed a crash.\"}\n\n"+line+"\n", "--format", "json")
		assert.Equal(t, 2, code)
		assert.Contains(t, stderr, "line 3: "+want)
		assert.Equal(t, 1, strings.Count(out, "\n"), "the line before it is answered")
	}
}

func TestLintRefuses(t *testing.T) {
	for _, c := range []struct{ stdin, args, want string }{
		{"a", "--style chicago", "use basic or kubernetes"},
		{"a", "--format xml", "use text or json"},
		{"a", "absent.md", "absent.md"},
		{" \n", "", "holds no note"},
		{strings.Repeat("a", 16001), "", "longer than 16000 characters"},
	} {
		code, _, stderr := runLint(t, c.stdin, strings.Fields(c.args)...)
		assert.Equal(t, 2, code)
		assert.Contains(t, stderr, c.want)
	}
}
