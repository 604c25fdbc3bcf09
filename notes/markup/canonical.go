package markup

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxInlines bounds the pieces of a paragraph among which emphasis is matched, in quadratic time.
const maxInlines = 1000

type boundedEmphasis struct{ parser.InlineParser }

func (b boundedEmphasis) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if parent.ChildCount() > maxInlines {
		return nil
	}
	return b.InlineParser.Parse(parent, block, pc)
}

var (
	converter = sync.OnceValue(func() goldmark.Markdown {
		return goldmark.New(
			goldmark.WithParser(parser.NewParser(
				parser.WithBlockParsers(documentBlocks()...),
				parser.WithInlineParsers(
					util.Prioritized(parser.NewCodeSpanParser(), 100),
					util.Prioritized(parser.NewLinkParser(), 200),
					util.Prioritized(parser.NewRawHTMLParser(), 400),
					util.Prioritized(boundedEmphasis{parser.NewEmphasisParser()}, 500),
				),
			)),
			goldmark.WithRendererOptions(html.WithUnsafe()),
		)
	})
	layoutTags = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("<p>", " ", "</p>", " ", "<br>", " ", "<li>", "<li> ", "</li>", " </li>", zeroWidthSpace, "")
	})
	bracketedURL = lazyPattern(`<(https?://[^\s<>]+)>`)
)

// Canonical returns a form that is equal for two texts if they differ only in what a Markdown
// formatter changes: line breaks, bullets, escapes and the style of emphasis and fences.
func Canonical(markdown string) string {
	var out strings.Builder
	// Convert fails only if its writer does.
	_ = converter().Convert([]byte(bracketedURL().ReplaceAllString(markdown, "$1")), &out)
	return strings.Join(strings.Fields(layoutTags().Replace(out.String())), " ")
}

// Same reports whether two texts have one Canonical form.
func Same(a, b string) bool { return a == b || Canonical(a) == Canonical(b) }
