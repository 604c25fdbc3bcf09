package markup

import (
	"strings"

	"github.com/yuin/goldmark/util"
)

// mentionBreak, a zero-width space, follows an "@" so that GitHub sees no mention.
const mentionBreak = "&#8203;"

// maxTicks is the longest run of backticks that GitHub takes for a code span.
const maxTicks = 80

var (
	// linkTail is a link's "(destination "title")" that can hide no backtick and no tag.
	linkTail = lazyPattern(`^\(\s*(?:<https?://[^<>\x60\\\n]*>|(?:[^\s()<\x60\\]|\\[()_*]|\([^\s()<\x60\\]*\))*)` +
		`(?:\s+(?:"[^"<\x60\\]*"|'[^'<\x60\\]*'))?\s*\)`)
	autolink    = lazyPattern(`^<(?:https?://|mailto:)[^\s<>\x60\\]+>`)
	plainTag    = lazyPattern(`^<(?:/?[A-Za-z](?:[^<>\x60"']|"[^"<>\x60]*")*|!--[^<>\x60]*--)>`)
	profileLink = lazyPattern(`^\[@(?:[\w./-]|\\[\[\]_])+\]\(https?://[^\s()<\x60\\]*\)`)
	atEntity    = lazyPattern(`^&(?:#0*64|#[xX]0*40|commat);`)
	webAddress  = lazyPattern(`^https?://[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+[/:]`)
)

// An inlineScan escapes one stretch of inline text in a single pass. Whatever parsers could read in
// two ways (a stray backtick, an odd link) is escaped, so what it takes for code is code everywhere.
type inlineScan struct {
	*rewriter
	start, end int
	keepTags   bool
	brackets   int           // open "["
	urlLike    bool          // GitHub may link this word, swallowing backslashes and backticks
	linked     bool          // GitHub does link this word
	closers    map[int][]int // offsets of the runs of backticks ahead, by length
}

func (w *rewriter) escapeInline(start, end int, keepTags bool) {
	s := inlineScan{rewriter: w, start: start, end: end, keepTags: keepTags}
	for i := start; i < end; {
		i = s.step(i)
	}
}

// step handles what starts at i, and returns where to go on.
func (s *inlineScan) step(i int) int {
	rest := s.source[i:s.end]
	switch rest[0] {
	case ' ', '\t', '\n':
		s.urlLike, s.linked = false, false
	case 'h':
		s.linked = s.linked || s.brackets == 0 && s.startsWord(i) && strings.HasPrefix(rest, "http") && webAddress().MatchString(rest)
	case ':':
		s.urlLike = s.urlLike || strings.HasPrefix(rest, "://")
	case 'w':
		s.urlLike = s.urlLike || strings.HasPrefix(rest, "www.")
	case '\\':
		return s.backslash(i)
	case '`':
		return s.backticks(i)
	case '<':
		return s.angle(i)
	case '[':
		if strings.HasPrefix(rest, "[@") && !s.urlLike {
			if link := profileLink().FindString(rest); link != "" {
				s.brackets = 0
				return i + len(link)
			}
		}
		s.brackets++
	case ']':
		return s.closeBracket(i)
	case '@':
		s.mention(i, i+1)
	case '&':
		if entity := atEntity().FindString(rest); entity != "" {
			s.mention(i, i+len(entity))
			return i + len(entity)
		}
	}
	return i + 1
}

func (s *inlineScan) startsWord(i int) bool {
	return i == s.start || strings.IndexByte(" \t\n(", s.source[i-1]) >= 0
}

func (s *inlineScan) backslash(i int) int {
	if i+1 == s.end || !util.IsPunct(s.source[i+1]) {
		return i + 1
	}
	switch {
	case s.source[i+1] == '@':
		s.mention(i, i+2)
	case s.source[i+1] == '<' && s.urlLike:
		s.replace(i, i+2, "&lt;")
	}
	return i + 2
}

// mention breaks up the "@" at source[from:to], unless it is part of an address.
func (s *inlineScan) mention(from, to int) {
	if !s.linked && opensMention(s.source[s.start:from], s.source[to:s.end]) {
		s.insert(to, mentionBreak)
	}
}

func opensMention(before, after string) bool {
	if before != "" && util.IsAlphaNumeric(before[len(before)-1]) || after == "" {
		return false
	}
	return util.IsAlphaNumeric(after[0]) || after[0] == '&' && !strings.HasPrefix(after, mentionBreak)
}

func (s *inlineScan) backticks(i int) int {
	n := tickRun(s.source[i:s.end])
	closer, found := s.closer(i, n)
	if !found {
		s.replace(i, i+n, strings.Repeat("\\`", n))
		return i + n
	}
	if s.urlLike {
		s.insert(i, " ")
		s.urlLike, s.linked = false, false
	}
	return closer + n
}

func tickRun(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }

// closer finds the next run of exactly n backticks after the one at i.
func (s *inlineScan) closer(i, n int) (at int, found bool) {
	if s.closers == nil {
		s.closers = map[int][]int{}
		for j := i; j < s.end; j++ {
			if s.source[j] == '`' {
				run := tickRun(s.source[j:s.end])
				s.closers[run] = append(s.closers[run], j)
				j += run
			}
		}
	}
	runs := s.closers[n]
	for len(runs) > 0 && runs[0] <= i {
		runs = runs[1:]
	}
	s.closers[n] = runs
	if len(runs) == 0 || n > maxTicks {
		return 0, false
	}
	return runs[0], true
}

func (s *inlineScan) angle(i int) int {
	rest := s.source[i:s.end]
	s.linked = false
	if link := autolink().FindString(rest); link != "" {
		return i + len(link)
	}
	switch {
	case len(rest) == 1 || util.IsSpace(rest[1]) || s.keepTags && plainTag().MatchString(rest):
	case !opensTag(rest) && !mayBeEmail(rest[1:]):
	case s.urlLike:
		s.replace(i, i+1, "&lt;")
	default:
		s.insert(i, `\`)
	}
	return i + 1
}

func opensTag(s string) bool {
	return len(s) > 1 && s[0] == '<' && (util.IsAlphaNumeric(s[1]) && !util.IsNumeric(s[1]) || strings.IndexByte("/!?", s[1]) >= 0)
}

// mayBeEmail matters because an address in angle brackets may hold a backtick.
func mayBeEmail(s string) bool {
	at := strings.IndexAny(s, "@<;\\ \t\n")
	return at >= 0 && s[at] == '@'
}

func (s *inlineScan) closeBracket(i int) int {
	opened := s.brackets > 0
	s.brackets = max(0, s.brackets-1)
	rest := s.source[i+1 : s.end]
	if !strings.HasPrefix(rest, "(") {
		return i + 1
	}
	tail := linkTail().FindString(rest)
	switch {
	case tail == "":
		s.insert(i+1, `\`)
		return i + 2
	case opened:
		s.brackets, s.urlLike = 0, false // links do not nest
		return i + 1 + len(tail)
	default:
		return i + 1
	}
}
