package notes

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	maxLocalRefs = 20
	maxRefs      = 100
	// proseBullet stands for any list marker in the scanner's prose.
	proseBullet = "- "
)

// Ref names a pull request.
type Ref struct {
	// Repo is "owner/name", or "" for a bare #12.
	Repo   string `json:"repo,omitempty"`
	Number int    `json:"number"`
}

// Local returns the numbers of the first 20 different refs that are in repo, which is "owner/name".
func Local(refs []Ref, repo string) []int {
	var numbers []int
	for _, ref := range refs {
		if ref.Repo == "" || strings.EqualFold(ref.Repo, repo) {
			numbers = append(numbers, ref.Number)
		}
	}
	numbers = withoutRepeats(numbers)
	return numbers[:min(len(numbers), maxLocalRefs)]
}

var (
	// Of a Markdown link, the target counts.
	refPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[ \t\x{a0},&+*_<(]|and[ \x{a0}]|prs? |pull requests? )*(?:\[[^\]\n]*\]\()?` +
			`(?:([\w.-]+/[\w.-]+)?#(\d+)\b|https?://[^/\s]+/([\w.-]+/[\w.-]+)/pull/(\d+)\b(?:[/#?][^\s\x{a0},;)>]*)?)[)>]*`)
	})
	// refJoiner is what may stand between two references, but not before the first.
	refJoiner = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:,\n|\band\n|\nand |[ \x{a0},;/*_]|\([^()#/\n]{1,40}\))*`)
	})
	parentPhrase = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:cherry[- ]?pick|back[- ]?port)(?:s|ed)?[*_]*(?: +(?:of|from))?[*_:]*`)
	})
)

// refWindow bounds the text that one match looks at.
const refWindow = 300

// cutRefs reads the references that text starts with. The text is in lower case but for the names
// in written, which has the same offsets.
func cutRefs(text, written string) (refs []Ref, length int) {
	window := func(at int) string { return text[at:min(len(text), at+refWindow)] }
	for at := 0; len(refs) < maxRefs; at = length + len(refJoiner().FindString(window(length))) {
		m := refPattern().FindStringSubmatchIndex(window(at))
		if m == nil {
			break
		}
		groups := m[2:6]
		if m[4] < 0 {
			groups = m[6:10]
		}
		rest := written[at:]
		if number, err := strconv.ParseInt(rest[groups[2]:groups[3]], 10, 32); err == nil && number > 0 {
			refs = append(refs, Ref{Repo: rest[max(0, groups[0]):max(0, groups[1])], Number: int(number)})
		}
		length = at + m[1]
	}
	return refs, length
}

// parentsIn finds "Cherry pick of #12 and #13" and its like, also with a list below the phrase.
func parentsIn(prose string) []Ref {
	var parents []Ref
	lower := lowerASCII(prose)
	for at := 0; at < len(lower) && len(parents) < maxRefs; at++ {
		if !strings.HasPrefix(lower[at:], "cherry") && !strings.HasPrefix(lower[at:], "back") {
			continue
		}
		phrase := parentPhrase().FindString(lower[at:min(len(lower), at+refWindow)])
		if phrase == "" || endsInWord(lower[max(0, at-1):at]) {
			continue
		}
		at += len(phrase)
		if strings.HasSuffix(phrase, " of") && strings.HasPrefix(lower[at:], "\n") && !strings.HasPrefix(lower[at:], "\n"+proseBullet) {
			at++ // a wrapped line
		}
		refs, length := cutRefs(lower[at:], prose[at:])
		parents, at = append(parents, refs...), at+length
		for listed := len(refs) == 0; listed && strings.HasPrefix(lower[at:], "\n"+proseBullet); listed = len(refs) > 0 {
			at += len("\n" + proseBullet)
			if refs, _ = cutRefs(lower[at:], prose[at:]); len(refs) > 0 {
				parents, at = append(parents, refs...), at+len(lineAt(lower, at))
			}
		}
		at--
	}
	return withoutRepeats(parents)
}

// revertsIn finds GitHub's line "Reverts owner/repo#12". A reason may follow, but nothing that could
// narrow it, such as "in part".
func revertsIn(prose string) []Ref {
	var reverts []Ref
	for line := range strings.Lines(prose) {
		rest, ok := cutPrefixFold(line, "reverts ")
		if !ok || len(reverts) >= maxRefs {
			continue
		}
		lower := lowerASCII(rest)
		refs, length := cutRefs(lower, rest)
		next, _, _ := strings.Cut(strings.TrimLeft(lower[length:], " ,"), " ")
		switch strings.TrimSpace(next) {
		case "", ".", ":", "because", "since", "as", "due", "which":
			reverts = append(reverts, refs...)
		}
	}
	return withoutRepeats(reverts)
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
