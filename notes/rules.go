package notes

// Requirement says when a pull request must have a kind.
type Requirement string

// The values of Rules.KindRequired.
const (
	Always   Requirement = "always"
	WithNote Requirement = "with-note"
	Never    Requirement = "never"
)

// The labels that bear on a note, under the names that Prow gave them.
const (
	LabelNote           = "release-note"
	LabelNone           = "release-note-none"
	LabelActionRequired = "release-note-action-required"
	LabelNoteNeeded     = "do-not-merge/release-note-label-needed"
	LabelKindNeeded     = "needs-kind"
	AreaPrefix          = "area/"
)

// Section is a heading under "Changes by Kind" and the kinds that it collects.
type Section struct {
	Title string
	Kinds []string
}

// Rules are a project's conventions. Start from DefaultRules.
type Rules struct {
	KindRequired Requirement
	KindPrefix   string
	// Aliases maps a lower-case label or kind name to the kind that it stands for.
	Aliases map[string]string
	// Sections are in draft order. Their kinds are the known kinds.
	Sections    []Section
	GroupPrefix string
	GroupTitle  string
	// TitleFallback takes the title as the note of a pull request without a block.
	TitleFallback bool
	// StatusLabels makes LabelActionRequired an output, which Judge then ignores.
	StatusLabels bool
}

// DefaultRules returns Kubernetes' kinds and sections, with GitHub's default labels as aliases.
func DefaultRules() Rules {
	return Rules{
		KindRequired: Always,
		KindPrefix:   "kind/",
		Aliases:      map[string]string{"bug": "bug", "enhancement": "feature", "documentation": "documentation"},
		Sections: []Section{
			{"Deprecation", []string{"deprecation"}},
			{"API Change", []string{"api-change"}},
			{"Feature", []string{"feature"}},
			{"Design", []string{"design"}},
			{"Documentation", []string{"documentation"}},
			{"Failing Test", []string{"failing-test"}},
			{"Bug or Regression", []string{"bug", "regression"}},
			{"Dependency", []string{"dependency"}},
			{"Other (Cleanup or Flake)", []string{"cleanup", "flake"}},
		},
		GroupPrefix: "sig/",
		GroupTitle:  "SIG",
	}
}
