package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func runLine(t *testing.T, stdin, line string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	code = run(t.Context(), strings.Split(line, " "), strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

func TestEveryCommandsHelpHasExamples(t *testing.T) {
	lines := []string{"--help", "completion --help"}
	for _, cmd := range rootCommand().Commands() {
		lines = append(lines, cmd.Name()+" --help")
	}
	for _, line := range lines {
		_, help, _ := runLine(t, "", line)
		assert.Contains(t, help, "Examples:\n", line)
	}
}

func TestCompletion(t *testing.T) {
	const files, noFiles, folders = ":0\n", ":4\n", ":16\n"
	for line, want := range map[string]string{
		"check --format":    "text\njson\n" + noFiles,
		"lint --format":     "text\njson\n" + noFiles,
		"lint --style":      "basic\nkubernetes\n" + noFiles,
		"render --format":   "markdown\njson\n" + noFiles,
		"generate --format": "markdown\njson\n" + noFiles,
		"render --maps":     folders,
		"check --config":    files,
		"render":            files,
		"check --label":     noFiles,
		"generate --from":   noFiles,
		"generate --to":     noFiles,
		"demo --listen":     noFiles,
		"demo":              noFiles,
		"doctor":            noFiles,
		"generate":          noFiles,
		"serve":             noFiles,
	} {
		_, got, _ := runLine(t, "", "__complete "+line+" ")
		assert.Equal(t, want, got, line)
	}
}

func TestTheCompletionScriptGoesToStandardOutput(t *testing.T) {
	_, script, _ := runLine(t, "", "completion bash")
	assert.Contains(t, script, "__start_bot")
}

func TestAWrongCommandLineShowsTheSynopsis(t *testing.T) {
	for line, want := range map[string]string{
		"generate":          "Usage: bot generate OWNER/REPO",
		"render a b":        "Usage: bot render NOTES.json",
		"lint --formt json": "unknown flag: --formt\nUsage: bot lint",
	} {
		code, _, stderr := runLine(t, "", line)
		assert.Equal(t, 2, code, line)
		assert.Contains(t, stderr, want)
	}
}

func TestTextInALegacyEncodingIsRefused(t *testing.T) {
	for _, line := range []string{"check -", "check --event -", "lint", "lint --format json"} {
		code, stdout, stderr := runLine(t, "{\"text\": \"Fixed the caf\xe9.\"}\n", line)
		assert.Equal(t, 2, code, line)
		assert.Empty(t, stdout, line)
		assert.Contains(t, stderr, "UTF-8", line)
	}
}
