package notes

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxListDepth bounds the parser's work on one line. Deeper list markers are read as text.
const maxListDepth = 32

// Dialect is how a description is read, which depends on who wrote it.
type Dialect int

// The dialects.
const (
	AsPerson Dialect = iota
	AsBot            // ignores <details>, where dependency bots quote other projects
	asNote           // the inside of a block, where only comments are of interest
)

type byteRange struct{ start, end int }

// bodyScanner is the reader that goldmark pulls lines from, and collects what the block parsers
// meet on the way. It knows a comment's extent before goldmark sees the lines inside it.
type bodyScanner struct {
	text.Reader
	mode     Dialect
	original string
	source   string // the original with plain line ends, at the same offsets
	ahead    lookahead

	detailsDepth int
	headingSeen  bool // a "**Release note**:" line stands somewhere above
	headingAbove bool // and only blanks and comments since
	editCommand  int  // the index of the latest /release-note-edit, or -1

	fences   []*noteFence
	commands []Command
	docs     []Doc
	comments []byteRange
	prose    strings.Builder // the lines outside code, comments and quotes
}

// bodyGrammar has block parsers only: inline parsing is not needed, and is quadratic on some texts.
// It has no HTML blocks either, so a fence right below <details> counts.
var bodyGrammar = sync.OnceValue(func() parser.Parser {
	inOrder := []parser.BlockParser{
		noteFenceParser{},
		proseParser{parser.NewThematicBreakParser()},
		shallowListParser{parser.NewListParser()},
		parser.NewListItemParser(),
		otherCodeParser{parser.NewCodeBlockParser()},
		proseParser{parser.NewATXHeadingParser()},
		otherCodeParser{parser.NewFencedCodeBlockParser()},
		loneLineParser{},
		proseParser{parser.NewParagraphParser()},
	}
	var prioritized []util.PrioritizedValue
	for i, p := range inOrder {
		prioritized = append(prioritized, util.Prioritized(p, i))
	}
	return parser.NewParser(parser.WithBlockParsers(prioritized...))
})

func scanBody(original string, mode Dialect) *bodyScanner {
	// Each replacement keeps the length, so that offsets hold in the original too.
	source := strings.ReplaceAll(strings.ReplaceAll(original, "\r\n", " \n"), "\r", "\n")
	if rest, ok := strings.CutPrefix(source, byteOrderMark); ok {
		source = strings.Repeat("\n", len(byteOrderMark)) + rest
	}
	s := &bodyScanner{
		Reader: text.NewReader([]byte(source)), mode: mode, original: original, source: source,
		ahead: lookahead{source: source}, editCommand: -1,
	}
	bodyGrammar().Parse(s)
	return s
}

// AdvanceLine passes over all but the last of several blank lines, each of which would cost
// goldmark time and memory for every open list.
func (s *bodyScanner) AdvanceLine() {
	s.Reader.AdvanceLine()
	for {
		line, at := s.PeekLine()
		if line == nil || !util.IsBlank(line) || at.Stop >= len(s.source) || strings.Trim(lineAt(s.source, at.Stop), " \t") != "" {
			return
		}
		s.Reader.AdvanceLine()
	}
}

// finishLineAt consumes everything up to the end of the line that holds offset.
func (s *bodyScanner) finishLineAt(offset int) {
	for _, at := s.Position(); at.Stop <= offset && at.Stop < len(s.source); _, at = s.Position() {
		s.Reader.AdvanceLine()
	}
	s.AdvanceToEOL()
}

func (s *bodyScanner) offset() int {
	_, at := s.Position()
	return at.Start
}

func (s *bodyScanner) ignoring() bool {
	return s.mode == asNote || s.mode == AsBot && s.detailsDepth > 0
}

// lineAt returns the text from offset to the end of its line.
func lineAt(source string, offset int) string {
	line, _, _ := strings.Cut(source[offset:], "\n")
	return line
}

// lineBefore returns the text between the start of the line and offset.
func lineBefore(source string, offset int) string {
	return source[strings.LastIndexByte(source[:offset], '\n')+1 : offset]
}

// proseParser shows the scanner each line that the wrapped parser takes.
type proseParser struct{ parser.BlockParser }

func (p proseParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	s := r.(*bodyScanner)
	start := s.offset()
	node, state := p.BlockParser.Open(parent, r, pc)
	if node != nil {
		s.readProse(start)
	}
	return node, state
}

func (p proseParser) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	s := r.(*bodyScanner)
	start := s.offset()
	state := p.BlockParser.Continue(node, r, pc)
	if state&parser.Continue != 0 {
		s.readProse(start)
	}
	return state
}

type shallowListParser struct{ parser.BlockParser }

func (p shallowListParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		if n.Kind() == ast.KindListItem {
			depth++
		}
	}
	if depth >= maxListDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, r, pc)
}

// otherCodeParser wraps the parsers of code that is no note, and picks out docs blocks.
type otherCodeParser struct{ parser.BlockParser }

func (p otherCodeParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	node, state := p.BlockParser.Open(parent, r, pc)
	if node != nil {
		r.(*bodyScanner).headingAbove = false
	}
	return node, state
}

func (p otherCodeParser) Close(node ast.Node, r text.Reader, pc parser.Context) {
	p.BlockParser.Close(node, r, pc)
	s := r.(*bodyScanner)
	if code, ok := node.(*ast.FencedCodeBlock); ok && !s.ignoring() && bytes.EqualFold(code.Language(s.Source()), []byte("docs")) {
		s.docs = appendDocs(s.docs, string(code.Lines().Value(s.Source())))
	}
}

// interruptingLeaf holds what this package's own block parsers have in common.
type interruptingLeaf struct{}

func (interruptingLeaf) Close(ast.Node, text.Reader, parser.Context) {}
func (interruptingLeaf) CanInterruptParagraph() bool                 { return true }
func (interruptingLeaf) CanAcceptIndentedLine() bool                 { return false }

// loneLineParser takes a quoted line, or one that opens with a comment or <pre>. A quote ends with
// its line, so a command right below it counts, and quotes never nest.
type loneLineParser struct{ interruptingLeaf }

func (loneLineParser) Trigger() []byte { return []byte("><") }

func (loneLineParser) Open(_ ast.Node, r text.Reader, _ parser.Context) (ast.Node, parser.State) {
	s := r.(*bodyScanner)
	switch line := strings.TrimLeft(lineAt(s.source, s.offset()), " \t"); {
	case strings.HasPrefix(line, ">"):
		s.headingAbove = false
		s.AdvanceToEOL()
	case strings.HasPrefix(line, commentOpener), opensTag(line, "<pre"):
		s.readProse(s.offset())
	default:
		return nil, parser.NoChildren
	}
	return ast.NewTextBlock(), parser.NoChildren
}

func (loneLineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Close
}
