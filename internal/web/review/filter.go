package review

import (
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	// PageSize is the most entries on one page.
	PageSize = 500
	// NoKind as a filter's kind matches the entries that have none.
	NoKind = "-"
	// maxWords bounds the cost of a search.
	maxWords = 16
)

// State picks entries by how far their review is. The zero value picks all that will be published.
type State string

// The states.
const (
	Unreviewed State = "unreviewed"
	Reviewed   State = "reviewed"
	Hidden     State = "hidden"
)

// Filter says which entries to show. The zero value is the first page of the whole draft.
type Filter struct {
	// Search is words that must all occur in an entry's text, "#number" or "@author".
	Search, Kind, Group string
	State               State
	// Page counts from 0.
	Page int
}

// ParseFilter reads what Filter.Query wrote, or a person typed.
func ParseFilter(query url.Values) Filter {
	number, _ := strconv.Atoi(query.Get("page"))
	f := Filter{Search: strings.TrimSpace(query.Get("q")), Kind: query.Get("kind"), Group: query.Get("group"), Page: max(number, 1) - 1}
	if state := State(query.Get("state")); state == Unreviewed || state == Reviewed || state == Hidden {
		f.State = state
	}
	return f
}

// Query returns "" or a URL's query with its "?".
func (f Filter) Query() string {
	query := url.Values{}
	for name, value := range map[string]string{"q": f.Search, "kind": f.Kind, "group": f.Group, "state": string(f.State)} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if f.Page > 0 {
		query.Set("page", strconv.Itoa(f.Page+1))
	}
	return strings.TrimSuffix("?"+query.Encode(), "?")
}

// OnPage returns the same filter for another page.
func (f Filter) OnPage(page int) Filter {
	f.Page = page
	return f
}

// Narrows reports whether the filter leaves anything out.
func (f Filter) Narrows() bool { return f.OnPage(0) != Filter{} }

func (f Filter) matches(e *Entry, words []string) bool {
	switch {
	case e.Listed() == (f.State == Hidden),
		f.State == Reviewed && e.ReviewedBy == "",
		f.State == Unreviewed && e.ReviewedBy != "",
		f.Kind == NoKind && len(e.Record.Kinds) > 0,
		f.Kind != NoKind && f.Kind != "" && !slices.Contains(e.Record.Kinds, f.Kind),
		f.Group != "" && !slices.Contains(e.Record.SIGs, f.Group):
		return false
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(e.searchText, word) })
}

// matching returns the entries that pass a filter, on all pages.
func (s *Sheet) matching(f Filter) []*Entry {
	words := strings.Fields(strings.ToLower(f.Search))
	words = words[:min(len(words), maxWords)]
	var entries []*Entry
	for _, p := range s.parts {
		if p.entry != nil && f.matches(p.entry, words) {
			entries = append(entries, p.entry)
		}
	}
	return entries
}

// View is one page of a sheet.
type View struct {
	// Filter names a page that exists.
	Filter         Filter
	Matches, Pages int
	Blocks         []Block
}

// Block is a heading or other text, or else a run of entries.
type Block struct {
	HTML    template.HTML
	Entries []*Entry
}

// View returns a page. Entries stand under their headings; other text shows only where the filter leaves nothing out.
func (s *Sheet) View(f Filter) View {
	entries := s.matching(f)
	v := View{Matches: len(entries), Pages: max(1, (len(entries)+PageSize-1)/PageSize)}
	v.Filter = f.OnPage(min(f.Page, v.Pages-1))
	var above []part // headings that are not shown yet
	passed := 0
	for _, p := range s.parts {
		shown := min(passed/PageSize, v.Pages-1) == v.Filter.Page && (p.entry != nil || !f.Narrows())
		if p.entry != nil {
			if passed == len(entries) || p.entry != entries[passed] {
				continue
			}
			passed++
		}
		if p.level > 0 {
			above = slices.DeleteFunc(above, func(heading part) bool { return heading.level >= p.level })
		}
		switch {
		case shown && f.State == Hidden:
			v.add(p)
		case shown:
			v.add(append(above, p)...)
			above = nil
		case p.level > 0:
			above = append(above, p)
		}
	}
	return v
}

func (v *View) add(parts ...part) {
	for _, p := range parts {
		switch last := len(v.Blocks) - 1; {
		case p.entry == nil:
			v.Blocks = append(v.Blocks, Block{HTML: p.html()})
		case last >= 0 && v.Blocks[last].Entries != nil:
			v.Blocks[last].Entries = append(v.Blocks[last].Entries, p.entry)
		default:
			v.Blocks = append(v.Blocks, Block{Entries: []*Entry{p.entry}})
		}
	}
}

// Place returns where a reviewer goes on after changing an entry: at that entry, or at its former
// neighbour if it has moved or no longer passes the filter. The number is 0 if neither is shown.
func Place(before, after *Sheet, f Filter, changed int) (page Filter, number int) {
	indexIn := func(entries []*Entry, number int) int {
		return slices.IndexFunc(entries, func(e *Entry) bool { return e.Number() == number && !e.Copy })
	}
	was, now := before.matching(f), after.matching(f)
	candidates := []int{changed}
	if from, to := indexIn(was, changed), indexIn(now, changed); from >= 0 && (to < 0 || was[from].Heading != now[to].Heading) {
		candidates = []int{was[min(from+1, len(was)-1)].Number(), was[max(from-1, 0)].Number()}
	}
	for _, number := range candidates {
		if at := indexIn(now, number); at >= 0 {
			return f.OnPage(at / PageSize), number
		}
	}
	return f, 0
}
