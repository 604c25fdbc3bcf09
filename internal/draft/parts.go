package draft

// Part is a piece of the Markdown: a heading, an entry, or the text between them.
type Part struct {
	// Markdown is a whole list item for an entry. A generated section is all in its heading's part.
	Markdown string
	// Level is a heading's, and Number an entry's; otherwise they are 0.
	Level, Number int
}

// Parts returns the Markdown in its order. An entry that was copied appears more than once.
func (d *Draft) Parts() []Part {
	d.settle()
	var parts []Part
	var text []*block
	endText := func() {
		if len(text) > 0 {
			parts, text = append(parts, Part{Markdown: string(frame{}.join(text))}), nil
		}
	}
	for _, s := range d.page.sections {
		if s.head != nil {
			parts = append(parts, Part{Markdown: s.head.Source, Level: s.Level})
		}
		for _, b := range s.body {
			if b.entry == nil {
				text = append(text, b)
				continue
			}
			endText()
			parts = append(parts, Part{Markdown: b.entry.markdown(), Number: b.entry.number})
		}
		endText()
	}
	return parts
}
