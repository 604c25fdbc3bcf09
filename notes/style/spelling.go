package style

import (
	"cmp"
	"sort"
	"strings"

	"github.com/golangci/misspell"
)

func spelling(n *note) (string, []edit) {
	var edits []edit
	for _, p := range n.paragraphs {
		for i, w := range p {
			// A capital inside a sentence marks a name.
			if !w.plain() || w.quoted || isUpper(w.text[0]) && i > 0 && !p[i-1].endsSentence() && p[i-1].trail != ":" {
				continue
			}
			if next := p.at(i + 1); isNeverDoubled(w.lower) && w.trail == "" && next.start == w.end()+1 && next.prose && next.text == w.lower {
				edits = append(edits, edit{w.end(), next.end(), ""})
			} else if right, ok := correction(w.lower); ok {
				edits = append(edits, w.becomes(inCaseOf(w.text, right)))
			}
		}
	}
	return propose("Check the spelling: %s.", edits, func(e edit) string {
		if e.text == "" {
			return `a doubled "` + n.text[e.start+1:e.end] + `"`
		}
		return n.replacement(e)
	})
}

var isNeverDoubled = wordSet(`the an of for and with when now`)

// correction searches misspell's list where it lies: pairs of wrong and right, longest first and
// then in alphabetical order. The library's own replacer would build megabytes of tables.
func correction(w string) (string, bool) {
	pairs := misspell.DictMain
	i, found := sort.Find(len(pairs)/2, func(i int) int {
		wrong := pairs[2*i]
		return cmp.Or(cmp.Compare(len(wrong), len(w)), strings.Compare(w, wrong))
	})
	if !found {
		return "", false
	}
	return pairs[2*i+1], true
}
