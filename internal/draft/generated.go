package draft

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"relnote/notes"
	"relnote/notes/markup"
)

// theirs stands in for the digest of a part that was a person's from the start.
const theirs = "-"

// fileState holds a digest of each generated part as the bot last wrote it, or "" if it has not.
type fileState struct {
	Title        string `json:"title,omitempty"`
	Since        string `json:"since,omitempty"`
	Dependencies string `json:"dependencies,omitempty"`
	External     string `json:"external,omitempty"`
	Contributors string `json:"contributors,omitempty"`
	// Sections is a digest of the configured titles, in their order.
	Sections string `json:"sections,omitempty"`
	// Thanks is the last argument of SetContributors.
	Thanks bool `json:"thanks,omitempty"`
}

// digestOf returns nil if the role is not that of a generated part.
func (f *fileState) digestOf(r role) *string {
	return map[role]*string{
		title: &f.Title, since: &f.Since, dependencies: &f.Dependencies, external: &f.External, contributors: &f.Contributors,
	}[r]
}

// SetTitle keeps the two headings that name the releases, until a person edits them. "" leaves one out.
func (d *Draft) SetTitle(release, previous string) {
	d.generate(title, notes.TitleMarkdown(release))
	d.generate(since, notes.SinceMarkdown(previous))
}

// SetDependencies keeps the Dependencies and External Dependencies sections, each until a person edits it.
func (d *Draft) SetDependencies(deps notes.Dependencies) {
	d.generate(dependencies, deps.Markdown())
	d.generate(external, deps.ExternalMarkdown())
}

// SetContributors keeps a list that thanks the entries' authors, until a person edits it.
func (d *Draft) SetContributors(on bool) {
	if d.file.Thanks != on {
		d.file.Thanks, d.touched = on, true
	}
}

// refreshContributors waits for another change: a hand edit alone is no reason to write.
func (d *Draft) refreshContributors() {
	if !d.touched {
		return
	}
	var records []notes.Record
	for _, n := range d.notes {
		if d.file.Thanks && n.stands() {
			records = append(records, n.published())
		}
	}
	d.generate(contributors, notes.ContributorsMarkdown(records))
}

func partDigest(markdown string) string {
	if markdown == "" {
		return ""
	}
	return digest(markup.Canonical(markdown))
}

// generate writes a part, unless what stands in its place is not what the bot left there.
func (d *Draft) generate(r role, markdown string) {
	last, want := d.file.digestOf(r), partDigest(markdown)
	if *last == want {
		return
	}
	var s *section
	standing := ""
	if i := slices.IndexFunc(d.page.sections, func(s *section) bool { return s.role == r && !s.head.gone }); i >= 0 {
		s = d.page.sections[i]
		standing = partDigest(s.head.Source)
	}
	heading, _, _ := strings.Cut(markdown, "\n")
	invited := (*last == "" || *last == theirs) && want != "" && standing == partDigest(heading)
	switch {
	case standing == want && s != nil:
	case standing != *last && !invited:
		return
	case s == nil:
		d.page.addGenerated(r, markdown)
	case markdown == "":
		s.head.gone, d.page.pending = true, true
	default:
		s.head.Source = d.page.lines(markdown)
	}
	*last, d.touched = want, true
}

// wrote reports whether a section's heading is the bot's own.
func (d *Draft) wrote(s *section) bool {
	if last := d.file.digestOf(s.role); last != nil {
		return *last == partDigest(s.head.Source)
	}
	return s.role != handMade
}

func (p *page) addGenerated(r role, markdown string) {
	heading, _, _ := strings.Cut(markdown, "\n")
	marks, text, _ := strings.Cut(heading, " ")
	s := p.newSection(place{Title: text, Level: len(marks)}, r, text)
	s.head.Source = p.lines(markdown)
	if r > since {
		p.insert(p.slotFor(r), s)
		return
	}
	s.name = ""
	if r == title {
		p.insert(0, s)
	} else {
		p.insert(max(p.indexOf(title), p.indexOf(preface))+1, s)
	}
	if home := p.homes[""]; slices.Index(p.sections, home) < slices.Index(p.sections, s) {
		p.homes[""] = s
	}
}

var plainTitlePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + notes.SinceHeading + ` )?(?:unreleased|\S*\d+\.\d+\S*)$`)
})

// adoptFile decides whose the generated parts are in a file of which the bot has no memory.
// A heading that only names a release is the bot's to keep. A file that has entries gains no section.
func (d *Draft) adoptFile() {
	for _, r := range []role{title, since} {
		*d.file.digestOf(r) = theirs
		if i := d.page.indexOf(r); i >= 0 && plainTitlePattern().MatchString(d.page.sections[i].Title) {
			*d.file.digestOf(r) = partDigest(d.page.sections[i].head.Source)
		}
	}
	if len(d.notes) > 0 {
		d.file.Dependencies = theirs
	}
}

// foldGenerated moves all that the bot would have written in a generated section into its head.
func (p *page) foldGenerated() {
	var folded []*section
	for i := 0; i < len(p.sections); i++ {
		s := p.sections[i]
		folded = append(folded, s)
		if s.role < dependencies || s.role > contributors {
			continue
		}
		own := []*block{s.head}
		for s.role == dependencies && i+1 < len(p.sections) && !slices.ContainsFunc(s.body, isEntry) &&
			p.sections[i+1].Level == 3 && slices.Contains(notes.DependencySubheadings(), p.sections[i+1].Title) {
			i++
			own, s.body = append(append(own, s.body...), p.sections[i].head), p.sections[i].body
		}
		n := generatedLength(s)
		own, s.body = append(own, s.body[:n]...), s.body[n:]
		gap := s.head.Gap
		s.head.Source, s.head.Gap = string(frame{}.join(own)[len(gap):]), gap
		for _, b := range s.body {
			b.in = s
		}
	}
	p.sections = folded
}

// generatedLength counts the leading blocks that have the bot's shape: a sentence or one list, or for
// the contributors both. What follows was added below the section, and is no edit of it.
func generatedLength(s *section) int {
	n := 0
	if len(s.body) > 0 && s.body[0].Kind == markup.Prose {
		if n = 1; s.role != contributors {
			return n
		}
	}
	for first := n; n < len(s.body) && s.body[n].isItem() && !isEntry(s.body[n]) && s.body[n].Source[0] == s.body[first].Source[0]; {
		n++
	}
	return n
}

func isEntry(b *block) bool { return b.entry != nil }
