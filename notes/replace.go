package notes

import (
	"slices"
	"strings"
)

// Markdown returns the block as it is written in a description, without a final line end.
func (b Block) Markdown() string {
	fence := FenceFor(b.Text)
	opening := fence + "release-note"
	if b.Type != "" && !strings.Contains(b.Type, "`") {
		opening += ":" + b.Type
	}
	return opening + "\n" + b.Text + "\n" + fence
}

// FenceFor returns a fence of backticks that nothing in text can close.
func FenceFor(text string) string {
	longest := 2
	for i := 0; i < len(text); i++ {
		n := runLength(text[i:], '`')
		longest, i = max(longest, n), i+n
	}
	return strings.Repeat("`", longest+1)
}

// ReplaceNote returns body with blocks in the place of its first release-note block and without its
// others, or with blocks added if it has none. All other bytes stay.
func ReplaceNote(body string, blocks []Block) string { return AsPerson.ReplaceNote(body, blocks) }

// ReplaceNote is the function ReplaceNote in this dialect.
func (d Dialect) ReplaceNote(body string, blocks []Block) string {
	s := scanBody(body, d)
	if slices.Equal(s.body().Blocks, blocks) {
		return body
	}
	var written []string
	for _, b := range blocks {
		written = append(written, b.Markdown())
	}
	note := strings.Join(written, "\n\n")

	edited := s.withFirstBlock(note)
	if slices.Equal(d.Parse(edited).Blocks, Parse(note).Blocks) {
		return edited
	}
	// Something around it hides the note, such as a comment that is never closed. Nothing can at the top.
	return s.withLineEnds(note+"\n\n", "") + strings.TrimPrefix(s.withBlocksEmptied(), byteOrderMark)
}

func (s *bodyScanner) withFirstBlock(note string) string {
	if trimBlank(s.original) == "" {
		return s.original + note + "\n"
	}
	if len(s.fences) == 0 {
		gap := "\n\n"
		if strings.HasSuffix(s.source, "\n") {
			gap = "\n"
		}
		return s.original + s.withLineEnds(gap+note+"\n", "")
	}
	var edited strings.Builder
	at := 0
	for i, f := range s.fences {
		edited.WriteString(s.original[at:f.extent.start])
		if i == 0 && f.midLine {
			edited.WriteString(s.withLineEnds("\n"+note, ""))
		} else if i == 0 {
			edited.WriteString(s.withLineEnds(note, s.marginOf(f)))
		}
		at = s.noteEnd(f)
	}
	return edited.String() + s.original[at:]
}

func (s *bodyScanner) withBlocksEmptied() string {
	var edited strings.Builder
	at := 0
	for _, f := range s.fences {
		edited.WriteString(s.original[at:f.extent.start] + "```release-note```")
		at = f.extent.end
	}
	return edited.String() + s.original[at:]
}

// noteEnd is the end of the block. One that was never closed has swallowed the rest of the
// description, so only its first paragraph is taken for the note.
func (s *bodyScanner) noteEnd(f *noteFence) int {
	if f.closed {
		return f.extent.end
	}
	end := f.extent.start + len(lineAt(s.source, f.extent.start))
	for end < f.extent.end && trimBlank(lineAt(s.source, end+1)) != "" {
		end += 1 + len(lineAt(s.source, end+1))
	}
	return s.beforeLineEnd(end)
}

// marginOf returns the indent that keeps further lines in the block's list item.
func (s *bodyScanner) marginOf(f *noteFence) string {
	before := lineBefore(s.source, f.extent.start)
	if i := strings.Index(before, "**"); i >= 0 {
		before = before[:i]
	}
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
}

// withLineEnds gives text the body's own line ends, each followed by margin.
func (s *bodyScanner) withLineEnds(text, margin string) string {
	lineEnd := "\n"
	if strings.Contains(s.original, "\r\n") {
		lineEnd = "\r\n"
	}
	return strings.ReplaceAll(text, "\n", lineEnd+margin)
}
