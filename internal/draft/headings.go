package draft

import (
	"cmp"
	"slices"
	"strings"

	"relnote/notes"
	"relnote/notes/markup"
)

// A role is what a section is for. The bot's own come in this order.
type role int

const (
	handMade role = iota
	preface       // text above the first heading
	title
	since
	urgent
	changes
	kind
	dependencies
	external
	contributors
	unclosed // an open fence or comment, after which nothing can stand
)

// A place is a heading. Parent is the title of the hand-made heading above it, if any.
type place struct {
	Title  string `json:"title,omitempty"`
	Level  int    `json:"level,omitempty"`
	Parent string `json:"parent,omitempty"`
}

func sameTitle(a, b string) bool { return strings.EqualFold(a, strings.Join(strings.Fields(b), " ")) }

// roleOf knows every role but kind, which depends on the other sections.
func roleOf(at place) role {
	switch {
	case sameTitle(at.Title, notes.UrgentHeading), sameTitle(at.Title, notes.UrgentSubheading):
		return urgent
	case at.Level > 2:
		return handMade
	case strings.HasPrefix(at.Title, notes.SinceHeading+" "):
		return since
	case sameTitle(at.Title, notes.ChangesHeading):
		return changes
	case sameTitle(at.Title, notes.DependenciesHeading):
		return dependencies
	case sameTitle(at.Title, notes.ExternalHeading):
		return external
	case sameTitle(at.Title, notes.ContributorsHeading):
		return contributors
	}
	return handMade
}

// nameSections finds the title and each kind's section, and gives every section its name.
func (p *page) nameSections() {
	p.homes = map[string]*section{}
	changesAt := p.indexOf(changes)
	if i := slices.IndexFunc(p.sections, func(s *section) bool { return s.Level == 1 }); i >= 0 && p.sections[i].role == handMade {
		p.sections[i].role = title
	}
	var parent *section
	for i, s := range p.sections {
		if s.Level <= 2 {
			parent = s
		} else if parent.role == handMade {
			s.Parent = parent.Title
		}
		rank := slices.IndexFunc(p.kinds, func(known string) bool { return sameTitle(s.Title, known) })
		switch {
		case s.role == preface || s.role == title || s.role == since:
			p.homes[""] = s
		case s.role == urgent:
			s.name = notes.UrgentHeading
			if home := p.homes[s.name]; home == nil || home == p.sections[i-1] && home.Level < s.Level {
				p.homes[s.name] = s
			}
		case s.role == handMade && rank >= 0 && p.homes[p.kinds[rank]] == nil && (i > changesAt || s.Parent == ""):
			s.role, s.name, s.Parent = kind, p.kinds[rank], ""
			p.homes[s.name] = s
		default:
			s.name = s.place.name()
		}
	}
}

// name keeps "Highlights / Feature" apart from the bot's own "Feature".
func (at place) name() string {
	if at.Parent == "" {
		return at.Title
	}
	return at.Parent + " / " + at.Title
}

// spot returns where to find the section on any page. The bot's own have no level.
func (s *section) spot() place {
	if s.role <= kind && s.role != handMade && s.role != changes {
		return place{Title: s.name}
	}
	return s.place
}

// sectionAt finds a section, or adds it.
func (p *page) sectionAt(at place) *section {
	if at.Level == 0 {
		return p.home(at.Title)
	}
	if i := slices.IndexFunc(p.sections, func(s *section) bool { return s.name == at.name() && s.Level > 0 }); i >= 0 {
		return p.sections[i]
	}
	s := p.newSection(at, handMade, at.name())
	switch {
	case at.Parent != "":
		p.insert(p.endOf(slices.Index(p.sections, p.sectionAt(place{Title: at.Parent, Level: 2}))), s)
	case at.Level > 2:
		p.insert(p.kindSlot(len(p.kinds)), s)
	default:
		p.insert(p.slotFor(since), s)
	}
	return s
}

// home finds one of the bot's sections by name, or adds it.
func (p *page) home(name string) *section {
	if s := p.homes[name]; s != nil {
		return s
	}
	var s *section
	if name == notes.UrgentHeading {
		s = p.newSection(place{Title: notes.UrgentSubheading, Level: 3}, urgent, name)
		p.insert(p.slotFor(urgent), p.newSection(place{Title: name, Level: 2}, urgent, name), s)
	} else {
		s = p.newSection(place{Title: name, Level: 3}, kind, name)
		p.insert(p.kindSlot(slices.Index(p.kinds, name)), s)
	}
	p.homes[name] = s
	return s
}

func (p *page) newSection(at place, r role, name string) *section {
	head := markup.Block{Kind: markup.Heading, Gap: p.eol, Source: p.lines(notes.HeadingLine(at.Level, at.Title))}
	return &section{place: at, role: r, name: name, head: &block{Block: head, fresh: true}}
}

func (p *page) insert(at int, sections ...*section) {
	p.sections, p.pending = slices.Insert(p.sections, at, sections...), true
}

func (p *page) indexOf(r role) int {
	return slices.IndexFunc(p.sections, func(s *section) bool { return s.role == r })
}

// slotFor returns the index before the first section that comes after a role.
func (p *page) slotFor(r role) int {
	i := slices.IndexFunc(p.sections, func(s *section) bool { return s.role > r })
	if i < 0 {
		return len(p.sections)
	}
	for j := i; j > 0 && p.sections[i].role == kind && p.sections[j].Level > 2; j-- {
		if above := p.sections[j-1]; above.Level == 2 && above.role == handMade {
			return j - 1 // "Changes by Kind" under another name
		}
	}
	return i
}

// kindSlot returns the index for the section of a kind, adding "Changes by Kind" for the first.
func (p *page) kindSlot(rank int) int {
	for _, earlier := range slices.Backward(p.kinds[:max(0, rank)]) {
		if s := p.homes[earlier]; s != nil {
			return p.endOf(slices.Index(p.sections, s))
		}
	}
	if i := p.indexOf(kind); i >= 0 {
		return i
	}
	i := p.indexOf(changes)
	if i < 0 {
		i = p.slotFor(changes)
		p.insert(i, p.newSection(place{Title: notes.ChangesHeading, Level: 2}, changes, notes.ChangesHeading))
	}
	return p.endOf(i)
}

// endOf returns the index after a section and its subsections.
func (p *page) endOf(i int) int {
	end := i + 1
	for end < len(p.sections) && p.sections[end].Level > cmp.Or(p.sections[i].Level, 2) && p.sections[end].role != kind {
		end++
	}
	return end
}

func (p *page) kindsDigest() string { return digest(strings.Join(p.kinds, "\n")) }

// sortKinds puts the kinds' sections, with their subsections, into the configured order.
// It reports whether any moved.
func (p *page) sortKinds() bool {
	var sorted [][]*section
	for _, name := range p.kinds {
		if i := slices.Index(p.sections, p.homes[name]); i >= 0 {
			sorted = append(sorted, p.sections[i:p.endOf(i)])
		}
	}
	var sections []*section
	gaps := map[*block]string{}
	for i := 0; i < len(p.sections); {
		if s := p.sections[i]; s.role == kind {
			gaps[sorted[0][0].head] = s.head.Gap
			sections, sorted, i = append(sections, sorted[0]...), sorted[1:], p.endOf(i)
		} else {
			sections, i = append(sections, s), i+1
		}
	}
	for head, gap := range gaps {
		head.Gap = gap
	}
	moved := !slices.Equal(sections, p.sections)
	p.sections = sections
	return moved
}
