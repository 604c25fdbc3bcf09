package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"relnote/internal/web/markdown"
	"relnote/internal/web/review"
)

var funcs = template.FuncMap{
	"count":    count,
	"join":     func(list []string) string { return strings.Join(list, ", ") },
	"markdown": markdown.HTML,
	"sentence": sentence,
	"span":     span,
	"inForm":   func(links entryLinks, e *review.Entry) entryRow { return entryRow{links, e} },
}

// count returns "1 note" or "2 notes".
func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// sentence gives an error's text a capital and a period.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimRight(text[size:], ". \n") + "."
}

// span is the time between now and t, in its largest unit.
func span(t time.Time) string {
	switch d := time.Since(t).Abs(); {
	case d < time.Minute:
		return count(int(d.Seconds()), "second")
	case d < time.Hour:
		return count(int(d.Minutes()), "minute")
	case d < 48*time.Hour:
		return count(int(d.Hours()), "hour")
	default:
		return count(int(d.Hours()/24), "day")
	}
}

// pager links the neighbours of a page. Number counts from 1.
type pager struct {
	Number, Count  int
	Previous, Next string
}

func newPager(path string, f review.Filter, pages int) pager {
	p := pager{Number: f.Page + 1, Count: pages}
	if p.Number > 1 {
		p.Previous = path + f.OnPage(f.Page-1).Query()
	}
	if p.Number < pages {
		p.Next = path + f.OnPage(f.Page+1).Query()
	}
	return p
}
