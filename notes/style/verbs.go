package style

import (
	"strings"
	"sync"
)

type form int

const (
	base   form = iota // add
	third              // adds
	gerund             // adding
	past               // added
)

// ambiguity says how likely a verb at the start of a note is a noun instead.
type ambiguity int

const (
	neverNoun     ambiguity = iota // Remove
	sometimesNoun                  // Update strategy is now…
	oftenNoun                      // Log rotation works…
)

type verb struct {
	base, past string
	form       form
	ambiguity  ambiguity
}

// verbLists has the verbs that open notes. A past form follows the colon where -ed does not make it.
var verbLists = [...]string{
	neverNoun: `accelerate accept activate adapt add adjust adopt align allow announce apply avoid bring:brought bump calculate
		clarify clean configure consider consolidate convert create decouple decrease define demote deny deprecate
		detect disable disallow eliminate emit:emitted enable enforce enhance ensure exclude expand expose extend
		fix forbid:forbade generate graduate handle harden hide:hid honor ignore implement improve include
		initialize integrate introduce keep:kept let:let loosen lower make:made minimize migrate mitigate modify normalize
		omit:omitted optimize permit:permitted pick populate preserve prevent promote propagate protect provide publish
		raise recognize reduce reintroduce refactor refine refuse reject relax remove rename reorganize replace require resolve
		respect restrict retain retire revert revise rewrite:rewrote send:sent sanitize simplify speed:sped stabilize standardize
		streamline suppress
		tighten treat truncate unify validate verify warn`,
	sometimesNoun: `change correct defer:deferred delete downgrade drop:dropped increase move print restore rework
		show skip:skipped stop:stopped switch update upgrade use`,
	oftenNoun: `address backport block build:built cache cap:capped check clear close copy display document export
		extract fail filter give:gave import install limit load lock log:logged mark merge parse pass patch
		pin:pinned record register release report reset:reset retry return run:ran set:set sort split:split start
		store support track turn write:wrote`,
}

// verbs maps every form of a verb to its description.
var verbs = sync.OnceValue(func() map[string]verb {
	all := map[string]verb{}
	for level, list := range verbLists {
		for entry := range strings.FieldsSeq(list) {
			stem, irregular, _ := strings.Cut(entry, ":")
			forms := inflect(stem, irregular)
			// Backwards, so that "set" counts as a base form.
			for f := past; f >= base; f-- {
				all[forms[f]] = verb{stem, forms[past], f, ambiguity(level)}
			}
		}
	}
	return all
})

func inflect(stem, irregular string) [4]string {
	short := strings.TrimSuffix(stem, "e")
	forms := [4]string{base: stem, third: stem + "s", gerund: short + "ing", past: short + "ed"}
	switch last, lastTwo := stem[len(stem)-1], stem[len(stem)-2:]; {
	case last == 'y' && lastTwo != "ay":
		forms[third], forms[past] = stem[:len(stem)-1]+"ies", stem[:len(stem)-1]+"ied"
	case last == 's' || last == 'x' || lastTwo == "sh" || lastTwo == "ch":
		forms[third] = stem + "es"
	}
	if irregular != "" {
		forms[past] = irregular
	}
	if doubled, ok := strings.CutSuffix(irregular, "ed"); ok && len(doubled) > len(stem) {
		forms[gerund] = doubled + "ing"
	}
	return forms
}

func (w word) verb() (verb, bool) {
	v, ok := verbs()[w.lower]
	return v, ok && w.plain() && !w.quoted
}

var (
	isDeterminer = wordSet(`a an the all any some several its their`)
	// isFinite words show that what came before them was the sentence's subject.
	isFinite       = wordSet(`is are was were has have will can must should may now no do does`)
	isSubordinator = wordSet(`that where when which if so because while whether who after before since unless until`)
	isPreposition  = wordSet(`for of to in on from with by at via and or`)
)

func isAdverb(w word) bool {
	_, isVerb := w.verb()
	return w.plain() && w.trail == "" && !isVerb && (strings.HasSuffix(w.lower, "ly") || w.lower == "also")
}
