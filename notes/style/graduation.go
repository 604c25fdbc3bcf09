package style

import (
	"slices"
	"strings"
)

var isStage = wordSet(`beta stable ga`)

// graduationVerb matches from the end of the subject to the stage: "is now", "has graduated to".
var graduationVerb = pattern(`^(?i)(?:(?:is|are) now(?: in)?|` +
	`(?:(?:is|are|was|were|has|have)(?: now)?(?: been)? )?(?:promoted|graduated|moved) to|(?:graduates|moves) to)$`)

var isState = wordSet(`enabled disabled locked`)

// graduation turns "The X feature gate is now beta" into "Promoted the X feature gate to beta".
func graduation(n *note) (string, []edit) {
	const message = `Open a graduation with "Promoted" or "Graduated".`
	const maxWords = 16
	clause := n.opening.afterLabel().sentence()
	stage := slices.IndexFunc(clause[:min(len(clause), maxWords)], func(w word) bool { return w.prose && isStage(w.lower) })
	if stage < 0 {
		return "", nil
	}
	for i := 1; i < stage; i++ {
		subject, last := clause[:i], clause[i-1]
		if !graduationVerb().MatchString(n.text[clause[i].start:clause[stage-1].end()]) {
			continue
		}
		tail, ok := graduationTail(clause[stage:])
		// "The connection is now stable" is no graduation.
		vague := clause[stage].lower == "stable" && clause[stage-1].lower != "to" && !slices.ContainsFunc(subject, namesFeature)
		if !ok || vague || !isSubject(subject) {
			break
		}
		// A longer subject that is no feature may not survive the move.
		if len(subject) > 1 && !slices.ContainsFunc(subject, namesFeature) {
			return message, nil
		}
		edits := []edit{
			asObjectOf("Promoted", subject),
			{last.end() + len(last.trail), clause[stage-1].end(), " to"},
		}
		return message, append(edits, tail...)
	}
	return "", nil
}

var isCapitalized = wordSet(`pod pods job jobs service services deployment deployments secret secrets ingress windows docker`)

// asObjectOf puts a verb before the first word of a sentence.
func asObjectOf(verb string, sentence paragraph) edit {
	first, next := sentence[0], sentence.at(1)
	isName := properNames()[first.lower] != "" || isCapitalized(first.lower) || next.plain() && isUpper(next.text[0])
	if first.plain() && (isDeterminer(first.lower) || !isName) {
		return first.becomes(verb + " " + first.lower)
	}
	return first.becomes(verb + " " + first.text)
}

func namesFeature(w word) bool {
	return strings.HasPrefix(w.lower, "feature") || w.lower == "api"
}

// isSubject accepts only a bare noun phrase, which can become an object as it is.
func isSubject(words paragraph) bool {
	if v, ok := words[0].verb(); ok && v.base != "support" || words[0].lead != "" {
		return false
	}
	return !slices.ContainsFunc(words, func(w word) bool {
		return isSubordinator(w.lower) || isFinite(w.lower) || w.quoted || strings.ContainsAny(w.trail, ",:") ||
			w.lower == "not" || w.lower == "be"
	}) && !isPreposition(words[len(words)-1].lower)
}

// graduationTail checks that what follows the stage still reads well with the subject gone.
func graduationTail(rest paragraph) ([]edit, bool) {
	const maxWords = 8
	tail := rest[:min(len(rest), maxWords)]
	switch next := rest.at(1); {
	case len(rest) == 1:
		return nil, true
	case rest[0].trail == "" && next.lower == "and" && isFinite(rest.at(2).lower) && isState(rest.at(3).lower):
		return []edit{{rest[0].end(), rest[3].start, ", "}}, rest[2].lower == "is" || rest[2].lower == "are"
	case next.lower == "and":
		return nil, isState(rest.at(2).lower)
	default:
		joinsVerb := slices.ContainsFunc(tail, func(w word) bool { return w.lower == "and" || w.lower == "but" })
		return nil, !joinsVerb && (next.lower == "in" || next.lead == "(" || isState(next.lower))
	}
}
