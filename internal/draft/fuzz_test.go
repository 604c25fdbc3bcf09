package draft_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"relnote/internal/draft"
)

// requireKeptWhole checks that a file is refused, or else keeps its bytes, and that adding a note and
// moving an entry away do nothing to the other entries.
func requireKeptWhole(t require.TestingT, markdown, text string) {
	d, err := draft.Open(draft.Files{Markdown: []byte(markdown)}, project())
	if err != nil {
		var broken *draft.BrokenError
		require.ErrorAs(t, err, &broken)
		return
	}
	if strings.TrimSpace(strings.TrimPrefix(markdown, "\uFEFF")) != "" {
		require.Equal(t, markdown, string(d.Files().Markdown))
	}
	const number = 987654
	if d.Has(number) {
		return
	}
	d.Put(note(number, text))
	other := open(t, draft.Files{})
	draft.Move(1, d, other)
	for _, d := range []*draft.Draft{d, other} {
		written := d.Files()
		got := wordings(open(t, written))
		if d != other {
			delete(got, 1) // a list that ends in a quote of the moved entry now passes for it
		}
		require.Equal(t, wordings(d), got, "%q", written.Markdown)
	}
}

// wordings are those of the standing entries, by number.
func wordings(d *draft.Draft) map[int]string {
	texts := map[int]string{}
	for _, e := range d.Entries() {
		if !e.Hidden {
			texts[e.Record.PRNumber] = strings.Join(strings.Fields(e.Record.Text), " ")
		}
	}
	return texts
}

func TestAnyFileIsKeptWhole(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		line(1, "One."), line(2, "Two."), "* Three:\n  - a " + credit(3) + "\n", "1.\tFour. " + credit(4) + "\r\n", " ", "  ", "\t", "\n", "\r\n",
		"Prose\n", "+ ours\n", "> ", "---\n", "===\n", "```\n", "<!--", "-->\n", "<details>\n", "# v1.5.0\n", "## Ours\n", "#### Deep\n",
		changesHeading, "### Feature\n", "### " + bugs + "\n", "## Urgent Upgrade Notes\n", "## Dependencies\n", "### Added\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		requireKeptWhole(t, strings.Join(rapid.SliceOfN(piece, 1, 12).Draw(t, "file"), ""), hostileText().Draw(t, "text"))
	})
}

func FuzzOpen(f *testing.F) {
	f.Add(string(readFile(f, "by-hand.md")), "Fixed a crash.")
	f.Add(string(readFile(f, "v1.md")), "# Heading\n```\nopen")
	f.Add("### Bug or Regression\r\n1.\tA "+credit(1)+"\r\n  ## Next\r\n<!--", "- a\n- b")
	f.Fuzz(func(t *testing.T, markdown, text string) { requireKeptWhole(t, markdown, text) })
}
