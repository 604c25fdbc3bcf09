package style

import "strings"

// isAside labels introduce words to the reader, whose verbs are orders.
var isAside = wordSet(`note warning important required needed action attention caution tip workaround`)

// afterLabel drops a leading label such as "kubeadm:" or "[kubectl]".
func (p paragraph) afterLabel() paragraph {
	const maxLabelWords = 3
	for i, w := range p[:min(len(p), maxLabelWords)] {
		if _, isVerb := p[0].verb(); isVerb && i > 0 || w.endsSentence() || isAside(w.lower) {
			break
		}
		if strings.Contains(w.trail, ":") || strings.Contains(w.trail, "]") && strings.Contains(p[0].lead, "[") {
			return p[i+1:]
		}
	}
	return p
}

func pastTense(n *note) (string, []edit) {
	var edits []edit
	for i, p := range n.paragraphs {
		// After the opening, and where action is required, "Remove the flag" is what the reader must do.
		mayOrder := n.actionRequired || i > 0 || n.opening == nil
		edits = append(edits, inPastTense(p, mayOrder)...)
	}
	return propose("Use the past tense: %s.", edits, n.replacement)
}

func inPastTense(p paragraph, mayOrder bool) []edit {
	clause := p.afterLabel().sentence()
	labelled := len(clause) > 0 && clause[0].start != p[0].start
	if isAdverb(clause.at(0)) {
		clause, labelled = clause[1:], false
	}
	first, ok := clause.at(0).verb()
	if !ok || first.form == past || first.form == base && mayOrder && !isAuthorsVerb(first.base) || !actsAsVerb(first, clause) {
		return nil
	}
	var edits []edit
	if w := clause[0]; first.past != w.lower {
		edits = append(edits, w.becomes(inCaseOf(w.text, first.past)))
		if labelled {
			edits[0].text = upperFirst(first.past)
		}
	}
	return append(edits, joinedVerbs(clause, first.form)...)
}

var takesTo = wordSet(`update upgrade downgrade switch move migrate bump revert`)

// actsAsVerb tells "Update the client" from "Update strategy is now honored".
func actsAsVerb(v verb, clause paragraph) bool {
	next := clause.at(1)
	switch {
	case next.text == "" || clause[0].trail != "":
		return false
	case v.form == gerund:
		// "Deleting a Pod frees its volume" has a verb further on.
		return isAuthorsVerb(v.base) && !hasOwnVerb(clause, false) || v.base == "add" && !hasOwnVerb(clause, true)
	case isDeterminer(next.lower):
		return true
	case v.ambiguity == oftenNoun:
		return false
	case next.lower == "and":
		_, joined := clause.at(2).verb()
		return joined && v.ambiguity == neverNoun
	case isPreposition(next.lower):
		return next.lower == "to" && takesTo(v.base) && !hasOwnVerb(clause, v.form == third) &&
			(v.form == base || v.ambiguity == neverNoun)
	case v.ambiguity == sometimesNoun:
		return !hasOwnVerb(clause, false) && next.lower != "that"
	}
	return !isFinite(next.lower)
}

// isAuthorsVerb has what a project does and its users do not.
var isAuthorsVerb = wordSet(`fix promote graduate introduce deprecate implement refactor`)

// hasOwnVerb reports whether the main clause has a verb after its first word. Only auxiliaries
// count, unless wary, when any word that may be a verb in the third person does.
func hasOwnVerb(clause paragraph, wary bool) bool {
	for _, w := range clause[1:] {
		if isSubordinator(w.lower) {
			break
		}
		mayBeVerb := w.plain() && strings.HasSuffix(w.text, "s")
		if isFinite(w.lower) || wary && mayBeVerb {
			return true
		}
		if w.trail != "" {
			break
		}
	}
	return false
}

// joinedVerbs keeps "Add X and remove Y" in one tense. It stops where a later verb could belong
// to another clause, as in "Add a flag to list and remove keys".
func joinedVerbs(clause paragraph, f form) []edit {
	var edits []edit
	for i := 1; i < len(clause); i++ {
		w, before := clause[i], clause[i-1]
		infinitive := before.lower == "to" && w.plain() && isLower(w.text[0]) && !isDeterminer(w.lower) && !isStage(w.lower)
		if isSubordinator(w.lower) || isFinite(w.lower) || infinitive && f == base {
			break
		}
		v, ok := w.verb()
		joined := before.lower == "and" || before.trail == ","
		if ok && joined && v.form == f && v.past != w.lower && isLower(w.text[0]) && w.trail == "" && i+1 < len(clause) &&
			(v.ambiguity == neverNoun || isDeterminer(clause[i+1].lower)) {
			edits = append(edits, w.becomes(v.past))
		}
	}
	return edits
}
