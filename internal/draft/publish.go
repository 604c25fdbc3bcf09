package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/mod/semver"

	"relnote/notes"
	"relnote/notes/markup"
)

// Clip returns the Markdown if it has at most maxChars characters. Otherwise it keeps as many whole
// entries and blocks as fit, and links to the rest.
func Clip(markdown string, maxChars int, moreURL string) string {
	if utf8.RuneCountInString(markdown) <= maxChars {
		return markdown
	}
	f, blocks := cut([]byte(markdown))
	more := f.lines("These notes are too long to show here. " + markup.Link("Read them in full", moreURL) + ".")
	room, keep := maxChars-utf8.RuneCountInString(f.eol+more), 0
	for i, b := range blocks {
		if room -= utf8.RuneCountInString(b.Gap) + utf8.RuneCountInString(b.Source); room < 0 || b.runsToEnd() {
			break
		}
		if b.Kind != markup.Heading {
			keep = i + 1
		}
	}
	if keep == 0 {
		return more
	}
	return string(frame{}.join(blocks[:keep])) + f.eol + more
}

// releaseHeadingPattern finds the version in "v1.4.0", "[1.4.0] - 2024-05-01", "api/v1.4.0" and "Widget 1.4.0".
var releaseHeadingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^\s\d]+ )?\[?(?:[\w./-]*?[/-])??v?(\d+\.\d+\.\d+(?:-[0-9A-Za-z]+(?:[.-][0-9A-Za-z]+)*)?)`)
})

// versionIn returns the version that a release's heading or name gives, in semver's form, or "".
func versionIn(title string, level int) string {
	m := releaseHeadingPattern().FindStringSubmatch(title)
	if m == nil || m[1] != "" && level > 2 {
		return ""
	}
	numbers := strings.SplitN(m[2], ".", 3)
	for i, number := range numbers { // dates have leading zeros
		if len(number) > 1 && number[0] == '0' && number[1] != '-' {
			numbers[i] = number[1:]
		}
	}
	return "v" + strings.Join(numbers, ".")
}

// AddToChangelog puts a release's notes into a changelog: below any preamble, and above the first
// release with a lower version. It adds nothing if the release has a heading there already.
func AddToChangelog(changelog []byte, release, markdown string) (updated []byte, added bool) {
	version := versionIn(release, 1)
	isRelease := func(b *block) bool {
		return b.Kind == markup.Heading && (b.Title == release || version != "" && versionIn(b.Title, b.Level) == version)
	}
	f, blocks := cut(changelog)
	if slices.ContainsFunc(blocks, isRelease) {
		return changelog, false
	}
	_, own := cut([]byte(markdown))
	text := strings.TrimSpace(strings.ReplaceAll(string(frame{}.join(own)), "\r\n", "\n"))
	if !slices.ContainsFunc(own, isRelease) {
		text = strings.TrimSpace(notes.TitleMarkdown(release) + "\n\n" + text)
	}
	at := slices.IndexFunc(blocks, func(b *block) bool {
		other := versionIn(b.Title, b.Level)
		return b.runsToEnd() || other != "" && (version == "" || semver.Compare(other, version) < 0)
	})
	addition := &block{Block: markup.Block{Gap: f.eol, Source: f.lines(text)}}
	if at < 0 {
		at = len(blocks)
	} else {
		addition.Gap, blocks[at].Gap = blocks[at].Gap, f.eol
	}
	if len(blocks) == 0 {
		addition.Gap = ""
	}
	return f.join(slices.Insert(blocks, at, addition)), true
}
