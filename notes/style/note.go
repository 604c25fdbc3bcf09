package style

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// note is a text with its English paragraphs split into words.
type note struct {
	text       string
	paragraphs []paragraph
	// opening is the first paragraph, unless something else comes before it.
	opening paragraph
	// closing is the last paragraph, unless it is in a list or something else follows it.
	closing paragraph
	// prose is the paragraphs' lower-case words, with a placeholder for each that is not prose.
	prose          string
	actionRequired bool
}

// paragraph is the words of a paragraph or a list item.
type paragraph []word

// word is a run of characters between spaces: lead, text and trail.
type word struct {
	start       int    // of text, in the note
	lead, trail string // punctuation
	text, lower string
	// prose is false for a word that is or touches code, a link, a URL or HTML.
	prose bool
	// quoted marks the words of a quotation, which reports what something else says.
	quoted bool
	// stray marks a word with a backtick that opens no code span.
	stray bool
}

func (w word) end() int                 { return w.start + len(w.text) }
func (w word) becomes(text string) edit { return edit{w.start, w.end(), text} }

// plain reports whether the word is prose in ASCII letters, lower case but for the first.
func (w word) plain() bool {
	return w.prose && w.text != "" && strings.TrimLeft(w.lower, "abcdefghijklmnopqrstuvwxyz") == "" &&
		w.text[1:] == w.lower[1:]
}

func (w word) endsSentence() bool { return strings.ContainsAny(w.trail, ".!?;") }

// at returns the zero word outside the paragraph.
func (p paragraph) at(i int) word {
	if i < 0 || i >= len(p) {
		return word{}
	}
	return p[i]
}

// sentence returns the words up to the first sentence's end.
func (p paragraph) sentence() paragraph {
	if i := slices.IndexFunc(p, word.endsSentence); i >= 0 {
		return p[:i+1]
	}
	return p
}

// markdown leaves emphasis unparsed: no rule needs it, and it would split names at underscores.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
	)
})

func parse(source string, actionRequired bool) *note {
	n := &note{text: source}
	root := markdown().Parse(text.NewReader([]byte(source)))
	isProse := make([]bool, len(source))
	first := true
	// The walker returns no error.
	_ = ast.Walk(root, func(block ast.Node, entering bool) (ast.WalkStatus, error) {
		switch block.Kind() {
		case ast.KindDocument, ast.KindList, ast.KindListItem:
			return ast.WalkContinue, nil
		case ast.KindParagraph, ast.KindTextBlock:
			if !entering {
				break
			}
			markProse(block, source, isProse)
			if p := split(block.Lines(), source, isProse); len(p) > 0 && isEnglish(p) {
				n.add(p, first, block == root.LastChild())
			}
		}
		first = false
		return ast.WalkSkipChildren, nil
	})
	n.prose = joinProse(n.paragraphs)
	n.actionRequired = actionRequired || saysActionRequired(n.prose)
	return n
}

func (n *note) add(p paragraph, first, last bool) {
	n.paragraphs = append(n.paragraphs, p)
	if first {
		n.opening = p
	}
	if last {
		n.closing = p
	}
}

var codeTag = pattern(`(?i)^<(/?)(?:code|kbd|pre|samp|tt)\b`)

// markProse marks the bytes of a block that are neither code nor part of a link or a tag.
func markProse(block ast.Node, source string, isProse []bool) {
	inCode := false
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.RawHTML:
			tag := child.Segments.At(0)
			if m := codeTag().FindStringSubmatch(source[tag.Start:tag.Stop]); m != nil {
				inCode = m[1] == ""
			}
		case *ast.Text:
			for i := child.Segment.Start; i < child.Segment.Stop; i++ {
				isProse[i] = !inCode
			}
		}
	}
}

func split(lines *text.Segments, source string, isProse []bool) paragraph {
	var p paragraph
	for _, line := range lines.Sliced(0, lines.Len()) {
		at := line.Start
		for field := range strings.FieldsSeq(source[line.Start:line.Stop]) {
			at += strings.Index(source[at:], field)
			p = append(p, newWord(source, at, at+len(field), isProse))
			at += len(field)
		}
	}
	markQuotations(p)
	return p
}

func newWord(source string, from, to int, isProse []bool) word {
	start, end := from, to
	for start < end && isProse[start] && strings.IndexByte(`(["'*`, source[start]) >= 0 {
		start++
	}
	for start < end && isProse[end-1] && strings.IndexByte(`.,;:!?)]"'*`, source[end-1]) >= 0 &&
		!strings.HasSuffix(source[start:end], "()") {
		end--
	}
	w := word{start: start, lead: source[from:start], text: source[start:end], trail: source[end:to]}
	w.lower = strings.ToLower(w.text)
	w.prose = !slices.Contains(isProse[start:end], false) && !isURL(w.lower)
	for i := start; i < end; i++ {
		w.stray = w.stray || source[i] == '`' && isProse[i]
	}
	return w
}

func isURL(s string) bool {
	return strings.Contains(s, "://") || strings.HasPrefix(s, "www.")
}

func markQuotations(p paragraph) {
	open := -1
	for i, w := range p {
		if strings.ContainsAny(w.lead, `"'`) || strings.HasPrefix(w.text, "“") {
			open = i
		}
		if open >= 0 && (strings.ContainsAny(w.trail, `"'`) || strings.HasSuffix(w.text, "”")) {
			for j := open; j <= i; j++ {
				p[j].quoted = true
			}
			open = -1
		}
	}
}

// Placeholders in note.prose.
const (
	someCode = "`"
	someURL  = "://"
)

func joinProse(paragraphs []paragraph) string {
	var words []string
	for _, p := range paragraphs {
		for _, w := range p {
			switch {
			case isURL(w.lower):
				words = append(words, someURL)
			case !w.prose:
				words = append(words, someCode)
			case strings.ContainsFunc(w.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
				words = append(words, w.lower)
			}
		}
	}
	return strings.Join(words, " ")
}
