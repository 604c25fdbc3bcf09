// Package style gives advice on the wording of a release note.
//
// Rules read only English prose: code, links, URLs, HTML and paragraphs in other languages
// come through byte for byte. Advice on a suggestion suggests nothing more.
package style

import "slices"

// maxPasses bounds the rounds of fixes. One fix can uncover another, as a mended typo does a verb.
const maxPasses = 5

// Preset names a set of rules.
type Preset string

// The presets. Kubernetes includes Basic.
const (
	None       Preset = "none"
	Basic      Preset = "basic"
	Kubernetes Preset = "kubernetes"
)

func (p Preset) includes(other Preset) bool {
	return p == other || p == Kubernetes && other == Basic
}

// Finding is one rule's remark on a note. Message is one line of plain text that may quote the note.
type Finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Advice is what the rules say about a note.
type Advice struct {
	// Suggestion is the note with every fix applied, or the note itself if there is nothing to fix.
	Suggestion string `json:"suggestion"`
	// Findings has at most one entry a rule. It is never nil.
	Findings []Finding `json:"findings"`
}

// Advise applies the preset's rules to a note. A note that says "action required" counts as
// one whatever actionRequired is. A note that fails CheckLimits gets no advice.
func Advise(text string, p Preset, actionRequired bool) Advice {
	advice := Advice{Suggestion: text, Findings: []Finding{}}
	if !p.includes(Basic) || CheckLimits(text) != nil {
		return advice
	}
	n := parse(text, actionRequired)
	for range maxPasses {
		before := n.text
		for _, r := range rules {
			if !p.includes(r.Preset) {
				continue
			}
			message, edits := r.check(n)
			if message == "" {
				continue
			}
			advice.report(r.Name, message)
			if r.final {
				return advice
			}
			if len(edits) > 0 {
				n = parse(apply(n.text, edits), actionRequired)
			}
		}
		if n.text == before {
			break
		}
	}
	if CheckLimits(n.text) == nil {
		advice.Suggestion = n.text
	}
	return advice
}

func (a *Advice) report(rule, message string) {
	if !slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.Rule == rule }) {
		a.Findings = append(a.Findings, Finding{rule, message})
	}
}
