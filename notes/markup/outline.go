package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Kind is what a Block is.
type Kind int

// The kinds of Block.
const (
	Prose    Kind = iota
	Heading       // of either style
	ListItem      // of a top-level list
	Verbatim      // code or raw HTML, in which nothing is Markdown
)

// Block is a top-level block, or an item of a top-level list.
type Block struct {
	Kind Kind
	// Gap is the blank lines before the block, and Source its own lines, with their line ends.
	Gap, Source string
	// Line is where Source starts, counted from 1.
	Line int
	// Level and Title are a heading's. Title has its escapes resolved.
	Level int
	Title string
	// Unclosed marks a fence or HTML comment that runs to the end of the document, and a list item
	// that ends in code or raw HTML.
	Unclosed bool
	// Nested is the offset in Source of a list item's last paragraph, if that lies in a deeper
	// list or a quote. Otherwise it is 0.
	Nested int
}

// Outline splits a document, whose last line must be ended. The blocks' gaps and sources, then
// trailer, add up to it.
func Outline(document string) (blocks []Block, trailer string) {
	// Offsets stay valid, and the probe is a heading unless something is left open.
	source := strings.ReplaceAll(document, "\r\n", " \n") + "\n# probe\n"
	var starts []int
	add := func(n ast.Node, b Block) {
		start := lineStart(source, n.Pos())
		if b.Kind == ListItem {
			leaf := lastLeaf(n)
			b.Unclosed = leaf.IsRaw()
			if isParagraph(leaf) && leaf.Parent() != n {
				b.Nested = leaf.Lines().At(0).Start - start
			}
		}
		blocks, starts = append(blocks, b), append(starts, start)
	}
	root := documentParser().Parse(text.NewReader([]byte(source)))
	for n := root.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.List:
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				add(item, Block{Kind: ListItem})
			}
		case *ast.Heading:
			if n.NextSibling() != nil {
				add(n, Block{Kind: Heading, Level: n.Level, Title: headingTitle(n, source)})
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock, *ast.HTMLBlock:
			add(n, Block{Kind: Verbatim, Unclosed: n.NextSibling() == nil})
		default:
			add(n, Block{Kind: Prose})
		}
	}
	starts = append(starts, len(document))
	end, line := 0, 1
	for i := range blocks {
		b := &blocks[i]
		b.Gap, b.Source = document[end:starts[i]], withoutBlankEnd(document[starts[i]:starts[i+1]])
		b.Line = line + strings.Count(b.Gap, "\n")
		end, line = starts[i]+len(b.Source), b.Line+strings.Count(b.Source, "\n")
	}
	return blocks, document[end:]
}

func withoutBlankEnd(lines string) string {
	end := len(strings.TrimRight(lines, " \t\r\n"))
	return lines[:end+strings.IndexByte(lines[end:], '\n')+1]
}

func headingTitle(n *ast.Heading, source string) string {
	var title []byte
	for i := range n.Lines().Len() {
		line := n.Lines().At(i)
		title = append(append(title, source[line.Start:line.Stop]...), ' ')
	}
	title = util.UnescapePunctuations(util.ResolveEntityNames(title))
	return strings.Join(strings.Fields(string(title)), " ")
}
