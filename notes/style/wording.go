package style

import (
	"fmt"
	"slices"
	"strings"
)

var (
	isFault     = wordSet(`bug issue regression race panic deadlock crash leak`)
	isFaultKind = wordSet(`data memory goroutine possible potential rare`)
	isFaultLink = wordSet(`where in that which when with causing condition`)
	isGateLead  = wordSet(`when if behind under with by promoted graduated`)
	isGateNoun  = wordSet(`gate gates`)
)

// wording mends the shorthand of commit subjects.
func wording(n *note) (string, []edit) {
	var edits []edit
	for _, p := range n.paragraphs {
		opening := p.afterLabel().at(0)
		for i, w := range p {
			if !w.plain() || w.quoted || w.trail != "" {
				continue
			}
			if w.lower == "bumped" && w == opening {
				edits = append(edits, w.becomes(inCaseOf(w.text, "updated")))
			} else if next := p.at(i + 1); w.lower == "go" && strings.TrimSuffix(next.text, "s") == "routine" && next.start == w.end()+1 {
				edits = append(edits, edit{w.start, next.end(), inCaseOf(w.text, "go") + next.text})
			} else if article := missingArticle(p[i:], w == opening); article != "" {
				edits = append(edits, w.becomes(w.text+" "+article))
			}
		}
	}
	return propose("Write %s.", edits, n.replacement)
}

// missingArticle returns the article, if any, that belongs after the first word.
func missingArticle(words paragraph, opens bool) string {
	w, next := words[0], words.at(1)
	if next.lead != "" || next.trail != "" {
		return ""
	}
	isGate := strings.HasPrefix(next.text, "`") && words.at(2).lower == "feature" && isGateNoun(words.at(3).lower)
	switch {
	case isGate && isGateLead(w.lower):
		return "the"
	case w.lower == "fixed" && opens && isFaultKind(next.text) && isFault(words.at(2).text) && isFaultLink(words.at(3).text):
		return "a"
	case w.lower != "fixed" || !opens || !isFault(next.text) || !isFaultLink(words.at(2).text):
		return ""
	case next.text == "issue":
		return "an"
	}
	return "a"
}

var isOutcome = wordSet(`added removed`)

var passive = pattern(`^(?:(?:is|are|was|were)(?: now)?|(?:has|have) been)$`)

// activeVoice turns "The X metric is removed" into "Removed the X metric".
func activeVoice(n *note) (string, []edit) {
	const maxWords = 12
	clause := n.opening.afterLabel().sentence()
	head := clause[:min(len(clause), maxWords)]
	auxiliary := slices.IndexFunc(head, func(w word) bool { return isFinite(w.lower) })
	participle := slices.IndexFunc(head, func(w word) bool { return w.prose && isOutcome(w.text) })
	if auxiliary < 1 || participle <= auxiliary || !isSubject(clause[:auxiliary]) ||
		!passive().MatchString(n.text[clause[auxiliary].start:clause[participle-1].end()]) {
		return "", nil
	}
	// "Finalizers are now removed when…" tells of behavior, and "…and is ignored" needs its subject.
	rest, tense := clause[participle+1:], clause[auxiliary].lower
	habitual := (tense == "is" || tense == "are") && !namesPart(clause[:auxiliary])
	if habitual || len(rest) > 0 && clause[participle].trail != "" ||
		slices.ContainsFunc(rest, func(w word) bool { return isFinite(w.lower) || isSubordinator(w.lower) }) ||
		rest.at(0).lower == "and" {
		return "", nil
	}
	verb, last := upperFirst(clause[participle].text), clause[auxiliary-1]
	return fmt.Sprintf(`Open with "%s".`, verb), []edit{
		asObjectOf(verb, clause),
		{last.end() + len(last.trail), clause[participle].end(), ""},
	}
}

var isPart = wordSet(`new deprecated flag flags gate gates metric metrics option options support api command`)

// namesPart reports whether a subject is a part of the product rather than something it handles.
func namesPart(subject paragraph) bool {
	return slices.ContainsFunc(subject, func(w word) bool { return isPart(w.lower) })
}
