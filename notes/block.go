package notes

import (
	"strings"
	"unicode"
)

// Sample is the text that the bot offers for pasting. Left as it is, it is a placeholder.
const Sample = sampleOpening + ", or with NONE."

const sampleOpening = "Replace this line with what changes for users"

// The types of block that are not kinds.
const (
	TypeBreaking = "breaking-change"
	TypeNone     = "none"
)

// Block is one release-note block. Equal blocks say the same, wherever they stand.
type Block struct {
	// Text has LF line ends, and no comments, surrounding blank space or lone list marker.
	Text string `json:"text,omitempty"`
	// Type is "bug" for release-note:bug, in lower case.
	Type string `json:"type,omitempty"`
	// Unclosed is set if the block has no closing fence of its own.
	Unclosed bool `json:"unclosed,omitempty"`
}

// IsNote reports whether the block holds a real note: closed, and not empty, NONE or a placeholder.
func (b Block) IsNote() bool {
	return b.Text != "" && !b.Unclosed && !b.isNone() && !b.isPlaceholder()
}

func (b Block) isNone() bool { return b.Type == TypeNone || saysNone(b.Text) }

func (b Block) isPlaceholder() bool {
	if b.Type == TypeNone {
		return false
	}
	start := b.Text
	if i := strings.IndexAny(start, ":："); i >= 0 {
		start = start[:i]
	}
	_, isSample := cutPrefixFold(start, sampleOpening)
	gist := gistOf(start)
	// "To do: run the migration" is a sentence, and no marker.
	isProse := strings.Contains(strings.ToLower(start), "to do") && gistOf(b.Text) != gist
	return isSample || (gist == "tbd" || gist == "todo") && !isProse
}

func saysNone(text string) bool {
	switch gistOf(text) {
	case "none", "no", "na", "nonerequired", "releasenotenone",
		"noreleasenote", "noreleasenotes", "nouserfacingchange", "nouserfacingchanges":
		return true
	}
	return false
}

// gistOf returns the first letters and digits of text in lower case: more than any set phrase has.
func gistOf(text string) string {
	const enough = 24
	var gist strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			gist.WriteRune(unicode.ToLower(r))
		}
		if gist.Len() > enough {
			break
		}
	}
	return gist.String()
}

func cleanNote(text string) string {
	return trimBlank(withoutLoneMarker(withoutComments(strings.ToValidUTF8(text, "\uFFFD"))))
}

func withoutComments(text string) string {
	if !strings.Contains(text, commentOpener) {
		return text
	}
	// An indented first line would be read as code.
	at := len(text) - len(strings.TrimLeftFunc(text, isBlankRune))
	base := at
	var kept strings.Builder
	kept.WriteString(text[:at])
	for _, comment := range scanBody(text[base:], asNote).comments {
		kept.WriteString(text[at : base+comment.start])
		at = base + comment.end
	}
	return kept.String() + text[at:]
}

// withoutLoneMarker unwraps a list of one item. A longer list only loses its common indent.
func withoutLoneMarker(text string) string {
	start := len(text) - len(strings.TrimLeftFunc(text, isBlankRune))
	marker := listMarkerWidth(lineAt(text, start))
	if marker == 0 {
		return text
	}
	indent := len(lineBefore(text, start))
	lines := strings.Split(text[start:], "\n")
	if isLoneItem(lines[1:], indent+marker) {
		lines[0], indent = lines[0][marker:], indent+marker
	}
	for i, line := range lines {
		lines[i] = dedentLine(line, indent)
	}
	return strings.Join(lines, "\n")
}

// isLoneItem reports whether the later lines all belong to an item whose content is indented so far.
func isLoneItem(lines []string, indent int) bool {
	afterBlank := false
	for _, line := range lines {
		text := trimBlank(line)
		outside := runLength(line, ' ') < indent && !strings.HasPrefix(line, "\t")
		if text != "" && outside && (afterBlank || listMarkerWidth(text) > 0) {
			return false
		}
		afterBlank = text == ""
	}
	return true
}

// listMarkerWidth measures the "- " or "1. " that line starts with, or returns 0.
func listMarkerWidth(line string) int {
	const maxDigits = 9
	rest := strings.TrimLeft(line, "0123456789")
	marks := "-*+"
	if len(rest) < len(line) {
		marks = ".)"
	}
	if rest == "" || len(line)-len(rest) > maxDigits || strings.IndexByte(marks, rest[0]) < 0 {
		return 0
	}
	content := strings.TrimLeft(rest[1:], " \t")
	if content != "" && content == rest[1:] {
		return 0
	}
	return len(line) - len(content)
}

// dedentLine removes up to width columns of indent. A tab that reaches past them goes too.
func dedentLine(line string, width int) string {
	const tabStop = 4
	for column := 0; column < width && line != ""; line = line[1:] {
		switch line[0] {
		case ' ':
			column++
		case '\t':
			column += tabStop - column%tabStop
		default:
			return line
		}
	}
	return line
}

func trimBlank(text string) string { return strings.TrimFunc(text, isBlankRune) }

func isBlankRune(r rune) bool {
	switch r {
	case '\u00AD', '\u180E', '\u200B', '\u200C', '\u200D', '\u200E', '\u200F', '\u2060', '\uFEFF':
		return true
	}
	return unicode.IsSpace(r)
}
