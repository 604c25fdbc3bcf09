package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

const (
	bullet = "- "
	// ownParagraph separates what follows from a note that does not end in running text.
	ownParagraph = "\n\n  "
)

// Item returns a note as the start of a "- " list item, ready for closing words to be appended: it
// ends in a space or in a new paragraph. Code, links, emphasis, lists, quotes and tables keep working.
// Headings, rules, raw HTML and link definitions show as text, an open fence is closed, and mentions
// are broken up.
func Item(note string) string {
	note = tidy(note)
	if note == "" {
		return bullet
	}
	if isRule([]byte(bullet + firstLine(note))) {
		note = `\` + note
	}
	item := bullet + Indent(note, len(bullet))
	if c := note[0] | 0x20; 'a' <= c && c <= 'z' && !strings.Contains(note, "\n") {
		w := rewriter{source: item} // most notes: one line that can only be a paragraph
		w.escapeInline(len(bullet), len(item), false)
		return w.upTo(len(item)) + " "
	}
	return escapeItem(item)
}

func escapeItem(item string) string {
	// The probe lands in the last block only if that is an open fence.
	w := rewriter{source: item + ownParagraph + "probe"}
	root := noteParser().Parse(text.NewReader([]byte(w.source)))
	eachLeaf(root, func(n ast.Node) {
		if isParagraph(n) && n.Lines().At(0).Start < len(item) {
			w.escapeParagraph(n)
		}
	})
	escaped, last := w.upTo(len(item)), lastLeaf(root)
	if !isParagraph(last) {
		opener := strings.TrimLeft(w.source[lineStart(w.source, last.Pos()):], "- \t")
		fence := opener[:len(opener)-len(strings.TrimLeft(opener, opener[:1]))]
		return escaped + "\n  " + fence + ownParagraph
	}
	if before := last.PreviousSibling(); before != nil {
		if end := lastLeaf(before); isParagraph(end) && end.Lines().At(end.Lines().Len()-1).Stop == len(item) && !w.isTable(end) {
			return escaped + " "
		}
	}
	return escaped + ownParagraph
}

// Contained returns a note as blocks that affect nothing around them, as Item does.
func Contained(note string) string { return unindent(Item(note)) }

// Note is the inverse of Item: a list item's text, without the escapes that Item would put back.
func Note(item string) string {
	note := unindent(item)
	want := Item(note)
	for _, escape := range [][2]string{
		{"@" + mentionBreak, "@"}, {`\<`, "<"}, {"&lt;", "<"}, {`\#`, "#"}, {"\\`", "`"}, {`\=`, "="}, {`\-`, "-"}, {`\[`, "["},
	} {
		if bare := strings.ReplaceAll(note, escape[0], escape[1]); bare != note && Item(bare) == want {
			note = bare
		}
	}
	return note
}

func unindent(item string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(item, bullet), "\n  ", "\n"))
}

// Indent indents every line but the first, leaving empty lines empty.
func Indent(s string, width int) string {
	if !strings.Contains(s, "\n") {
		return s
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = strings.Repeat(" ", width) + line
		}
	}
	return strings.Join(lines, "\n")
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

// tidy leaves only characters on which all Markdown parsers agree.
func tidy(note string) string {
	note = strings.Map(func(r rune) rune {
		switch r {
		case '\r', '\f', '\v':
			return '\n'
		case 0:
			return '\uFFFD'
		}
		return r
	}, strings.ReplaceAll(note, "\r\n", "\n"))
	note = strings.TrimSpace(note)
	if strings.Contains(note, "\t") {
		return expandTabs(note)
	}
	return note
}

// expandTabs turns the tabs that decide a line's nesting into spaces, as indenting moves tab stops.
// Those between fences are code, and stay.
func expandTabs(note string) string {
	fenced := false
	var out strings.Builder
	for line := range strings.Lines(note) {
		rest := strings.TrimLeft(line, " \t>-+*.)0123456789")
		if strings.HasPrefix(rest, "```") || strings.HasPrefix(rest, "~~~") {
			fenced = !fenced
		} else if fenced {
			out.WriteString(line)
			continue
		}
		column := 0
		for _, c := range []byte(line[:len(line)-len(rest)]) {
			if c == '\t' {
				out.WriteString("    "[column%4:])
				column += 4 - column%4
			} else {
				out.WriteByte(c)
				column++
			}
		}
		out.WriteString(rest)
	}
	return out.String()
}
