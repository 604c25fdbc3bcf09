package notes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Document is everything that a release's notes show.
type Document struct {
	// Release and Previous name this release and the one before. Either may be "".
	Release, Previous string
	Records           []Record
	Dependencies      Dependencies
	CVEs              []CVE
	// Contributors adds a list that thanks the entries' authors.
	Contributors bool
}

// Chapter is a heading with its records, sorted by their entries. Each record's Markdown is its
// entry without the bullet.
type Chapter struct {
	Title   string
	Records []Record
}

// Chapters sorts the published records under their headings: the urgent ones, and those by kind.
// Empty chapters are left out.
func (r Rules) Chapters(recs []Record) (urgent []Record, byKind []Chapter) {
	under := map[string][]Record{}
	for _, rec := range recs {
		if rec.Published() {
			rec.Markdown = strings.TrimPrefix(r.Entry(rec), "- ")
			heading := r.Heading(rec)
			under[heading] = append(under[heading], rec)
		}
	}
	for _, list := range under {
		slices.SortFunc(list, func(a, b Record) int { return strings.Compare(a.Markdown, b.Markdown) })
	}
	for _, title := range r.KindHeadings() {
		if len(under[title]) > 0 {
			byKind = append(byKind, Chapter{title, under[title]})
		}
	}
	return under[UrgentHeading], byKind
}

// Render returns a document in the format of Kubernetes' changelog.
func Render(d Document, r Rules) string {
	parts := []string{TitleMarkdown(d.Release), SinceMarkdown(d.Previous), securityMarkdown(d.CVEs)}
	urgent, byKind := r.Chapters(d.Records)
	if len(urgent) > 0 {
		parts = append(parts, HeadingLine(2, UrgentHeading), HeadingLine(3, UrgentSubheading), entryList(urgent))
	}
	if len(byKind) > 0 {
		parts = append(parts, HeadingLine(2, ChangesHeading))
	}
	for _, chapter := range byKind {
		parts = append(parts, HeadingLine(3, chapter.Title), entryList(chapter.Records))
	}
	parts = append(parts, d.Dependencies.Markdown(), d.Dependencies.ExternalMarkdown())
	if d.Contributors {
		parts = append(parts, ContributorsMarkdown(d.Records))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func entryList(recs []Record) string {
	lines := make([]string, len(recs))
	for i, rec := range recs {
		lines[i] = "- " + rec.Markdown
	}
	return strings.Join(lines, "\n")
}

// TitleMarkdown returns a document's first heading, or "" for no release.
func TitleMarkdown(release string) string {
	if release == "" {
		return ""
	}
	return HeadingLine(1, release)
}

// SinceMarkdown returns the heading that names the previous release, or "" for none.
func SinceMarkdown(previous string) string {
	if previous == "" {
		return ""
	}
	return HeadingLine(2, SinceHeading+" "+previous)
}

// ContributorsMarkdown returns the section that thanks the authors of the published records, bots
// and deleted accounts aside, or "" if that leaves nobody.
func ContributorsMarkdown(recs []Record) string {
	links := map[string]string{}
	for _, rec := range recs {
		login := strings.ToLower(cmp.Or(rec.Author, deletedAuthor))
		if rec.Published() && login != deletedAuthor && !strings.HasSuffix(login, "[bot]") {
			links[login] = max(links[login], authorLink(rec))
		}
	}
	if len(links) == 0 {
		return ""
	}
	lines := []string{HeadingLine(2, ContributorsHeading), "", "Thanks to everyone who contributed to this release:", ""}
	for _, login := range slices.Sorted(maps.Keys(links)) {
		lines = append(lines, "- "+links[login])
	}
	return strings.Join(lines, "\n")
}
