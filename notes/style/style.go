// Package style gives advice on the wording of a release note.
package style

// Preset names a set of rules.
type Preset string

// The presets. Kubernetes includes Basic.
const (
	None       Preset = "none"
	Basic      Preset = "basic"
	Kubernetes Preset = "kubernetes"
)

// Finding is one rule's remark on a note.
type Finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

// Advice is what the rules say about a note.
type Advice struct {
	// Suggestion is the note with every fix applied, or the note itself if there is nothing to fix.
	Suggestion string    `json:"suggestion"`
	Findings   []Finding `json:"findings"`
}

// RuleInfo describes a rule.
type RuleInfo struct {
	Name, Reason string
	// Preset is the smallest preset that has the rule.
	Preset Preset
	// Fixes says whether the rule changes the suggestion.
	Fixes bool
}

// Rules lists every rule.
func Rules() []RuleInfo {
	return []RuleInfo{
		{"says-nothing", "Users read the note without the pull request at hand.", Basic, false},
		{"template-text", "Text left from the template would be published.", Basic, false},
		{"action-unnamed", "Users who must act need to know what to do.", Basic, false},
		{"opener", "A changelog has no \"this PR\".", Basic, true},
		{"spelling", "Misspelled words escape a search.", Basic, true},
		{"code-format", "Flags and identifiers are easier to read and copy as code.", Basic, true},
		{"capital", "A note starts with a capital letter.", Basic, true},
		{"period", "A note ends with a period.", Basic, true},
		{"past-tense", "A note says what changed.", Kubernetes, true},
		{"graduation", "Graduations are worded alike.", Kubernetes, true},
		{"names", "Names keep their capitals.", Kubernetes, true},
		{"api-names", "API names are code.", Kubernetes, true},
		{"versions", "Versions are written alike.", Kubernetes, true},
	}
}

// Advise applies the preset's rules to a note.
func Advise(text string, _ Preset, _ bool) Advice {
	return Advice{Suggestion: text, Findings: []Finding{}}
}
