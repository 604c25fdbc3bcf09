package markup

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// zeroWidthSpace does in code what an entity or a backslash does elsewhere.
const zeroWidthSpace = "\u200b"

// Literal returns text as one line of Markdown that shows it as it is, anywhere but at the start
// of a line. It leaves mentions alone.
func Literal(s string) string {
	s = strings.Join(strings.Fields(strings.ToValidUTF8(s, "\uFFFD")), " ")
	w := rewriter{source: s}
	for i := range len(s) {
		if isSyntax(s, i) {
			w.insert(i, `\`)
		}
	}
	return w.upTo(len(s))
}

func isSyntax(s string, i int) bool {
	switch s[i] {
	case '\\', '`', '*', '[', ']', '<', '|', '$':
		return true
	case '&':
		return i+1 == len(s) || s[i+1] != ' '
	case '~':
		return i > 0 && s[i-1] != ' ' || i+1 == len(s) || !util.IsNumeric(s[i+1])
	case '_':
		return i == 0 || i+1 == len(s) || !util.IsAlphaNumeric(s[i-1]) || !util.IsAlphaNumeric(s[i+1])
	case '#': // would end a heading
		return i+1 == len(s)
	}
	return false
}

// Escape is Literal for any place: it also opens no block or slash command, and mentions nobody.
func Escape(s string) string {
	s = breakMentions(Literal(s))
	mark := blockMark(s, true)
	if s != "" && strings.IndexByte("/-=:", s[0]) >= 0 {
		mark = 0
	}
	if mark < 0 {
		return s
	}
	return s[:mark] + `\` + s[mark:]
}

func breakMentions(s string) string {
	w := rewriter{source: s}
	for i := range len(s) {
		if s[i] == '@' && opensMention(s[:i], s[i+1:]) {
			w.insert(i+1, mentionBreak)
		}
	}
	return w.upTo(len(s))
}

// Link returns a link whose label is Markdown already.
func Link(label, url string) string {
	w := rewriter{source: url}
	for i := range len(url) {
		if c := url[i]; c <= ' ' || strings.IndexByte("()<>`\\\"|", c) >= 0 {
			w.replace(i, i+1, fmt.Sprintf("%%%02X", c))
		}
	}
	return "[" + label + "](" + w.upTo(len(url)) + ")"
}

// Defuse makes a document safe to post: no mention notifies and no line is a slash command.
// Links such as [@login](url) and simple HTML stay.
func Defuse(markdown string) string {
	w := rewriter{source: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(markdown)}
	inCode := map[int]bool{} // by line, counted from 0
	line, counted := 0, 0
	eachLeaf(documentParser().Parse(text.NewReader([]byte(w.source))), func(n ast.Node) {
		start, end := n.Lines().At(0).Start, n.Lines().At(n.Lines().Len()-1).Stop
		if html, ok := n.(*ast.HTMLBlock); ok {
			end = max(end, html.ClosureLine.Stop)
			w.replace(start, end, breakMentions(w.source[start:end]))
		} else if !n.IsRaw() {
			w.escapeStretch(start, end, w.isTable(n), true)
			return
		}
		line, counted = line+strings.Count(w.source[counted:start], "\n"), start
		for i := range strings.Count(strings.TrimSuffix(w.source[start:end], "\n"), "\n") + 1 {
			inCode[line+i] = true
		}
	})
	lines := strings.Split(w.upTo(len(w.source)), "\n")
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); strings.HasPrefix(rest, "/") {
			guard := mentionBreak
			if inCode[i] {
				guard = zeroWidthSpace
			}
			lines[i] = line[:len(line)-len(rest)] + guard + rest
		}
	}
	return strings.Join(lines, "\n")
}
