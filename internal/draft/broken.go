package draft

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"relnote/notes"
	"relnote/notes/markup"
)

// The values of BrokenError.File.
const (
	MarkdownFile = "Markdown"
	JSONFile     = "JSON"
)

const conflictReason = "a merge conflict was left unresolved; keep one side and delete the marker lines"

// BrokenError says why a file cannot be trusted, and how to mend it. Nothing may be written until then.
type BrokenError struct {
	File   string
	Line   int
	Reason string
}

func (e *BrokenError) Error() string {
	return fmt.Sprintf("the draft's %s, line %d: %s", e.File, e.Line, e.Reason)
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:max(0, offset)], []byte("\n")) }

func brokenJSON(data []byte, err error) error {
	if line := conflictLine(string(data)); line > 0 {
		return &BrokenError{JSONFile, line, conflictReason}
	}
	if fault, ok := errors.AsType[*notes.RecordsError](err); ok {
		return &BrokenError{JSONFile, fault.Line, fault.Reason + "; mend it, or restore the file from its history"}
	}
	return err
}

// conflictLine returns the line of the first marker, or 0. A note's lines are indented, so they never count.
func conflictLine(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return number
		}
	}
	return 0
}

func checkEncoding(markdown []byte) error {
	switch {
	case !utf8.Valid(markdown):
		return &BrokenError{MarkdownFile, lineAt(markdown, bytes.IndexRune(markdown, utf8.RuneError)), "the text is not UTF-8; save the file as UTF-8"}
	case bytes.IndexByte(markdown, 0) >= 0:
		return &BrokenError{MarkdownFile, lineAt(markdown, bytes.IndexByte(markdown, 0)), "the text holds a NUL byte; save the file as UTF-8"}
	case bytes.Count(markdown, []byte("\r")) > bytes.Count(markdown, []byte("\n"))+bytes.Count(markdown, []byte("\r\n")):
		return &BrokenError{MarkdownFile, 1, "lines end in a bare CR; save the file with LF or CRLF"}
	}
	return nil
}

func checkConflicts(blocks []*block) error {
	for _, b := range blocks {
		if line := conflictLine(b.Source); line > 0 && b.Kind != markup.Verbatim {
			return &BrokenError{MarkdownFile, b.Line + line - 1, conflictReason}
		}
	}
	return nil
}

// checkSwallowed tells an entry that was commented out, which is a deletion, from one that vanished
// in a fence or comment that somebody forgot to close.
func (d *Draft) checkSwallowed(blocks []*block, found map[int][]*block) error {
	endsOpen := len(blocks) > 0 && blocks[len(blocks)-1].runsToEnd()
	for _, b := range blocks {
		suspect := b.Unclosed && (b.Kind == markup.Verbatim || readEntry(b.Source) != nil) ||
			b.Kind == markup.Verbatim && (endsOpen || closedByAccident(b.Source))
		if !suspect {
			continue
		}
		for number, link := range pullLinks(b.Source) {
			expected := d.opened.JSON == nil || d.Has(number) && d.notes[number].stands()
			if expected && found[number] == nil && d.isOurs(number, link) {
				return &BrokenError{MarkdownFile, b.Line, fmt.Sprintf(
					"a code fence or HTML comment that starts here is not closed, and swallows the entry of #%d; close it", number)}
			}
		}
	}
	return nil
}

// closedByAccident reports whether a fence or comment ends at a closer that belongs to a later one.
func closedByAccident(source string) bool {
	text := strings.TrimSpace(source)
	if strings.HasPrefix(text, "<!--") {
		return strings.Count(text, "<!--") > 1 || !strings.HasSuffix(text, "-->")
	}
	fence := text[:len(text)-len(strings.TrimLeft(text, "`~"))]
	lastLine := source[strings.LastIndexByte(source[:len(source)-1], '\n')+1:]
	return len(fence) >= 3 && (indentOf(lastLine) > indentOf(source) || strings.Count(text, "\n"+fence) > 1)
}
