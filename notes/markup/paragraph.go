package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	// blockStart is a line that would be a heading, an underline, a rule, a fence or a footnote.
	blockStart = lazyPattern(`^(?:#{1,6}(?:\s|$)|(?:=+|[-*_][-*_ \t]*)\s*$|~~~|\[\^[^\]\n]*\]:)`)
	definition = lazyPattern(`(?s)^\[(?:[^\]\\]|\\.)*\]:`)
	// containerStart ends at the character that would open a list or a quote.
	containerStart = lazyPattern(`^(?:>|(?:[-+*]|\d{1,9}[.)])\s)`)
	tableRule      = lazyPattern(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
)

// escapeParagraph makes a paragraph of noteParser's one for GitHub too, free of raw HTML and
// mentions. A table stays a table.
func (w *rewriter) escapeParagraph(p ast.Node) {
	lines := p.Lines()
	start, end := lines.At(0).Start, lines.At(lines.Len()-1).Stop
	table, deep := w.isTable(p), tooDeep(p.Parent())
	for i := range lines.Len() {
		segment := lines.At(i)
		line := w.source[segment.Start:segment.Stop]
		mark := blockMark(line, deep)
		if i == 0 && line[0] == '[' && definition().MatchString(w.source[start:end]) {
			mark = 0
		}
		// Blocks and cells are found before code spans, so no span may cross into one.
		if mark >= 0 || table || opensTag(line) {
			w.escapeStretch(start, segment.Start, table, false)
			start = segment.Start
		}
		if mark >= 0 {
			w.insert(start+mark, `\`)
			start += mark + 1
		}
	}
	w.escapeStretch(start, end, table, false)
}

// blockMark returns the offset of the character to escape so that the line opens no block, or -1.
func blockMark(line string, deep bool) int {
	if line != "" && strings.IndexByte("#=-*_~[", line[0]) >= 0 && blockStart().MatchString(line) {
		return 0
	}
	if deep || isEmptyItem([]byte(line)) {
		return len(strings.TrimSpace(containerStart().FindString(line+"\n"))) - 1
	}
	return -1
}

func (w *rewriter) isTable(p ast.Node) bool {
	for i := 1; i < p.Lines().Len(); i++ {
		segment := p.Lines().At(i)
		line := w.source[segment.Start:segment.Stop]
		if strings.ContainsAny(line, "|:") && tableRule().MatchString(line) {
			return true
		}
	}
	return false
}

// escapeStretch escapes inline text, cell by cell in a table.
func (w *rewriter) escapeStretch(start, end int, table, keepTags bool) {
	for i := start; table && i < end; i++ {
		if c := w.source[i]; c == '\n' || c == '|' && (i == start || w.source[i-1] != '\\') {
			w.escapeInline(start, i, keepTags)
			start = i + 1
		}
	}
	w.escapeInline(start, end, keepTags)
}
