package markup

import (
	"flag"
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still choose another
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var (
	// judges stand in for GitHub.
	judges  = []goldmark.Markdown{goldmark.New(), goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote))}
	quiet   = regexp.MustCompile(`(?s)<code[ >].*?</code>|<a .*?</a>`)
	anyTag  = regexp.MustCompile(`<[^>]*>`)
	mention = regexp.MustCompile(`(^|\W)@maintainer\b`)
)

func toHTML(t require.TestingT, judge goldmark.Markdown, markdown string) string {
	var out strings.Builder
	require.NoError(t, judge.Convert([]byte(markdown), &out))
	return out.String()
}

func notifies(rendered string) bool {
	return mention.MatchString(html.UnescapeString(anyTag.ReplaceAllString(quiet.ReplaceAllString(rendered, " "), " ")))
}

func hostileText() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"a", "word", " ", "\n", "\n", "\n\n", "\r", "\t", "  ", "    ", "- ", "-", "* ", "*", "_", "+", "1. ", "2)", "> ", "# ", "#", "===", "---", "```", "~~~", "`", "``",
		"<!--", "-->", "<b>", "<div", "<", ">", "[x]: y", "[^1]: z", "[", "]", "](", ")", ":", `"`, "\\", "@maintainer", "&#64;maintainer", "|", "|-|", "https://", "<a@b.c>",
	})
	return rapid.Map(rapid.SliceOfN(piece, 1, 12), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestItem(t *testing.T) {
	for note, want := range map[string]string{
		"Plain, a < b, me@example.com.":                         "- Plain, a < b, me@example.com. ",
		"Use <name> or `<name>`.":                               "- Use \\<name> or `<name>`. ",
		"See https://example.com/<name>.":                       "- See https://example.com/&lt;name>. ",
		"[A](https://example.com/@a_(b)) <https://example.com>": "- [A](https://example.com/@a_(b)) <https://example.com> ",
		"By @maintainer, `@scope/x`, https://example.com/@me":   "- By @&#8203;maintainer, `@scope/x`, https://example.com/@me ",
		"A\r\n\r\n## B\nC\n===":                                 "- A\n\n  \\## B\n  C\n  \\=== ",
		"[a]: https://example.com":                              "- \\[a]: https://example.com ",
		"A\n- b\n  - c":                                         "- A\n  - b\n    - c ",
		"A\n```make\n# <b>\n\tgo\n```":                          "- A\n  ```make\n  # <b>\n  \tgo\n  ```\n\n  ",
		"A\n~~~~\nopen":                                         "- A\n  ~~~~\n  open\n  ~~~~\n\n  ",
		"A\n\n\t<code>":                                         "- A\n\n      <code>\n\n  ",
		"a | b\n--|--\n`c` | `<d>|`":                            "- a | b\n  --|--\n  `c` | \\`\\<d>|\\`\n\n  ",
		"A stray ` and [a](b`c) <i> `d`":                        "- A stray ` and [a](b`c) \\<i> `d` ",
		"[a](b`c) <i> `":                                        "- [a]\\(b`c) <i> ` ",
		"--":                                                    "- \\-- ",
	} {
		assert.Equal(t, want, Item(note), "%q", note)
	}
}

func requireContained(t require.TestingT, note string) {
	item := Item(note)
	source := "- before\n" + item + "([end](https://example.com))\n- after [x]\n"
	for _, judge := range judges {
		root := judge.Parser().Parse(text.NewReader([]byte(source)))
		require.Equal(t, 1, root.ChildCount(), source)
		require.Equal(t, 3, root.FirstChild().ChildCount(), source)
		require.NoError(t, ast.Walk(root, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n.Kind() {
			case ast.KindHeading, ast.KindHTMLBlock, ast.KindRawHTML, ast.KindThematicBreak, ast.KindLinkReferenceDefinition:
				return ast.WalkStop, fmt.Errorf("%s in %q", n.Kind(), source)
			}
			return ast.WalkContinue, nil
		}))
		rendered := toHTML(t, judge, source)
		require.Regexp(t, `\(<a href="https://example.com">end</a>\)(\s|</\w+>)*<li>\s*(<p>)?after \[x\]`, rendered, source)
		require.False(t, notifies(rendered), source)
	}
	if !strings.Contains(note, "\t") { // a tab that was kept as code may not be the next time
		require.Equal(t, item, Item(Note(item)))
	}
}

func TestAnyNoteStaysInItsItem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { requireContained(t, hostileText().Draw(t, "note")) })
	requireContained(t, strings.Repeat("> - ", 40)+"# deep")
}

func TestEscapeShowsAnyTextLiterally(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := "/" + hostileText().Draw(t, "text")
		for _, s := range []string{s, s[1:]} {
			rendered := toHTML(t, judges[1], Escape(s))
			shown := strings.ReplaceAll(html.UnescapeString(anyTag.ReplaceAllString(rendered, "")), zeroWidthSpace, "")
			require.Equal(t, strings.Join(strings.Fields(s), " "), strings.TrimSpace(shown))
			require.False(t, notifies(rendered))
			require.False(t, strings.HasPrefix(Escape(s), "/"))
		}
	})
}

func TestDefuse(t *testing.T) {
	kept := "<!-- marker -->\n\n<details>\n\n([@dependabot\\[bot\\]](https://github.com/apps/dependabot)) `@code`<br>\n\n</details>\n"
	assert.Equal(t, kept, Defuse(kept))
	assert.Equal(t, "# @&#8203;a\n<div>@&#8203;b\n\n- c\n  &#8203;/close\n```\n\u200b/lgtm @d\n```",
		Defuse("# @a\n<div>@b\n\n- c\r\n  /close\n```\n/lgtm @d\n```"))
	rapid.Check(t, func(t *rapid.T) {
		defused := Defuse(hostileText().Draw(t, "text") + "\n/close")
		require.False(t, notifies(toHTML(t, judges[0], defused)), defused)
		require.NotRegexp(t, `(?m)^\s*/`, defused)
	})
}

func TestOutlineAddsUpToTheDocument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		document := hostileText().Draw(t, "text") + "\n"
		blocks, trailer := Outline(document)
		var joined strings.Builder
		for _, b := range blocks {
			joined.WriteString(b.Gap + b.Source)
			require.Empty(t, strings.TrimSpace(b.Gap))
		}
		require.Equal(t, document, joined.String()+trailer)
	})
}

func BenchmarkHostileItem(b *testing.B) {
	for _, unit := range []string{"Usual words. ", "> ", "- ", "[a](", "[@", "<a", "`a``", "*a_ ", "[", "# \n", "- a\n", "&#0", "(http://a.", "|-\n"} {
		for _, size := range []int{1600, 16000} {
			note := strings.Repeat(unit, size/len(unit)) + "\nx"
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				for b.Loop() {
					Canonical(Item(note))
				}
			})
		}
	}
}
