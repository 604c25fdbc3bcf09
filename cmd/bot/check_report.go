package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"relnote/internal/verdict"
	"relnote/notes"
)

// checkReport is a verdict for a terminal, a script or, with annotate, the log of GitHub Actions.
type checkReport struct {
	verdict.Verdict
	annotate bool
}

// The runner obeys this older form of workflow command anywhere in a line.
const legacyCommand = "##["

func (r checkReport) print(out io.Writer, format string) error {
	if format == "json" {
		return r.printJSON(out)
	}
	var text strings.Builder
	for _, line := range r.lines() {
		text.WriteString(r.inert(line) + "\n")
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (r checkReport) printJSON(out io.Writer) error {
	data, err := json.Marshal(struct {
		Pass           bool            `json:"pass"`
		Verdict        notes.Verdict   `json:"verdict"`
		Notes          []string        `json:"notes"`
		ActionRequired bool            `json:"action_required"`
		Kinds          []string        `json:"kinds"`
		Problems       []notes.Problem `json:"problems"`
		Remarks        []string        `json:"remarks,omitempty"`
	}{r.Pass(), r.Result.Verdict, orEmpty(r.Result.Notes), r.Result.ActionRequired, orEmpty(r.Result.Kinds), orEmpty(r.Problems), r.remarks()})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, strings.ReplaceAll(string(data), legacyCommand, `##\u005b`))
	return err
}

func orEmpty[T any](values []T) []T { return append([]T{}, values...) }

// lines never start with a user's text, which could be a workflow command.
func (r checkReport) lines() []string {
	outcome := "PASS"
	if !r.Pass() {
		outcome = "FAIL"
	}
	lines := []string{outcome, "Verdict: " + string(r.Result.Verdict)}
	if len(r.Result.Kinds) > 0 {
		lines = append(lines, "Kinds: "+strings.Join(r.Result.Kinds, ", "))
	}
	if r.Result.ActionRequired {
		lines = append(lines, "Action required: yes")
	}
	for _, note := range r.Result.Notes {
		lines = append(lines, quotedLines("Note:", note)...)
	}
	level := "error"
	if !r.Config.Enforce {
		level = "warning"
	}
	for _, problem := range r.Problems {
		lines = append(lines, r.finding(level, "Problem", problem.Message+r.remedy(problem)))
	}
	for _, remark := range r.remarks() {
		lines = append(lines, r.finding("notice", "Remark", remark))
	}
	for _, finding := range r.Findings() {
		if !r.Enforced(finding) {
			lines = append(lines, r.finding("notice", "Advice", finding.Message))
		}
	}
	for _, block := range r.Improved() {
		lines = append(lines, quotedLines("Suggestion:", block.Text)...)
	}
	return lines
}

func (r checkReport) remedy(problem notes.Problem) string {
	kinds := r.Config.Rules().Kinds()
	switch {
	case problem.Rule == notes.RuleMissingNote:
		return " Paste this into the description:\n" + notes.Block{Text: notes.Sample}.Markdown()
	case problem.Rule != notes.RuleMissingKind || len(kinds) == 0:
		return ""
	case r.Config.Commands:
		return " Add a line such as \"/kind " + kinds[0] + "\" to the description."
	}
	return " Open the block with a type, as in release-note:" + kinds[0] + "."
}

// remarks fail nothing, but may explain a surprise.
func (r checkReport) remarks() []string {
	var remarks []string
	if r.Exempt != verdict.NotExempt {
		remarks = append(remarks, "This pull request is exempt: it needs no release note and no kind.")
	}
	if !r.Pass() && len(r.PR.Body.Parents) > 0 {
		remarks = append(remarks, "This is a cherry-pick, and its parents cannot be read offline. "+
			"The App would take a missing note and kind from them; here the description needs its own.")
	}
	if !r.Pass() && len(r.Config.Exempt.Paths) > 0 {
		remarks = append(remarks, "The changed files cannot be read offline, so exempt.paths was not applied.")
	}
	for _, refusal := range r.Refusals {
		remarks = append(remarks, refusal.Command+" had no effect. "+refusal.Reason)
	}
	return remarks
}

func (r checkReport) finding(level, title, message string) string {
	if r.annotate {
		return "::" + level + " title=Release note::" + strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(message)
	}
	return title + ": " + message
}

func quotedLines(title, text string) []string {
	lines := []string{title}
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, "  | "+line)
	}
	return lines
}

// inert keeps a line from steering a terminal or the Actions runner.
func (r checkReport) inert(line string) string {
	if r.annotate {
		line = strings.ReplaceAll(line, legacyCommand, "## [")
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\t' && c != '\n' {
			return unicode.ReplacementChar
		}
		return c
	}, line)
}
