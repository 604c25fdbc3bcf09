// Package verdict decides whether a pull request passes under a repository's configuration. It does no I/O.
package verdict

import (
	"fmt"
	"slices"

	"relnote/config"
	"relnote/internal/command"
	"relnote/notes"
	"relnote/notes/style"
)

// The rules of problems that notes.Judge does not know. A style rule's name follows RuleStylePrefix.
const (
	RuleConfig      = "config"
	RuleStylePrefix = "style/"
)

// Input is all that bears on a pull request's check.
type Input struct {
	Config config.Repo
	PR     notes.PullRequest
	// Source is the credit as it will stand in the draft.
	Source notes.Source
	Author string
	ByApp  bool
	Base   string
	// Files are the changed paths. An incomplete list exempts nothing.
	Files         []string
	FilesComplete bool
	// ProposedConfig is set if the pull request breaks the configuration file.
	ProposedConfig *config.Error
	// ConfigInForce is set if the file in force is broken. Config is then the last valid one.
	ConfigInForce *config.Error
	// Release is "" where Base is neither the default branch nor a release branch.
	Release string
	// Withdraws are the entries that merging this revert takes out.
	Withdraws []int
	// Refusals are those of the body's own command lines.
	Refusals []command.Refusal
}

// Exemption is why a pull request needs neither note nor kind.
type Exemption int

// The exemptions.
const (
	NotExempt Exemption = iota
	ExemptApp
	ExemptDrafts
	ExemptAuthor
	ExemptLabel
	ExemptPaths
)

// Verdict is the one value that the check, the comment, the pages and the CLI show.
type Verdict struct {
	Input
	Result notes.Result
	Exempt Exemption
	// Advice has one element for each of Result.Notes, or none if no rule has a remark.
	Advice []style.Advice
	// Problems are what fails the pull request: the note's, enforced style rules' and the configuration's.
	Problems []notes.Problem
}

// Of judges a pull request whose commands have been applied.
func Of(in Input) Verdict {
	v := Verdict{Input: in, Exempt: exemption(in)}
	rules := in.Config.Rules()
	rules.TitleFallback = rules.TitleFallback && v.Exempt == NotExempt
	v.Result = notes.Judge(in.PR, rules)
	v.Advice = advise(v.Result, in.Config.Style.Preset)
	if v.Exempt == NotExempt {
		v.Problems = slices.Clone(v.Result.Problems)
		for _, finding := range v.Findings() {
			if v.Enforced(finding) {
				v.Problems = append(v.Problems, notes.Problem{Rule: RuleStylePrefix + finding.Rule, Message: finding.Message})
			}
		}
	}
	if in.ProposedConfig != nil {
		for _, p := range in.ProposedConfig.Problems {
			v.Problems = append(v.Problems, notes.Problem{Rule: RuleConfig, Message: fmt.Sprintf("%s, line %d: %s", config.Path, p.Line, p.Message)})
		}
	}
	return v
}

// Pass reports whether the pull request has no problem.
func (v Verdict) Pass() bool { return len(v.Problems) == 0 }

// Findings returns each style rule's first remark on the notes.
func (v Verdict) Findings() []style.Finding {
	var findings []style.Finding
	for _, advice := range v.Advice {
		for _, finding := range advice.Findings {
			if !slices.ContainsFunc(findings, func(f style.Finding) bool { return f.Rule == finding.Rule }) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// Enforced reports whether a remark fails the pull request.
func (v Verdict) Enforced(f style.Finding) bool {
	return v.Exempt == NotExempt && slices.Contains(v.Config.Style.Enforce, f.Rule)
}

// Improved returns the notes as the style rules would have them, in blocks of the types that they
// have now, or nil if the rules change nothing.
func (v Verdict) Improved() []notes.Block {
	var blocks []notes.Block
	changed := false
	for i, advice := range v.Advice {
		block := notes.Block{Text: advice.Suggestion}
		if at := slices.IndexFunc(v.PR.Body.Blocks, func(b notes.Block) bool { return b.IsNote() && b.Text == v.Result.Notes[i] }); at >= 0 {
			block.Type = v.PR.Body.Blocks[at].Type
		}
		blocks, changed = append(blocks, block), changed || advice.Suggestion != v.Result.Notes[i]
	}
	if !changed {
		return nil
	}
	return blocks
}

// advise passes over inherited notes, which were accepted on their own pull requests.
func advise(r notes.Result, preset style.Preset) []style.Advice {
	if r.Inherited {
		return nil
	}
	var all []style.Advice
	remarks := 0
	for _, note := range r.Notes {
		// Of several notes, only some may call for action; those say so themselves.
		advice := style.Advise(note, preset, r.ActionRequired && len(r.Notes) == 1)
		all, remarks = append(all, advice), remarks+len(advice.Findings)
	}
	if remarks == 0 {
		return nil
	}
	return all
}

// Exempt reports whether a pull request needs neither note nor kind, whatever its base and its files.
// Pass "" for a base that is the default branch or a release branch, as the drafts may be kept there.
func Exempt(c config.Repo, author string, byApp bool, labels []string) bool {
	return exemption(Input{Config: c, Author: author, ByApp: byApp, PR: notes.PullRequest{Labels: labels}}) != NotExempt
}

func exemption(in Input) Exemption {
	exempt := in.Config.Exempt
	switch {
	case in.ByApp:
		return ExemptApp
	case in.intoDrafts():
		return ExemptDrafts
	case exempt.Author(in.Author):
		return ExemptAuthor
	case slices.ContainsFunc(in.PR.Labels, exempt.Label):
		return ExemptLabel
	case in.FilesComplete && len(in.Files) > 0 && !slices.ContainsFunc(in.Files, func(file string) bool { return !exempt.Path(file) }):
		return ExemptPaths
	}
	return NotExempt
}

// intoDrafts is false where the drafts are kept on a branch that releases are made from: that
// must not exempt all of the project's work.
func (in Input) intoDrafts() bool {
	return in.Base != "" && in.Base == in.Config.Draft.Branch && in.Release == ""
}
