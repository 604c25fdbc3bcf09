package draft

import (
	"bytes"
	"strings"

	"relnote/notes/markup"
)

const byteOrderMark = "\uFEFF"

// A page is the Markdown file, cut into pieces that add up to its bytes.
type page struct {
	frame
	sections []*section
	// kinds are the titles under "Changes by Kind", in order.
	kinds []string
	// homes are the sections that take new entries, by name.
	homes map[string]*section
	// marker and listGap are the style of a new list.
	marker, listGap string
	pending         bool
}

// A frame is what surrounds a file's blocks.
type frame struct {
	lead, trailer, eol string
	unterminated       bool
}

// A section is a heading and the blocks up to the next one.
type section struct {
	place
	// head is nil for text that has no heading. That of a generated section holds all of its text.
	head *block
	body []*block
	role role
	// name is what entries here are said to stand under.
	name string
	// arrivals wait for the next splice.
	arrivals []*block
	// vacated lets the heading go if nothing is left under it.
	vacated bool
}

// A block is a piece of the page.
type block struct {
	markup.Block
	entry *item
	in    *section
	// pinned marks an entry that is out of order, and so may have been put there on purpose.
	pinned bool
	// fresh and gone last until the next splice.
	fresh, gone bool
}

func (b *block) runsToEnd() bool { return b.Unclosed && b.Kind == markup.Verbatim }

func (b *block) isItem() bool { return b.Kind == markup.ListItem }

// cut splits a file into blocks.
func cut(file []byte) (frame, []*block) {
	text, marked := strings.CutPrefix(string(file), byteOrderMark)
	f := frame{eol: "\n"}
	if first, _, ended := strings.Cut(text, "\n"); ended && strings.HasSuffix(first, "\r") {
		f.eol = "\r\n"
	}
	if marked {
		f.lead = byteOrderMark
	}
	if strings.TrimSpace(text) == "" {
		return f, nil
	}
	if f.unterminated = !strings.HasSuffix(text, "\n"); f.unterminated {
		text += f.eol
	}
	outline, trailer := markup.Outline(text)
	blocks := make([]*block, len(outline))
	for i, b := range outline {
		if i == 0 {
			f.lead, b.Gap = f.lead+b.Gap, ""
		}
		blocks[i] = &block{Block: b}
	}
	f.trailer = trailer
	return f, blocks
}

// newPage arranges blocks, whose entries are known, under their headings.
func newPage(f frame, blocks []*block, kinds []string) *page {
	p := &page{frame: f, kinds: kinds, sections: []*section{{role: preface}}}
	for _, b := range blocks {
		switch {
		case b.Kind == markup.Heading:
			s := &section{place: place{Title: b.Title, Level: b.Level}, head: b}
			s.role = roleOf(s.place)
			p.sections = append(p.sections, s)
			continue
		case b.runsToEnd():
			p.sections = append(p.sections, &section{role: unclosed})
		}
		b.in = p.sections[len(p.sections)-1]
		b.in.body = append(b.in.body, b)
	}
	p.foldGenerated()
	p.nameSections()
	p.learnStyle(blocks)
	return p
}

func (p *page) learnStyle(blocks []*block) {
	p.marker = "- "
	tight, loose, seen := false, false, false
	for i, b := range blocks {
		if b.entry == nil {
			continue
		}
		if marker, _ := markerOf(b.Source); !seen && strings.ContainsAny(marker[:1], "-+*") {
			p.marker, seen = marker, true
		}
		if i > 0 && blocks[i-1].entry != nil {
			tight, loose = tight || b.Gap == "", loose || b.Gap != ""
			if blocks[i-1].entry.markdown() > b.entry.markdown() {
				b.pinned, blocks[i-1].pinned = true, true
			}
		}
	}
	if loose && !tight {
		p.listGap = p.eol
	}
}

func (s *section) blocks() []*block {
	if s.head == nil {
		return s.body
	}
	return append([]*block{s.head}, s.body...)
}

func (p *page) bytes() []byte {
	var blocks []*block
	for _, s := range p.sections {
		blocks = append(blocks, s.blocks()...)
	}
	return p.join(blocks)
}

// join is the inverse of cut.
func (f frame) join(blocks []*block) []byte {
	size := len(f.lead) + len(f.trailer)
	for _, b := range blocks {
		size += len(b.Gap) + len(b.Source)
	}
	out := append(make([]byte, 0, size), f.lead...)
	for _, b := range blocks {
		out = append(append(out, b.Gap...), b.Source...)
	}
	out = append(out, f.trailer...)
	if f.unterminated {
		return bytes.TrimSuffix(out, []byte(f.eol))
	}
	return out
}

// lines returns text as ended lines of this file.
func (f frame) lines(text string) string { return strings.ReplaceAll(text, "\n", f.eol) + f.eol }
