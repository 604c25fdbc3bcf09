package style

// RuleInfo describes a rule.
type RuleInfo struct {
	Name, Reason string
	// Preset is the smallest preset that has the rule.
	Preset Preset
	// Fixes says whether the rule can change the suggestion.
	Fixes bool
}

type rule struct {
	RuleInfo
	// check returns "" if it has nothing to say. Its edits are in order and do not overlap.
	check func(*note) (message string, edits []edit)
	// final means that the note must be written anew, so that polishing it would mislead.
	final bool
}

// rules run in this order: what a note says, its words, its markup, and last its two ends.
var rules = []rule{
	{RuleInfo{"template-text", "Text left from the template would be published.", Basic, false}, templateText, true},
	{RuleInfo{"says-nothing", "Users read the note without the pull request at hand.", Basic, false}, saysNothing, true},
	{RuleInfo{"action-unnamed", "Users who must act need to know what to do.", Basic, false}, actionUnnamed, false},
	{RuleInfo{"spelling", "A search does not find a misspelled word.", Basic, true}, spelling, false},
	{RuleInfo{"opener", `In a changelog, "this PR" points at nothing.`, Basic, true}, opener, false},
	{RuleInfo{"graduation", "Graduations are easier to find when they open alike.", Kubernetes, true}, graduation, false},
	{RuleInfo{"active-voice", "Additions and removals are easier to find when they open with the verb.", Kubernetes, true}, activeVoice, false},
	{RuleInfo{"past-tense", "A note tells what the release changed.", Kubernetes, true}, pastTense, false},
	{RuleInfo{"names", "Products and acronyms have one spelling.", Kubernetes, true}, names, false},
	{RuleInfo{"api-names", "Feature gates, API names and commands are typed exactly as shown.", Kubernetes, true}, apiNames, false},
	{RuleInfo{"code-format", "Flags and identifiers are easier to spot and copy as code.", Basic, true}, codeFormat, false},
	{RuleInfo{"versions", "Versions are easier to search for when they are written alike.", Kubernetes, true}, versions, false},
	{RuleInfo{"wording", "Notes use plain verbs and keep their articles.", Kubernetes, true}, wording, false},
	{RuleInfo{"capital", "Entries read as sentences.", Basic, true}, capital, false},
	{RuleInfo{"period", "The period parts the note from the credit that follows it.", Basic, true}, period, false},
}

// Rules lists every rule, in the order in which they run.
func Rules() []RuleInfo {
	infos := make([]RuleInfo, len(rules))
	for i, r := range rules {
		infos[i] = r.RuleInfo
	}
	return infos
}
