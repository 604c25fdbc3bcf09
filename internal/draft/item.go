package draft

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"relnote/notes/markup"
)

// The parts of a credit. A formatter may have wrapped it and added backslashes, and a person more
// pull requests and authors.
const (
	pullLinkExpr   = `\(\[\\?#(\d{1,9})\]\(<?([^\s<>()]*)>?\)`
	otherPullExpr  = `\[\\?#\d+\]\([^\s()]*\)`
	authorLinkExpr = `\[\\?@((?:[^\[\]\\]|\\.|\[bot\])*)\]\(<?([^\s<>()]*)>?\)`
	spaceExpr      = `[\s>]*`
	groupsExpr     = `\\?\[(?:[^\[\]]|\\[\[\]])*\]`
)

var (
	creditPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + pullLinkExpr + `(?:,` + spaceExpr + otherPullExpr + `)*,` + spaceExpr + authorLinkExpr +
			`(?:(?:,|,?\s+and)` + spaceExpr + authorLinkExpr + `)*\)` + `(?:` + spaceExpr + groupsExpr + `)?(?:\s*<!--.*-->)?$`)
	})
	pullLinkPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pullLinkExpr) })
)

// An item is an entry's Markdown as the bot would lay it out: with "- ", two spaces of indent and LF.
type item struct {
	// start is everything before the credit, and credit includes the groups.
	start, credit     string
	number            int
	link              string
	author, authorURL string
}

func newItem(start, credit string) *item {
	it := &item{start: start, credit: credit}
	if m := creditPattern().FindStringSubmatch(credit); m != nil {
		it.number, _ = strconv.Atoi(m[1]) // at most nine digits
		it.link, it.author, it.authorURL = m[2], strings.ReplaceAll(m[3], `\`, ""), m[4]
	}
	return it
}

func (it *item) markdown() string { return it.start + it.credit }

// readEntry returns nil unless a list item's source ends in a credit.
func readEntry(source string) *item {
	if !strings.Contains(source, "([") {
		return nil
	}
	text := normalized(source)
	at := creditOffset(text)
	if it := newItem(text[:at], text[at:]); it.number > 0 {
		return it
	}
	return nil
}

func creditOffset(text string) int { return max(0, strings.LastIndex(text, "([")) }

func normalized(source string) string {
	marker, length := markerOf(source)
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(source[length:], "\r\n", "\n")), "\n")
	fenced := strings.Contains(source, "```") || strings.Contains(source, "~~~")
	for i := 1; i < len(lines); i++ {
		if rest := strings.TrimLeft(lines[i], " \t"); !fenced && strings.Contains(lines[i], "\t") {
			lines[i] = strings.Repeat(" ", indentOf(lines[i])) + rest // tab stops would shift
		}
		spaces := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
		if lines[i] = lines[i][min(spaces, len(marker)):]; spaces < len(marker) {
			lines[i] = strings.TrimPrefix(lines[i], "\t")
		}
	}
	return "- " + markup.Indent(strings.Join(lines, "\n"), len("- "))
}

// source lays the item out behind a list's own marker.
func (it *item) source(marker, eol string) string {
	text := marker + strings.TrimPrefix(it.markdown(), "- ")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n  ", "\n"+strings.Repeat(" ", len(marker))), "\n", eol) + eol
}

// markerOf returns what stands before a list item's content, with tabs as spaces, and its length in the source.
func markerOf(source string) (marker string, length int) {
	end := len(source) - len(strings.TrimLeft(source, " \t0123456789")) + 1
	marker, length = source[:end], end
	for ; source[length] == ' ' || source[length] == '\t'; length++ {
		if marker += " "; source[length] == '\t' {
			marker += strings.Repeat(" ", (4-len(marker)%4)%4)
		}
		if len(marker) > end+4 {
			return source[:end] + " ", end
		}
	}
	if source[length] == '\n' || source[length] == '\r' {
		return source[:end] + " ", end
	}
	return marker, length
}

func indentOf(line string) (columns int) {
	for _, c := range line[:len(line)-len(strings.TrimLeft(line, " \t"))] {
		if columns++; c == '\t' {
			columns = (columns + 3) / 4 * 4
		}
	}
	return columns
}

// creditDigest ignores wrapping and escapes.
func creditDigest(credit string) string {
	return digest(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\\' || r == '<' || r == '>' {
			return -1
		}
		return r
	}, credit))
}

// pullLinks yields the number and URL of everything that starts like a credit.
func pullLinks(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, m := range pullLinkPattern().FindAllStringSubmatch(text, -1) {
			if number, _ := strconv.Atoi(m[1]); !yield(number, m[2]) {
				return
			}
		}
	}
}
