package style

import (
	"slices"
	"strings"
)

var templatePhrase = pattern(`^(?:todo|tbd|fixme|xxx|placeholder|lorem ipsum.*)$|` +
	`\b(?:(?:your|the) (?:extended )?(?:release[ -])?notes? (?:goes )?(?:here|in the block below)|` +
	`(?:add|enter|insert|write|put|describe) (?:an? |your |the )?(?:release[ -]notes?|description|changes?|summary) here|` +
	`replace this (?:line|text) with|does this pr introduce a user-facing change|` +
	`if no(?: release note is required)? just write none)\b`)

// templateWords spares most notes the pattern.
var templateWords = wordSet(`todo tbd fixme xxx placeholder lorem here below this none`)

var angleHint = pattern(`(?i)^\s*<[a-z][a-z -]*(?:notes?|here|description|summary)>\s*$`)

func templateText(n *note) (string, []edit) {
	first := n.opening.at(0)
	marked := first.trail == ":" && (first.text == "TODO" || first.text == "TBD" || first.text == "FIXME")
	if marked || angleHint().MatchString(n.text) || n.has(templateWords) && templatePhrase().MatchString(n.prose) {
		return "Replace the template's text with what changes for users.", nil
	}
	return "", nil
}

// has reports whether any word of prose is in the set.
func (n *note) has(set func(string) bool) bool {
	for w := range strings.FieldsSeq(n.prose) {
		if set(w) {
			return true
		}
	}
	return false
}

// isFiller words speak of the work on a change, not of its effect.
var isFiller = wordSet(`a an the this that of on in to for from by per with and as is it some more various minor small few
	other previous earlier see refer ref refs related relates part details info information please above below
	pr prs pull request issue issues ticket commit title description kep bug bugs bugfix bugfixes typo typos nit nits
	fix fixes fixed fixing close closes closed resolve resolves resolved address addresses addressed addressing
	incorporate incorporates incorporated incorporating apply applied applying implement implements implemented
	feedback review reviewer reviewers comment comments suggestions follow follows up follow-up followup
	cherry pick cherry-pick automated backport backports backported revert reverts reverted
	update updates updated change changes changed cleanup refactor refactoring improvements misc wip code stuff things`)

var reference = pattern(`^(?:(?:[\w.-]+/[\w.-]+|pr|issue)?#\d+|(?:gh|kep|pr)-\d+|\d+|[0-9a-f]{7,40}|@[\w-]+|` +
	`\[[^\]]*#\d+\]\(.*|<?https?://\S+/(?:pull|issues|commit|merge_requests)/\S+)$`)

func saysNothing(n *note) (string, []edit) {
	// Anything besides one English paragraph, such as a code block, may say enough.
	if len(n.paragraphs) != 1 || n.opening == nil || n.closing == nil {
		return "", nil
	}
	informs := func(w word) bool {
		return strings.Trim(w.text, "-") != "" && !isFiller(w.lower) && !isURL(w.lower) && !reference().MatchString(w.lower)
	}
	if slices.ContainsFunc(n.opening, informs) {
		return "", nil
	}
	return "Say what changes for users, or write NONE: this note only points elsewhere or names no change.", nil
}

var actionPhrase = pattern(`\b(no |not |without )?(?:\w+ )?actions?[ _-](?:is )?required( none| no$| n/a)?`)

func saysActionRequired(prose string) bool {
	if !strings.Contains(prose, "action") {
		return false
	}
	return slices.ContainsFunc(actionPhrase().FindAllStringSubmatch(prose, -1), func(m []string) bool {
		return m[1] == "" && m[2] == ""
	})
}

var (
	isObligation = wordSet(`must should need needs please instead recommended advised encouraged replacement favor favour`)
	isOrder      = wordSet(`use set run add remove delete update upgrade migrate switch move rename replace change enable
		disable install reinstall restart rebuild recreate regenerate rotate review check verify ensure make configure
		specify pass grant apply stop avoid back drain edit follow convert adjust re-run rerun do don't remember`)
	isOrderLead = wordSet(`required to can then and`)
	// isRedirection verbs come with the successor, which tells users what to switch to.
	isRedirection = wordSet(`renamed replaced superseded moved`)
)

func actionUnnamed(n *note) (string, []edit) {
	if !n.actionRequired || len(n.paragraphs) == 0 || n.has(isObligation) || n.has(isRedirection) ||
		strings.Contains(n.prose, "required to ") || strings.Contains(n.prose, "have to ") {
		return "", nil
	}
	for _, p := range n.paragraphs {
		for i, w := range p {
			before := p.at(i - 1)
			if isOrder(w.lower) && (i == 0 || before.trail != "" || before.text == "-" || isOrderLead(before.lower)) {
				return "", nil
			}
		}
	}
	return `Say what users must do, as in "Set --mode before upgrading".`, nil
}
