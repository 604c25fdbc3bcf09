package draft

import (
	"slices"
	"sort"
	"strings"

	"relnote/notes/markup"
)

// add queues an entry for a section. Changes wait for one splice, so that many cost no more than one pass.
func (p *page) add(it *item, to *section) *block {
	b := &block{Block: markup.Block{Kind: markup.ListItem}, entry: it, in: to, fresh: true}
	to.arrivals, p.pending = append(to.arrivals, b), true
	return b
}

// remove takes an entry out. Its heading may follow if it is the bot's.
func (p *page) remove(b *block, placedByBot bool) {
	b.gone, p.pending = true, true
	b.in.vacated = b.in.vacated || b.in.role == kind || b.in.role == urgent || b.in.role == handMade && placedByBot
}

// rewrite changes an entry where it stands. If only the credit differs, the rest keeps its bytes.
func (p *page) rewrite(b *block, it *item) {
	switch {
	case b.Source == "": // still queued
	case it.start == b.entry.start:
		b.Source = b.Source[:creditOffset(b.Source)] + p.lines(it.credit)
	default:
		marker, _ := markerOf(b.Source)
		b.Source = it.source(marker, p.eol)
	}
	b.entry = it
}

func (p *page) splice() {
	if !p.pending {
		return
	}
	p.pending = false
	for _, s := range p.sections {
		p.admit(s)
	}
	p.dropVacated()
	p.mendSeams()
}

// admit sorts the arrivals in among a section's entries, in the style of their neighbours.
// Entries that are going still count, so that a replacement takes their place.
func (p *page) admit(s *section) {
	arrivals := slices.DeleteFunc(s.arrivals, isGone)
	if s.arrivals = nil; len(arrivals) == 0 {
		return
	}
	keys := make(map[*block]string, len(arrivals)+len(s.body))
	for _, b := range arrivals {
		keys[b] = b.entry.markdown()
	}
	slices.SortStableFunc(arrivals, func(a, b *block) int { return strings.Compare(keys[a], keys[b]) })
	entries, gap := p.listOf(s)
	if len(entries) == 0 {
		p.layOut(arrivals, p.marker, gap)
		arrivals[0].Gap = p.eol
		s.body = append(s.body, arrivals...)
		return
	}
	// slots[i] go before entries[i], right behind the entry before.
	slots := make([][]*block, len(entries)+1)
	for _, b := range arrivals {
		i := sort.Search(len(entries), func(i int) bool { return entries[i].entry.markdown() > keys[b] })
		slots[i] = append(slots[i], b)
	}
	body, passed := make([]*block, 0, len(s.body)+len(arrivals)), 0
	for _, b := range s.body {
		if b.entry == nil {
			body = append(body, b)
			continue
		}
		marker, _ := markerOf(b.Source)
		if passed == 0 && len(slots[0]) > 0 {
			p.layOut(slots[0], marker, gap)
			slots[0][0].Gap, b.Gap = b.Gap, gap
			body = append(body, slots[0]...)
		}
		passed++
		p.layOut(slots[passed], marker, gap)
		body = append(append(body, b), slots[passed]...)
	}
	s.body = body
}

// listOf returns a section's entries, and the blank lines that it has between them.
func (p *page) listOf(s *section) (entries []*block, gap string) {
	gap, known := p.listGap, false
	for i, b := range s.body {
		if b.entry != nil {
			entries = append(entries, b)
			if !known && i > 0 && s.body[i-1].entry != nil {
				gap, known = b.Gap, true
			}
		}
	}
	return entries, gap
}

func (p *page) layOut(blocks []*block, marker, gap string) {
	for _, b := range blocks {
		b.Gap, b.Source = gap, b.entry.source(marker, p.eol)
	}
}

// dropVacated removes the headings that the bot has emptied, from the bottom up so that parents follow.
func (p *page) dropVacated() {
	levelBelow, childWent := 0, false
	for _, s := range slices.Backward(p.sections) {
		vacated := s.vacated || childWent && (s.role == urgent || s.role == changes)
		empty := levelBelow <= s.Level && !slices.ContainsFunc(s.body, func(b *block) bool { return !b.gone })
		s.vacated, childWent = false, false
		if vacated && empty && s.head != nil {
			s.head.gone, childWent = true, s.Level > 2
			if p.homes[s.name] == s {
				delete(p.homes, s.name)
			}
		} else if s.head != nil && !s.head.gone {
			levelBelow = s.Level
		}
	}
}

// mendSeams drops what is gone, and keeps apart the blocks that have become neighbours.
func (p *page) mendSeams() {
	var previous, dropped *block
	afterFresh := false
	for _, s := range p.sections {
		var body []*block
		for _, b := range s.blocks() {
			if b.gone {
				if dropped == nil {
					dropped = b
				}
				continue
			}
			if previous == nil {
				b.Gap = ""
			} else if b.fresh || afterFresh || dropped != nil {
				p.mendSeam(previous, dropped, b)
			}
			if b != s.head {
				body = append(body, b)
			}
			previous, dropped, afterFresh, b.fresh = b, nil, b.fresh, false
		}
		s.body = body
		if s.head != nil && s.head.gone {
			s.head, s.role, s.place = nil, handMade, place{}
		}
	}
	p.sections = slices.DeleteFunc(p.sections, func(s *section) bool {
		return s.head == nil && len(s.body) == 0 && s.role != preface && p.homes[""] != s
	})
}

func (p *page) mendSeam(previous, dropped, b *block) {
	switch {
	case b.isItem() && previous.isItem():
	case b.isItem() && dropped != nil && dropped.isItem():
		b.Gap = dropped.Gap
	case b.Gap == "" && !b.fresh:
		b.Gap = p.eol
	}
	if previous.isItem() {
		if marker, _ := markerOf(previous.Source); indentOf(b.Source) >= len(marker) {
			b.Gap = p.lines("<!-- -->") + b.Gap // or it would become part of the item above
		}
	}
}

func isGone(b *block) bool { return b.gone }
