package notes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"relnote/notes/markup"
)

// The headings of a draft that do not depend on the Rules.
const (
	UrgentHeading        = "Urgent Upgrade Notes"
	UrgentSubheading     = "(No, really, you MUST read this before you upgrade)"
	ChangesHeading       = "Changes by Kind"
	UncategorizedHeading = "Uncategorized"
	DependenciesHeading  = "Dependencies"
	ExternalHeading      = "External Dependencies"
	ContributorsHeading  = "Contributors"
	SinceHeading         = "Changelog since"
)

// deletedAuthor is GitHub's name for an account that is gone.
const deletedAuthor = "ghost"

// Entry returns a record's list item, with its "- " and without a final newline.
// Whatever the text holds, it stays inside the item.
func (r Rules) Entry(rec Record) string { return EntryStart(rec.Text) + r.Credit(rec) }

// EntryStart returns what stands before the credit in the entry for a note.
func EntryStart(text string) string {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "* ") {
		text = strings.TrimSpace(text[2:])
	}
	return markup.Item(withCapital(text))
}

// Credit returns the end of an entry: the links to the pull request and its author, then the groups.
func (r Rules) Credit(rec Record) string {
	credit := "(" + markup.Link("#"+strconv.Itoa(rec.PRNumber), rec.PRURL) + ", " + authorLink(rec) + ")"
	if len(rec.SIGs) == 0 {
		return credit
	}
	names := sortedNames(rec.SIGs)
	for i, name := range names {
		names[i] = groupDisplayName(name)
	}
	list := names[len(names)-1]
	if len(names) > 1 {
		list = strings.Join(names[:len(names)-1], ", ") + " and " + list
	}
	return credit + " [" + markup.Escape(r.GroupTitle+" "+list) + "]"
}

// Heading returns the title under which a record's entry belongs.
func (r Rules) Heading(rec Record) string {
	if rec.ActionRequired {
		return UrgentHeading
	}
	for _, section := range r.Sections {
		for _, kind := range rec.Kinds {
			if slices.ContainsFunc(section.Kinds, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(kind)) }) {
				return section.Title
			}
		}
	}
	return UncategorizedHeading
}

// KindHeadings returns the titles that may stand under ChangesHeading, in order.
func (r Rules) KindHeadings() []string {
	var titles []string
	for _, section := range append(slices.Clip(r.Sections), Section{Title: UncategorizedHeading}) {
		if section.Title != UrgentHeading && !slices.Contains(titles, section.Title) {
			titles = append(titles, section.Title)
		}
	}
	return titles
}

// HeadingLine returns a heading in Markdown, without a final newline.
func HeadingLine(level int, title string) string {
	return strings.Repeat("#", level) + " " + markup.Literal(title)
}

// Defuse makes Markdown safe for a comment, a check or a pull request's body: no mention notifies,
// and no line is any bot's slash command, not even in a code block. Credits stay links.
func Defuse(markdown string) string { return markup.Defuse(markdown) }

// Escape returns any text as one line of Markdown that shows it literally and mentions nobody.
func Escape(text string) string { return markup.Escape(text) }

func authorLink(rec Record) string {
	return markup.Link("@"+markup.Literal(cmp.Or(rec.Author, deletedAuthor)), rec.AuthorURL)
}

func groupDisplayName(label string) string {
	words := strings.Split(label, "-")
	for i, word := range words {
		words[i] = withCapital(word)
		for _, spelling := range [...]string{"API", "AWS", "CLI", "GCP", "OpenStack", "VMWare", "vSphere"} {
			if strings.EqualFold(word, spelling) {
				words[i] = spelling
			}
		}
	}
	return strings.Join(words, " ")
}

func withCapital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(first) {
		return s
	}
	return string(unicode.ToTitle(first)) + s[size:]
}
