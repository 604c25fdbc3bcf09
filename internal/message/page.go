package message

import (
	"fmt"
	"strings"

	"relnote/notes"
)

// Each part has its share of GitHub's 65,535 bytes, so that a long note crowds out nothing.
const (
	maxPageBytes  = 64000
	maxEntryBytes = 24000
	maxPasteBytes = 17000
	maxEchoBytes  = 500
	maxNameBytes  = 100
	maxListed     = 10
)

// page is Markdown in the making, a paragraph at a time.
type page struct{ paragraphs []string }

func (p *page) say(format string, args ...any) {
	p.paragraphs = append(p.paragraphs, fmt.Sprintf(format, args...))
}

func (p *page) bullets(items []string) {
	if more := len(items) - maxListed; more > 0 {
		items = append(items[:maxListed:maxListed], fmt.Sprintf("and %d more", more))
	}
	p.say("- %s", strings.Join(items, "\n- "))
}

// paste nests the blocks in another fence, so that GitHub's copy button includes their own.
func (p *page) paste(blocks ...notes.Block) {
	text := markdownOf(blocks)
	fence := notes.FenceFor(text)
	p.say("%s\n%s\n%s", fence, text, fence)
}

func (p *page) String() string {
	return clip(notes.Defuse(strings.Join(p.paragraphs, "\n\n")), maxPageBytes)
}

func markdownOf(blocks []notes.Block) string {
	var written []string
	for _, b := range blocks {
		written = append(written, b.Markdown())
	}
	return strings.Join(written, "\n\n")
}

// echo shows plain text that may hold anyone's words.
func echo(text string) string { return notes.Escape(clip(text, maxEchoBytes)) }

// code shows a name as a code span.
func code(name string) string {
	name = strings.Join(strings.Fields(clip(name, maxNameBytes)), " ")
	if name == "" || strings.Contains(name, "`") {
		return notes.Escape(name)
	}
	return "`" + name + "`"
}

func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len("…")], "") + "…"
}

func first[T any](values []T, n int) []T { return values[:min(len(values), n)] }

// list joins words as in "a, b and c".
func list(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

func numbers(pulls []int) string {
	var words []string
	for _, number := range pulls {
		words = append(words, fmt.Sprint("#", number))
	}
	return list(words)
}
