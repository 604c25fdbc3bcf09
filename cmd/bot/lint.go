package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"relnote/notes/style"
)

// maxLintBytes holds the longest note even if JSON escapes every character.
const maxLintBytes = 1 << 20

func lintCommand() *cobra.Command {
	var preset, format string
	cmd := &cobra.Command{
		Use:   "lint [FILE|-]",
		Short: "Give advice on the wording of a release note",
		Long: `Lint reads a release note from FILE or standard input, and prints advice and the improved note.
It exits 0 if it has no advice, 1 if it has some, and 2 if it could not run.

With --format json it reads one {"text"} a line and writes one {"suggestion", "findings"} a line.
Advice then leaves the exit code at 0.`,
		Example: `  echo 'this PR adds a --dry-run flag' | bot lint
  echo '{"text": "Fix a crash"}' | bot lint --style kubernetes --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p := style.Preset(preset)
			if p != style.Basic && p != style.Kubernetes {
				return fmt.Errorf("--style is %q; use basic or kubernetes", preset)
			}
			if format != "text" && format != "json" {
				return fmt.Errorf("--format is %q; use text or json", format)
			}
			in, err := openText(append(args, "-")[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			defer in.Close()
			if format == "json" {
				return lintLines(in, cmd.OutOrStdout(), p)
			}
			return lintNote(in, cmd.OutOrStdout(), p)
		},
	}
	cmd.Flags().StringVar(&preset, "style", string(style.Basic), "the rules: basic or kubernetes")
	cmd.Flags().StringVar(&format, "format", "text", "input and output: text or json")
	completeFlag(cmd, "style", string(style.Basic), string(style.Kubernetes))
	completeFlag(cmd, "format", "text", "json")
	return cmd
}

func lintNote(in io.Reader, out io.Writer, p style.Preset) error {
	data, err := io.ReadAll(io.LimitReader(in, maxLintBytes+1))
	if err != nil {
		return err
	}
	note := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch err := style.CheckLimits(note); {
	case err != nil:
		return err
	case len(data) > maxLintBytes:
		return fmt.Errorf("the input is longer than %d bytes", maxLintBytes)
	case note == "":
		return errors.New("the input holds no note")
	}
	advice := style.Advise(note, p, false)
	if len(advice.Findings) == 0 {
		_, err := fmt.Fprintln(out, "No advice.")
		return err
	}
	for _, f := range advice.Findings {
		fmt.Fprintf(out, "%s: %s\n", f.Rule, f.Message)
	}
	if advice.Suggestion != note {
		fmt.Fprintf(out, "\nSuggestion:\n%s\n", advice.Suggestion)
	}
	return errFailed
}

// lintLines answers each line as it comes, and stops at the first bad one.
func lintLines(in io.Reader, out io.Writer, p style.Preset) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLintBytes)
	answers := json.NewEncoder(out)
	answers.SetEscapeHTML(false)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		note, err := noteOfLine(lines.Bytes())
		if err != nil {
			// A failed read cuts its line short.
			return fmt.Errorf("line %d: %w", number, errors.Join(err, lines.Err()))
		}
		if err := answers.Encode(style.Advise(note, p, false)); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: longer than %d bytes", number, maxLintBytes)
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

func noteOfLine(line []byte) (string, error) {
	var input struct {
		Text *string `json:"text"`
	}
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(line, &input); {
	case errors.As(err, &syntax):
		return "", fmt.Errorf("not JSON: %w", err)
	case err != nil || input.Text == nil:
		return "", errors.New(`expected an object with a string under "text"`)
	}
	return *input.Text, style.CheckLimits(*input.Text)
}
