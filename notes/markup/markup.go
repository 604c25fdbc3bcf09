// Package markup keeps untrusted Markdown in its place: inside one list item, with no raw HTML and
// no live mention. It also splits a document into its top-level blocks, byte for byte.
package markup

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxDepth bounds the nesting of lists and quotes, which costs the parser quadratic time.
// A list and its item are two levels.
const maxDepth = 24

// noteParser reads a note as it is meant to be shown. It knows no headings, rules, raw HTML or link
// definitions, so those come out as paragraphs, where they are then escaped.
var noteParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(sharedBlocks()...))
})

// documentParser finds the blocks that GitHub finds, and skips inline syntax.
var documentParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(documentBlocks()...))
})

func sharedBlocks() []util.PrioritizedValue {
	return []util.PrioritizedValue{
		util.Prioritized(boundedContainer{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(boundedContainer{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
}

func documentBlocks() []util.PrioritizedValue {
	return append(sharedBlocks(),
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
	)
}

// boundedContainer opens no list or quote past maxDepth, and takes no "- - -" for a list. Nor does it
// open an empty item in a nested list, after which goldmark would close the outer list too.
type boundedContainer struct{ parser.BlockParser }

func (b boundedContainer) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if _, inList := parent.(*ast.List); !inList && (tooDeep(parent) || isRule(line) || parent.Parent() != nil && isEmptyItem(line)) {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

func (b boundedContainer) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if item, ok := node.LastChild().(*ast.ListItem); ok && node.Parent().Parent() != nil {
		line, _ := reader.PeekLine()
		if indent, _ := util.IndentWidth(line, reader.LineOffset()); indent < item.Offset && isEmptyItem(line) {
			return parser.Close
		}
	}
	return b.BlockParser.Continue(node, reader, pc)
}

var emptyItem = lazyPattern(`^\s*(?:[-+*]|\d{1,9}[.)])\s*$`)

func isEmptyItem(line []byte) bool { return emptyItem().Match(line) }

func isRule(line []byte) bool {
	marks := 0
	for _, c := range line {
		if c == '-' || c == '*' {
			marks++
		} else if !util.IsSpace(c) {
			return false
		}
	}
	return marks >= 3
}

func tooDeep(container ast.Node) bool {
	depth := 0
	for n := container; n != nil; n = n.Parent() {
		depth++
	}
	return depth > maxDepth
}

func isParagraph(n ast.Node) bool {
	return n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock
}

// eachLeaf visits the blocks that hold lines, in the order of the source.
func eachLeaf(n ast.Node, visit func(ast.Node)) {
	if n.Type() != ast.TypeBlock && n.Type() != ast.TypeDocument {
		return
	}
	if n.Lines().Len() > 0 {
		visit(n)
		return
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		eachLeaf(child, visit)
	}
}

func lastLeaf(n ast.Node) ast.Node {
	for n.LastChild() != nil && n.LastChild().Type() == ast.TypeBlock {
		n = n.LastChild()
	}
	return n
}

func lineStart(source string, at int) int {
	return strings.LastIndexByte(source[:min(at, len(source))], '\n') + 1
}

func lazyPattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// A rewriter copies a source, with replacements made from left to right.
type rewriter struct {
	source string
	copied int
	out    strings.Builder
}

func (w *rewriter) replace(from, to int, with string) {
	w.out.WriteString(w.source[w.copied:from])
	w.out.WriteString(with)
	w.copied = to
}

func (w *rewriter) insert(at int, s string) { w.replace(at, at, s) }

// upTo returns the result as far as the source's offset end.
func (w *rewriter) upTo(end int) string {
	if w.out.Len() == 0 {
		return w.source[:end]
	}
	w.insert(end, "")
	return w.out.String()
}
