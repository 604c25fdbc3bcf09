// Package message holds the words of relnote's checks and comments. It does no I/O.
//
// Whatever a message repeats of people's text mentions nobody and is no bot's command, and every
// message fits GitHub's limits.
package message

import (
	"fmt"
	"slices"
	"strings"

	"relnote/config"
	"relnote/internal/verdict"
	"relnote/notes"
)

// The conclusions of a check.
const (
	Success = "success"
	Failure = "failure"
	Neutral = "neutral"
)

// maxAnnotations is how many GitHub takes in one request.
const maxAnnotations = 50

// Check is a completed check run.
type Check struct {
	Conclusion  string       `json:"conclusion"`
	Title       string       `json:"title"`
	Summary     string       `json:"summary"`
	Annotations []Annotation `json:"annotations,omitempty"`
}

// Annotation marks a line of a file. Message is plain text.
type Annotation struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// CheckOf words a verdict as a check run.
func CheckOf(v verdict.Verdict) Check {
	c := Check{Conclusion: Success, Title: passingTitle(v)}
	var p page
	if !v.Pass() {
		c.Conclusion, c.Title = Failure, failingTitle(v)
		if !v.Config.Enforce {
			c.Conclusion = Neutral
		}
		p.problems(v)
	}
	p.outcome(v)
	p.advice(v)
	p.refusedLines(v)
	p.configInForce(v)
	c.Summary = p.String()
	if v.ProposedConfig != nil {
		for _, problem := range first(v.ProposedConfig.Problems, maxAnnotations) {
			c.Annotations = append(c.Annotations, Annotation{config.Path, max(1, problem.Line), clip(problem.Message, maxEchoBytes)})
		}
	}
	return c
}

// SharedHead says that the check is that of another open pull request with the same head commit.
func SharedHead(c Check, decidedBy int) Check {
	c.Title = fmt.Sprintf("#%d: %s", decidedBy, c.Title)
	c.Summary = fmt.Sprintf("Several open pull requests share this commit, and so this check. What follows is about #%d.\n\n%s", decidedBy, c.Summary)
	return c
}

// CheckOff supersedes a failing check that would otherwise stand for good.
func CheckOff() Check {
	return Check{Conclusion: Neutral, Title: "Reported in a comment", Summary: "This repository now has relnote report in a comment, and only if something is left to do."}
}

func passingTitle(v verdict.Verdict) string {
	switch {
	case v.Result.Verdict == notes.VerdictNote && v.Release != "":
		return "Release note for " + clip(v.Release, maxNameBytes)
	case v.Result.Verdict == notes.VerdictNote:
		return "The release note is ready"
	case v.Result.Verdict == notes.VerdictNone && len(v.Withdraws) > 0:
		return "Withdraws the release note of " + numbers(v.Withdraws)
	}
	return "No release note needed"
}

func failingTitle(v verdict.Verdict) string {
	var tasks []string
	for _, p := range v.Problems {
		if task := taskFor(p.Rule); !slices.Contains(tasks, task) {
			tasks = append(tasks, task)
		}
	}
	return capitalized(list(tasks))
}

// taskFor says in a few words what mends a problem.
func taskFor(rule string) string {
	switch rule {
	case notes.RuleMissingNote:
		return "add a release note"
	case notes.RulePlaceholder:
		return "replace the placeholder note"
	case notes.RuleUnclosed:
		return "close the release-note block"
	case notes.RuleTooLong:
		return "shorten the release note"
	case notes.RuleDeprecation:
		return "describe the deprecation"
	case notes.RuleMissingKind:
		return "choose a kind"
	case verdict.RuleConfig:
		return "fix " + config.Path
	}
	return "reword the release note"
}

func capitalized(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
