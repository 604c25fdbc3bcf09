package review_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/draft"
	"relnote/internal/web/review"
	"relnote/notes"
)

func open(t *testing.T, files draft.Files) *draft.Draft {
	d, err := draft.Open(files, draft.Project{URL: "https://github.com/example/widget", Rules: notes.DefaultRules()})
	require.NoError(t, err)
	return d
}

// bugs returns a draft whose entries stand in the order of their numbers.
func bugs(t *testing.T, count int) *draft.Draft {
	d := open(t, draft.Files{})
	d.SetTitle("v1.0.0", "")
	for n := 1; n <= count; n++ {
		d.Put(draft.Note{Record: notes.Record{
			PRNumber: n, PRURL: fmt.Sprint("https://github.com/example/widget/pull/", n), Kinds: []string{"bug"},
			Text: fmt.Sprintf("Fixed case %04d.", n), Author: "contributor", AuthorURL: "https://github.com/contributor",
		}})
	}
	return d
}

func edited(t *testing.T, d *draft.Draft, edit func(string) string) *draft.Draft {
	files := d.Files()
	files.Markdown = []byte(edit(string(files.Markdown)))
	return open(t, files)
}

func sheet(d *draft.Draft) *review.Sheet { return review.NewSheet(d, config.Default()) }

// outline shows a run of entries as its first and last number.
func outline(v review.View) string {
	var out strings.Builder
	for _, b := range v.Blocks {
		out.WriteString(strings.TrimSpace(string(b.HTML)))
		if n := len(b.Entries); n > 0 {
			fmt.Fprintf(&out, "[%d-%d]", b.Entries[0].Number(), b.Entries[n-1].Number())
		}
	}
	return out.String()
}

func TestEachPageRepeatsItsHeadingsAndNoText(t *testing.T) {
	s := sheet(edited(t, bugs(t, 2*review.PageSize), func(text string) string {
		return strings.Replace(text, "## Changes", "First.\n\n## Changes", 1) + "\nLast.\n"
	}))
	const title, headings = "<h2>v1.0.0</h2>", "<h3>Changes by Kind</h3><h4>Bug or Regression</h4>"
	assert.Equal(t, title+"<p>First.</p>"+headings+"[1-500]", outline(s.View(review.Filter{})))
	assert.Equal(t, title+headings+"[501-1000]<p>Last.</p>", outline(s.View(review.Filter{Page: 7})))
	assert.Equal(t, title+headings+"[777-777]", outline(s.View(review.Filter{Search: "CASE 0777"})))
	assert.Empty(t, outline(s.View(review.Filter{Search: "absent"})))
}

func TestACopyShowsItsOwnWordsAndCountsOnce(t *testing.T) {
	d := bugs(t, 1)
	copied := strings.Replace(d.Entries()[0].Record.Markdown, "Fixed case", "Our best fix", 1)
	s := sheet(edited(t, d, func(text string) string {
		return strings.Replace(text, "## Changes", "## Highlights\n\n- "+copied+"\n\n## Changes", 1)
	}))
	blocks := s.View(review.Filter{}).Blocks
	assert.True(t, blocks[2].Entries[0].Copy)
	assert.Contains(t, blocks[2].Entries[0].HTML(), "Our best fix")
	assert.Same(t, s.Entry(1), blocks[len(blocks)-1].Entries[0])
	assert.Equal(t, 1, s.Remaining())
}

func TestPlace(t *testing.T) {
	const last = review.PageSize + 1
	for name, c := range map[string]struct {
		filter       review.Filter
		change       review.Change
		page, number int
	}{
		"it stays":           {review.Filter{Page: 1}, review.Change{Action: review.Review, Number: last}, 1, last},
		"its page goes":      {review.Filter{Page: 1, State: review.Unreviewed}, review.Change{Action: review.Review, Number: last}, 0, last - 1},
		"it moves elsewhere": {review.Filter{}, review.Change{Action: review.Save, Number: 5, Text: "New.", Kind: "feature"}, 0, 6},
		"nothing is left":    {review.Filter{Search: "0005"}, review.Change{Action: review.Hide, Number: 5}, 0, 0},
	} {
		d := bugs(t, last)
		before := sheet(d)
		c.change.Login, c.change.Version = "maintainer", before.Entry(c.change.Number).Version
		require.NoError(t, c.change.Apply(d), name)
		filter, number := review.Place(before, sheet(d), c.filter, c.change.Number)
		assert.Equal(t, c.filter.OnPage(c.page), filter, name)
		assert.Equal(t, c.number, number, name)
	}
}

func TestAFilterSurvivesItsQuery(t *testing.T) {
	want := review.Filter{Search: "a&b #1?", Kind: "bug", Group: "api-machinery", State: review.Hidden, Page: 2}
	address, err := url.Parse(want.Query())
	require.NoError(t, err)
	assert.Equal(t, want, review.ParseFilter(address.Query()))
	assert.Empty(t, review.ParseFilter(url.Values{"page": {"-3"}, "state": {"odd"}}).Query())
}

func TestACapitalAloneIsNoSuggestion(t *testing.T) {
	assert.Empty(t, review.Preview(notes.Record{Text: "fixed a crash on start."}, config.Default()).Advice().Findings)
	assert.Equal(t, "Fixed a crash on start.", review.Preview(notes.Record{Text: "fixed a crash on start"}, config.Default()).Advice().Improved)
}
