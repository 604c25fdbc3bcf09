package notes

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	actionPhrase = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^actions?(?:-|[\s\pZ*]+(?:(?:is|are)\s+)?)required(?:$|[^\pL\pN])`)
	})
	// A denial is the whole answer: "none of the old flags work" is not one. A quoted word that the
	// sentence goes on from is a value.
	actionDenial = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[^\pL\pN.]*(?:none|no|nope|n/?a|nothing|false|not applicable)(?: action)?(?: is)?(?: required| needed)?` +
			`(?:[ \t*_]*(?:[,;(—–]|-(?:$|\s)| for\s)|` + "[ \t*_`\"'”’]*" + `(?:$|[\n!)\]]|\.(?:$|\s)))`)
	})
)

// saysActionRequired reports whether the note has the words "action required" without negating them.
func saysActionRequired(note string) bool {
	const context = 80 // bytes, on either side
	for i := range len(note) {
		if note[i]|0x20 != 'a' {
			continue
		}
		if _, ok := cutPrefixFold(note[i:], "action"); !ok {
			continue
		}
		before, from := note[max(0, i-context):i], note[i:min(len(note), i+context)]
		phrase := strings.TrimRightFunc(actionPhrase().FindString(from), func(r rune) bool { return !unicode.IsLetter(r) })
		if phrase == "" || endsInWord(strings.TrimSuffix(before, "-")) {
			continue // "transaction required", or the name of the label
		}
		after := from[len(phrase):]
		if !negatesAction(before, phrase, after) && !actionDenial().MatchString(after) {
			return true
		}
	}
	return false
}

func endsInWord(text string) bool { return strings.TrimRightFunc(text, unicode.IsLetter) != text }

// negatesAction looks for a negation among the last words of the clause before the phrase.
func negatesAction(before, phrase, after string) bool {
	const reach = 4 // words, as in "no further cluster admin action required"
	capitalized := phrase[0] == 'A'
	breaks := ".,;:!?()[]—–"
	if capitalized || strings.HasPrefix(after, ":") {
		breaks += "\n"
	}
	clause := before[len(strings.TrimRightFunc(before, func(r rune) bool { return !strings.ContainsRune(breaks, r) })):]
	words := strings.Fields(clause)
	for distance := 1; distance <= min(reach, len(words)); distance++ {
		word := strings.Trim(words[len(words)-distance], "*_\"'“‘")
		lower := strings.ReplaceAll(strings.ToLower(word), "’", "'")
		switch {
		case capitalized && distance > 1 && word == lower, lower == "-", lower == "so", lower == "and", lower == "but":
			return false // The phrase opens a statement of its own.
		case lower == "no", lower == "not", lower == "without", lower == "never", lower == "zero", strings.HasSuffix(lower, "n't"):
			return true
		case lower == "longer" && distance > 1 && words[len(words)-distance+1] != "any":
			return false // "no longer works action required"
		}
	}
	return false
}
