package style

import (
	"slices"
	"strings"
)

var identifier = pattern(`^(?:` +
	`--[a-zA-Z][\w.-]*(?:=[\w.,:/=-]+)?` + // --flag=value
	`|[a-zA-Z][a-zA-Z0-9]*(?:_[a-zA-Z0-9]+)+(?:\.[a-z]+|=[\w.-]+)?` + // snake_case, ENV_VAR=1
	`|[a-z]+(?:_[a-z0-9]+)+\{[\w,=]*\}` + // metric_name{label}
	`|[a-zA-Z][\w.]*\w\(\)` + // call()
	`|[a-z]{2,}[A-Z]+[a-z]+[A-Z]\w*` + // longLowerCamel
	`|\.?(?:[a-zA-Z]\w+\.)+[a-zA-Z]*[a-z][A-Z]\w*(?:\.\w+)*` + // spec.nodeName
	`)$`)

// lowerCamel is not proof enough, as brands and jargon are written so too. It leaves out macOS and gRPC.
var lowerCamel = pattern(`^[a-z]{2,}[A-Z][a-z]\w*$`)

var isRole = wordSet(`feature feature-gate featuregate gate gates field fields option options setting settings
	parameter parameters property key variable function method interface struct set`)

// hasRole reports whether a neighbor calls the word a name, as in "the maxRetries option".
func hasRole(p paragraph, i int) bool {
	before := p.at(i - 1)
	return p[i].trail == "" && isRole(p.at(i+1).lower) || before.trail == "" && isRole(before.lower)
}

func codeFormat(n *note) (string, []edit) {
	edits := n.backticks(func(p paragraph, i int) bool {
		w := p[i]
		return !w.plain() && (identifier().MatchString(w.text) || lowerCamel().MatchString(w.text) && hasRole(p, i))
	})
	return propose("Put in backticks: %s.", edits, codeName)
}

// backticks makes code of the words that match. Quotation marks round such a word give way.
func (n *note) backticks(matches func(p paragraph, i int) bool) []edit {
	var edits []edit
	for _, p := range n.paragraphs {
		if p.hasStrayBacktick() {
			continue
		}
		for i, w := range p {
			if !w.prose || w.text == "" || !matches(p, i) {
				continue
			}
			if !w.quoted {
				edits = append(edits, w.becomes("`"+w.text+"`"))
			} else if e, ok := n.unquote(w, w); ok {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// hasStrayBacktick is true if a new backtick could pair with an old one.
func (p paragraph) hasStrayBacktick() bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.stray })
}

// unquote turns a quotation into code, if its marks stand right before first and after last.
func (n *note) unquote(first, last word) (edit, bool) {
	for _, mark := range []string{`"`, `'`} {
		if strings.HasSuffix(first.lead, mark) && strings.HasPrefix(last.trail, mark) {
			return edit{first.start - 1, last.end() + 1, "`" + n.text[first.start:last.end()] + "`"}, true
		}
	}
	return edit{}, false
}
