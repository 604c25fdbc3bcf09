package notes

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// noteFence is a release-note block in the syntax tree.
type noteFence struct {
	ast.TextBlock
	fence       string // the opening backticks or tildes
	indent      int
	info        fenceInfo
	lines       []string
	lastLine    int
	closed      bool
	midLine     bool      // other text or a comment stands before the opening fence
	extent      byteRange // from the opening fence to the closing one, or to the last line
	editCommand int       // the index of the /release-note-edit above it, or -1
}

func (f *noteFence) block() Block {
	kind, text := f.info.kind, strings.Join(f.lines, "\n")
	switch first := f.info.text; {
	case f.info.textMayBeType && trimBlank(text) != "":
		kind = first
	case first != "":
		text = first + "\n" + text
	}
	return Block{Text: cleanNote(text), Type: strings.ToLower(kind), Unclosed: !f.closed}
}

// noteFenceParser reads release-note blocks, including the loose forms that CommonMark would take
// for a code span or leave open.
type noteFenceParser struct{ interruptingLeaf }

func (noteFenceParser) Trigger() []byte { return []byte("`~*<") }

func (noteFenceParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := r.(*bodyScanner)
	if s.ignoring() {
		return nil, parser.NoChildren
	}
	start := s.pastComments(s.offset())
	line := lineAt(s.source, start)
	lineEnd := start + len(line)
	line, headed := cutNoteHeading(strings.TrimLeft(line, " \t"))
	fence := fenceAtStart(line)
	if fence == "" {
		return nil, parser.NoChildren
	}
	f := &noteFence{fence: fence, indent: pc.BlockIndent(), editCommand: s.editCommand}
	f.midLine = start > s.offset()
	f.extent = byteRange{lineEnd - len(line), s.beforeLineEnd(lineEnd)}
	info, after, oneLine := cutAtFence(line[len(fence):], fence)
	if oneLine {
		f.closed, f.extent.end = true, lineEnd-len(after)
	}
	var ok bool
	if f.info, ok = readFenceInfo(trimBlank(info), oneLine, headed || s.headingAbove, headed || s.headingSeen); !ok {
		return nil, parser.NoChildren
	}
	if f.midLine {
		s.finishLineAt(start)
	}
	f.lastLine, _ = s.Position()
	s.fences, s.headingAbove = append(s.fences, f), false
	if oneLine {
		s.readProse(f.extent.end)
	}
	s.AdvanceToEOL()
	return f, parser.NoChildren
}

// pastComments returns the end of the comments that open the line at offset, or offset if there are none.
func (s *bodyScanner) pastComments(offset int) int {
	for {
		rest := strings.TrimLeft(s.source[offset:], " \t")
		if !strings.HasPrefix(rest, commentOpener) {
			return offset
		}
		_, after, closed := strings.Cut(rest[len("<!"):], commentCloser)
		if !closed {
			return offset
		}
		offset = len(s.source) - len(after)
	}
}

// readMidLineFence takes a code span for the one-line form if no text follows it on its line.
// In mid-sentence it is an example.
func (s *bodyScanner) readMidLineFence(span byteRange) {
	code := s.source[span.start:span.end]
	fence := fenceAtStart(code)
	last := s.ahead.endsLine(span.end) || strings.HasPrefix(strings.TrimLeft(s.source[span.end:], " \t"), commentOpener)
	if fence == "" || !last || s.ignoring() || strings.Contains(code, "\n") {
		return
	}
	if info, ok := readFenceInfo(trimBlank(code[len(fence):len(code)-len(fence)]), true, false, false); ok {
		s.fences = append(s.fences, &noteFence{fence: fence, info: info, closed: true, midLine: true, extent: span, editCommand: s.editCommand})
	}
}

func (noteFenceParser) Continue(node ast.Node, r text.Reader, _ parser.Context) parser.State {
	s, f := r.(*bodyScanner), node.(*noteFence)
	if f.closed {
		return parser.Close
	}
	peeked, at := s.PeekLine()
	indent, _ := util.IndentWidth(peeked, s.LineOffset())
	lineEnd := at.Start + len(lineAt(s.source, at.Start))
	line := strings.Repeat(" ", at.Padding) + s.source[at.Start:max(at.Start, s.beforeLineEnd(lineEnd))]
	trimmed := trimBlank(line)

	if indent < 4 && strings.HasPrefix(trimmed, f.fence) {
		info := strings.TrimLeft(trimmed, f.fence[:1])
		if info != "" && !strings.Contains(info, f.fence) {
			return parser.Close // The author forgot the closing fence: this line opens the next block.
		}
		f.closed = info == ""
	}
	if !f.closed {
		if before, after, ok := cutAtFence(line, f.fence); ok && trimBlank(after) == "" && !s.ahead.spareFence(lineEnd+1) {
			line, f.closed = before, true
		}
		number, _ := s.Position()
		f.lines = append(f.lines, make([]string, number-f.lastLine-1)...) // the blank lines passed over
		f.lines, f.lastLine = append(f.lines, dedentLine(line, f.indent)), number
	}
	f.extent.end = s.beforeLineEnd(lineEnd)
	s.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// beforeLineEnd moves the offset of a line's end to before the CR of a CRLF.
func (s *bodyScanner) beforeLineEnd(offset int) int {
	if offset > 0 && strings.HasPrefix(s.original[offset-1:], "\r\n") {
		return offset - 1
	}
	return offset
}

// fenceAtStart returns the three or more backticks or tildes that line starts with.
func fenceAtStart(line string) string {
	if n := max(runLength(line, '`'), runLength(line, '~')); n >= 3 {
		return line[:n]
	}
	return ""
}

// cutAtFence splits a line around its first closing fence. Backticks glued to the fence stay with
// the text if they close a code span there.
func cutAtFence(line, fence string) (before, after string, found bool) {
	start := strings.Index(line, fence)
	if start < 0 {
		return line, "", false
	}
	end := start + runLength(line[start:], fence[0])
	if fence[0] == '`' && strings.Count(line[:start], "`")%2 == 1 {
		start = end - len(fence)
	}
	return line[:start], line[end:], true
}

// fenceInfo is what follows the opening fence on its line.
type fenceInfo struct {
	kind, text string
	// textMayBeType marks "release-note: word", where the word is the type if more text follows.
	textMayBeType bool
}

// readFenceInfo reports whether the info string opens a release note. The flags say whether the
// fence closes on its line, and whether a "**Release note**:" line is right above or anywhere above.
func readFenceInfo(info string, oneLine, headingAbove, headingSeen bool) (fenceInfo, bool) {
	for _, name := range []string{"release-notes", "release-note", "release_note", "releasenote", "release note"} {
		rest, ok := cutPrefixFold(info, name)
		if typed, isTyped := strings.CutPrefix(rest, ":"); ok && isTyped {
			return readTypedInfo(typed), true
		}
		if ok && (rest == "" || trimBlank(rest) != rest) {
			return fenceInfo{text: trimBlank(rest)}, true
		}
	}
	if kind, ok := gardenerType(info); ok && headingSeen {
		return fenceInfo{kind: kind}, true
	}
	return fenceInfo{text: info}, headingAbove && (info == "" || oneLine || saysNone(info))
}

func readTypedInfo(typed string) fenceInfo {
	text := trimBlank(typed)
	word, rest, more := strings.Cut(strings.ReplaceAll(text, "\t", " "), " ")
	switch {
	case text != typed:
		return fenceInfo{text: text, textMayBeType: !more && !saysNone(text)}
	case more && word != strings.ToLower(word) && word != strings.ToUpper(word):
		return fenceInfo{text: text} // a sentence glued to the colon
	}
	return fenceInfo{kind: word, text: trimBlank(rest)}
}

// gardenerType reads an info string of the form "<category> <audience>".
func gardenerType(info string) (kind string, ok bool) {
	words := strings.Fields(strings.ToLower(info))
	if len(words) < 2 {
		return "", false
	}
	switch words[1] {
	case "user", "operator", "developer", "dependency":
	default:
		return "", false
	}
	switch words[0] {
	case "bugfix":
		return "bug", true
	case "doc":
		return "documentation", true
	case "breaking", "action":
		return TypeBreaking, true
	}
	return words[0], true
}
