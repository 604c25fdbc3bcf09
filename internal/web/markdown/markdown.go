// Package markdown turns untrusted Markdown into HTML that runs nothing and loads nothing.
// Raw HTML shows as text, an image becomes a link, and only web and mail addresses are linked.
package markdown

import (
	"bytes"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var engine = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithExtensions(extension.Strikethrough, extension.Linkify),
		goldmark.WithParserOptions(
			parser.WithParagraphTransformers(util.Prioritized(denseTables{extension.NewTableParagraphTransformer()}, 200)),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(
			util.Prioritized(htmlAsText{}, 0),
			// The default, a style attribute, is against the pages' policy.
			util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		)),
	)
})

// denseTables leaves as text a table with more cells than bytes. Short rows are
// padded, so one note could otherwise ask for millions of cells.
type denseTables struct{ parser.ParagraphTransformer }

func (d denseTables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, columns, size := paragraph.Lines(), 0, 0
	for i := range lines.Len() {
		line := lines.At(i)
		columns, size = max(columns, bytes.Count(line.Value(reader.Source()), []byte("|"))), size+line.Len()
	}
	if columns*lines.Len() <= size {
		d.ParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// HTML renders a document. Its headings go one level down, below the page's own.
func HTML(markdown string) template.HTML {
	source := []byte(markdown)
	return render(source, parse(source))
}

// Item renders the content of a list item.
func Item(markdown string) template.HTML {
	source := []byte(markdown)
	document := parse(source)
	if list, ok := document.FirstChild().(*ast.List); ok && list.ChildCount() == 1 {
		unwrap(list.FirstChild())
		unwrap(list)
	}
	return render(source, document)
}

func parse(source []byte) ast.Node {
	document := engine().Parser().Parse(text.NewReader(source))
	tame(document, source, false)
	return document
}

func render(source []byte, document ast.Node) template.HTML {
	var out strings.Builder
	_ = engine().Renderer().Render(&out, source, document) // Only a writer can fail, and this one does not.
	return template.HTML(out.String())
}

// tame rewrites the links, images and headings below a node.
func tame(parent ast.Node, source []byte, inLink bool) {
	for n, next := parent.FirstChild(), ast.Node(nil); n != nil; n = next {
		next = n.NextSibling()
		tame(n, source, inLink || n.Kind() == ast.KindLink || n.Kind() == ast.KindImage)
		switch n := n.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+1, 6)
		case *ast.Link:
			if inLink || !isSafe(n.Destination) {
				unwrap(n)
			}
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !isSafe(n.URL(source)) {
				parent.ReplaceChild(parent, n, ast.NewString(n.Label(source)))
			}
		case *ast.Image:
			if !n.HasChildren() {
				n.AppendChild(n, ast.NewString([]byte("image")))
			}
			if !inLink && isSafe(n.Destination) {
				link := ast.NewLink()
				link.Destination = n.Destination
				parent.ReplaceChild(parent, n, link)
				link.AppendChild(link, n)
			}
			unwrap(n)
		}
	}
}

// isSafe refuses relative addresses too, which would lead to this server instead of GitHub.
func isSafe(address []byte) bool {
	u, err := url.Parse(string(address))
	return err == nil && (u.Scheme == "https" || u.Scheme == "http" || u.Scheme == "mailto")
}

// unwrap puts a node's children in its place.
func unwrap(n ast.Node) {
	parent := n.Parent()
	for n.HasChildren() {
		parent.InsertBefore(parent, n, n.FirstChild())
	}
	parent.RemoveChild(parent, n)
}

// htmlAsText shows raw HTML as it was typed, but for comments.
type htmlAsText struct{}

func (htmlAsText) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	funcs.Register(ast.KindRawHTML, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if typed := n.(*ast.RawHTML).Segments.Value(source); entering && !isComment(typed) {
			template.HTMLEscape(w, typed)
		}
		return ast.WalkSkipChildren, nil
	})
	funcs.Register(ast.KindHTMLBlock, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		typed := bytes.Clone(n.Lines().Value(source))
		if block := n.(*ast.HTMLBlock); block.HasClosure() {
			typed = append(typed, block.ClosureLine.Value(source)...)
		}
		if !entering || isComment(typed) {
			return ast.WalkSkipChildren, nil
		}
		_, err := w.WriteString("<p>" + template.HTMLEscapeString(string(typed)) + "</p>\n")
		return ast.WalkSkipChildren, err
	})
}

func isComment(html []byte) bool {
	comment, after, _ := bytes.Cut(bytes.TrimSpace(html), []byte("-->"))
	return bytes.HasPrefix(comment, []byte("<!--")) && len(after) == 0
}
