package notes

import (
	"slices"
	"strings"
)

// lookahead answers questions about the text after an offset. Offsets must not go back. It keeps
// its answers, so that thousands of openers without a closer cost one pass and not one each.
type lookahead struct {
	source       string
	found        map[string]int
	backtickRuns map[int][]int // a run's length to the offsets of such runs
	paragraph    int
	bareFences   []int // the offsets of the bare fences before fencesEnd
	fencesEnd    int
}

// next returns the offset of the first mark from offset on, or the length of the source.
func (l *lookahead) next(mark string, from int) int {
	if at, ok := l.found[mark]; ok && at >= from {
		return at
	}
	at := len(l.source)
	if i := strings.Index(l.source[from:], mark); i >= 0 {
		at = from + i
	}
	if l.found == nil {
		l.found = map[string]int{}
	}
	l.found[mark] = at
	return at
}

// endsLine reports whether only spaces stand between offset and the end of its line.
func (l *lookahead) endsLine(offset int) bool {
	rest := strings.TrimLeft(l.source[offset:], " \t")
	return rest == "" || rest[0] == '\n'
}

// paragraphEnd returns the offset of the next line that is blank or starts another block.
func (l *lookahead) paragraphEnd(from int) int {
	if l.paragraph > from {
		return l.paragraph
	}
	at := from + len(lineAt(l.source, from)) + 1
	for at < len(l.source) {
		line := lineAt(l.source, at)
		if interruptsParagraph(strings.TrimLeft(line, " \t")) {
			break
		}
		at += len(line) + 1
	}
	l.paragraph = min(at, len(l.source))
	return l.paragraph
}

func interruptsParagraph(line string) bool {
	return line == "" || line[0] == '>' || fenceAtStart(line) != "" || listMarkerWidth(line) > 0 ||
		strings.HasPrefix(line, commentOpener) || line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

// codeSpanEnd returns the end of the code span that the backticks at offset open, or 0.
func (l *lookahead) codeSpanEnd(at, length int) int {
	if l.backtickRuns == nil {
		l.backtickRuns = map[int][]int{}
		for i := at; i < len(l.source); i++ {
			if n := runLength(l.source[i:], '`'); n > 0 {
				l.backtickRuns[n] = append(l.backtickRuns[n], i)
				i += n
			}
		}
	}
	runs := l.backtickRuns[length]
	if i, _ := slices.BinarySearch(runs, at+length); i < len(runs) && runs[i] < l.paragraphEnd(at) {
		return runs[i] + length
	}
	return 0
}

// spareFence reports whether a closing fence is left over once the bare fences from offset on, up
// to the next one with an info string, are paired.
func (l *lookahead) spareFence(from int) bool {
	if from > l.fencesEnd {
		l.bareFences, l.fencesEnd = nil, from
		for l.fencesEnd < len(l.source) {
			line := lineAt(l.source, l.fencesEnd)
			if trimmed := trimBlank(line); fenceAtStart(trimmed) != "" {
				if trimmed != fenceAtStart(trimmed) {
					break
				}
				l.bareFences = append(l.bareFences, l.fencesEnd)
			}
			l.fencesEnd += len(line) + 1
		}
	}
	passed, _ := slices.BinarySearch(l.bareFences, from)
	return (len(l.bareFences)-passed)%2 == 1
}
