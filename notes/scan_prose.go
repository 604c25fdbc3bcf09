package notes

import (
	"strings"
)

const (
	commentOpener = "<!--"
	commentCloser = "-->"
	byteOrderMark = "\uFEFF"
)

// proseLine is a line as its reader sees it. A comment or code span may join several of the source's.
type proseLine struct {
	visible strings.Builder // without comments
	plain   strings.Builder // and with one backtick for each piece of code
}

func (l *proseLine) addText(text string) {
	l.visible.WriteString(text)
	l.plain.WriteString(text)
}

func (l *proseLine) addCode(code string) {
	l.visible.WriteString(code)
	l.plain.WriteByte('`')
}

// readProse consumes the line of text at start, with every further line that it runs on to.
func (s *bodyScanner) readProse(start int) {
	var line proseLine
	ignored := s.ignoring()
	at := start
	for at < len(s.source) && s.source[at] != '\n' {
		at = s.readInline(&line, at)
		ignored = ignored || s.ignoring()
	}
	s.finishLineAt(at)

	visible := trimBlank(line.visible.String())
	if visible == "" {
		return
	}
	rest, isHeading := cutNoteHeading(visible)
	s.headingAbove = isHeading && rest == "" && !ignored
	s.headingSeen = s.headingSeen || s.headingAbove
	if ignored {
		return
	}
	if trimBlank(lineBefore(s.source, start)) != "" {
		s.prose.WriteString(proseBullet)
	} else if command, ok := parseCommand(visible); ok {
		if command.Name == CommandEdit {
			s.editCommand = len(s.commands)
		}
		s.commands = append(s.commands, command)
	}
	s.prose.WriteString(trimBlank(line.plain.String()))
	s.prose.WriteByte('\n')
}

// readInline adds the text, code or comment at offset to the line, and returns where it ends.
func (s *bodyScanner) readInline(line *proseLine, at int) int {
	rest := s.source[at:]
	end := at + 1
	switch {
	case len(rest) > 1 && rest[0] == '\\' && rest[1] != '\n':
		end++
	case rest[0] == '`':
		length := runLength(rest, '`')
		if closed := s.ahead.codeSpanEnd(at, length); closed > 0 {
			s.readMidLineFence(byteRange{at, closed})
			line.addCode(s.source[at:closed])
			return closed
		}
		end = at + length
	case strings.HasPrefix(rest, commentOpener):
		if closed := s.commentEnd(at, line); closed > 0 {
			s.comments = append(s.comments, byteRange{at, closed})
			return closed
		}
	case opensTag(rest, "<pre"):
		if closed := s.preEnd(at, line); closed > 0 {
			line.addCode("`")
			return closed
		}
	case opensTag(rest, "<code"):
		if closed := s.codeEnd(at, line); closed > 0 {
			line.addCode("`")
			return closed
		}
	case opensTag(rest, "<details"):
		s.detailsDepth++
	case opensTag(rest, "</details"):
		s.detailsDepth = max(0, s.detailsDepth-1)
	default:
		end = len(s.source)
		if i := strings.IndexAny(rest[1:], "\\`<\n"); i >= 0 {
			end = at + 1 + i
		}
	}
	line.addText(s.source[at:end])
	return end
}

// inHTML reports whether Markdown passes the line on as HTML, where what is opened stays open.
func (l *proseLine) inHTML() bool {
	const widestIndent = 8
	head := l.visible.String()
	head = strings.TrimLeft(head[:min(len(head), widestIndent)], " \t")
	return head == "" && l.visible.Len() <= widestIndent || strings.HasPrefix(head, "<")
}

// commentEnd returns the end of the comment that opens at offset, or 0 if the opener is only text.
func (s *bodyScanner) commentEnd(at int, line *proseLine) int {
	closer := s.ahead.next(commentCloser, at+len("<!")) // "<!-->" is a whole comment
	end := closer + len(commentCloser)
	switch {
	case closer == len(s.source) && line.inHTML() && s.mode != asNote:
		return len(s.source)
	case closer == len(s.source):
		return 0
	case line.inHTML(), closer < s.ahead.paragraphEnd(at):
		return end
	}
	// Opened in mid-sentence and not closed in that paragraph: a comment only if the closer can be
	// neither another comment's nor an arrow.
	if s.ahead.next(commentOpener, at+1) > closer && (s.mode == asNote || s.ahead.endsLine(end)) {
		return end
	}
	return 0
}

// preEnd returns the end of the <pre> element that opens at offset, or 0 if the tag is only text.
func (s *bodyScanner) preEnd(at int, line *proseLine) int {
	const closingTag = "</pre>"
	closer := min(s.ahead.next(closingTag, at), s.ahead.next("</PRE>", at))
	if line.inHTML() || closer < s.ahead.paragraphEnd(at) {
		return min(closer+len(closingTag), len(s.source))
	}
	return 0
}

// codeEnd returns the end of the <code> element that opens at offset, or 0 if it has no closing tag of its own.
func (s *bodyScanner) codeEnd(at int, line *proseLine) int {
	const closingTag = "</code>"
	closer := min(s.ahead.next(closingTag, at), s.ahead.next("</CODE>", at))
	if closer < s.ahead.next("<code", at+1) && (line.inHTML() || closer < s.ahead.paragraphEnd(at)) {
		return closer + len(closingTag)
	}
	return 0
}

// opensTag reports whether text starts with the whole tag name, such as "<pre", in any case.
func opensTag(text, name string) bool {
	rest, ok := cutPrefixFold(text, name)
	return ok && (rest == "" || strings.IndexByte("> \t\n", rest[0]) >= 0)
}

// cutNoteHeading returns what follows "**Release note**:", the heading of older templates.
func cutNoteHeading(line string) (rest string, ok bool) {
	rest, ok = cutPrefixFold(strings.TrimLeft(line, "# "), "**release note")
	if !ok {
		return line, false
	}
	rest, _ = cutPrefixFold(rest, "s")
	if !strings.HasPrefix(rest, "**:") && !strings.HasPrefix(rest, ":**") {
		return line, false
	}
	return strings.TrimLeft(rest[len("**:"):], " \t"), true
}

func cutPrefixFold(text, prefix string) (rest string, ok bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// runLength counts how often text repeats c at its start.
func runLength(text string, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}
