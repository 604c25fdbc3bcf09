package draft_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/draft"
	"relnote/notes"
)

func readFile(t require.TestingT, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return data
}

func TestAnExistingFileGainsAnEntryAndKeepsEveryOtherByte(t *testing.T) {
	asSaved := map[string]func(string) string{
		"LF":           func(s string) string { return s },
		"CRLF and BOM": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
	}
	for name, save := range asSaved {
		t.Run(name, func(t *testing.T) {
			before := string(readFile(t, "by-hand.md"))
			d := open(t, draft.Files{Markdown: []byte(save(before))})
			d.SetTitle("v1.5.0", "v1.4.0")
			d.SetDependencies(netUpgrade("v0.31.0"))
			d.Put(note(20, "Fixed a crash.\nIt was rare."))
			d.Put(note(21, "Added a flag.", "feature"))
			d.Put(note(6, "Said otherwise in the body."))

			want := strings.NewReplacer(
				"* Zeroed", "* Fixed a crash.\n  It was rare. "+credit(20)+"\n\n* Zeroed",
				"### Bug or", "### Feature\n\n"+line(21, "Added a flag.")+"\n### Bug or",
			).Replace(before)
			assert.Equal(t, save(want), string(d.Files().Markdown))
			assert.Len(t, d.Entries(), 6)
		})
	}
}

func TestFormattingIsNoRewording(t *testing.T) {
	text := "Fixed *one* <thing> in snake_case, see https://example.com/a for @maintainer:\n* first\n* second"
	f := put(t, draft.Files{}, note(1, text, "bug", "sig/api-machinery"))
	formatted := "*   Fixed _one_ &lt;thing> in\n    snake\\_case, see <https://example.com/a> for @\u200bmaintainer:\n\n    - first\n    - second\n" +
		"      ([\\#1](" + repoURL + "/pull/1),\n      [@contributor](https://github.com/contributor)) \\[SIG API\n      Machinery]\n"
	f.Markdown = []byte("v1.5.0\n======\n\n## Changelog since v1.4.0\n\n## Changes by Kind\n\n### Bug or Regression\n\n" + formatted)

	d := open(t, f)
	d.Put(note(1, text, "bug", "sig/api-machinery"))
	assert.False(t, d.Changed())
	assert.False(t, d.Entries()[0].Edited)

	d.SetTitle("v1.4.1", "v1.4.0")
	d.Put(note(1, "Fixed\ntwo.", "bug", "sig/node"))
	assert.Equal(t, "# v1.4.1\n\n## Changelog since v1.4.0\n\n## Changes by Kind\n\n### Bug or Regression\n\n*   Fixed\n    two. "+credit(1)+" [SIG Node]\n",
		string(d.Files().Markdown))
}

func TestAListIndentedWithTabsKeepsItsNesting(t *testing.T) {
	f := edit(t, twoBugs(t), "a crash.", "crashes:\n\t- on start\n\t\t- when empty")
	assert.Equal(t, "Fixed crashes:\n  - on start\n      - when empty", entry(t, f, 1).Record.Text)
}

func TestAnEntryQuotedInAPersonsListIsNoEntry(t *testing.T) {
	list := "- Worth a look:\n  " + line(1, "Fixed a crash.")
	for _, f := range []draft.Files{twoBugs(t), edit(t, twoBugs(t), line(1, "Fixed a crash."), "")} {
		f = put(t, highlight(t, f, list), withdrawn(note(1, "Fixed a crash.")))
		assert.Contains(t, string(f.Markdown), list)
		assert.Equal(t, 1, strings.Count(string(f.Markdown), "[#1]"))
	}
}

func TestWithoutTheJSONEntriesAreHandEditedUnlessTheyMatch(t *testing.T) {
	f := edit(t, twoBugs(t), "a crash", "a rare crash")
	f.JSON = nil
	f = put(t, f, note(1, "Fixed a crash."), note(2, "Fixed a leak."))
	assert.True(t, entry(t, f, 1).Adopted)
	assert.False(t, entry(t, f, 2).Adopted)

	f = put(t, f, note(1, "Added a guard."), note(2, "Added a seal.", "feature"))
	assert.Contains(t, string(f.Markdown), "### Feature\n\n"+line(2, "Added a seal."))
	assert.Contains(t, string(f.Markdown), line(1, "Fixed a rare crash."))
}

func TestKubernetesJSON(t *testing.T) {
	records := []notes.Record{note(1, "Fixed a crash.").Record, note(2, "Fixed a leak.").Record, note(3, "Left out.").Record}
	records[1].DoNotPublish = true
	f := draft.Files{Markdown: twoBugs(t).Markdown, JSON: notes.WriteRecords(records, project().Rules)}
	assert.Equal(t, string(f.Markdown), string(put(t, put(t, f), note(3, "Left out.")).Markdown), "the Markdown decides")

	f.Markdown = nil
	assert.Contains(t, string(put(t, f).Markdown), line(1, "Fixed a crash.")+line(3, "Left out."))
}

func TestBrokenFilesAreRefused(t *testing.T) {
	good := put(t, twoBugs(t), note(3, "Showed code:\n```\nx\n```"))
	first := line(1, "Fixed a crash.")
	for name, c := range map[string]struct {
		files  draft.Files
		file   string
		line   int
		reason string
	}{
		"no Markdown":              {draft.Files{JSON: good.JSON}, "Markdown", 1, "missing or empty"},
		"blank Markdown":           {draft.Files{Markdown: []byte("\uFEFF \n"), JSON: good.JSON}, "Markdown", 1, "missing or empty"},
		"Latin-1":                  {edit(t, good, "a leak", "a l\xe9ak"), "Markdown", 10, "UTF-8"},
		"bare CR":                  {draft.Files{Markdown: []byte(strings.ReplaceAll(string(good.Markdown), "\n", "\r")), JSON: good.JSON}, "Markdown", 1, "CR"},
		"conflict":                 {edit(t, good, first, "<<<<<<< HEAD\n"+first+"=======\n>>>>>>> other\n"), "Markdown", 9, "conflict"},
		"open fence":               {edit(t, good, first, "~~~\n"+first), "Markdown", 9, "swallows the entry of #1"},
		"fence that a note closes": {edit(t, good, first, "```\n"+first), "Markdown", 9, "swallows the entry of #1"},
		"fence in an entry":        {edit(t, good, "a leak.", "a leak.\n  ```\n  x"), "Markdown", 10, "swallows the entry of #2"},
		"open comment":             {edit(t, good, changesHeading, "<!-- to do\n"+changesHeading), "Markdown", 5, "not closed"},
		"JSON syntax":              {editJSON(t, good, `"text":`, `text:`), "JSON", 4, "not valid JSON"},
		"JSON emptied":             {draft.Files{Markdown: good.Markdown, JSON: []byte{}}, "JSON", 1, "not valid JSON"},
		"JSON conflict":            {editJSON(t, good, `    "text":`, "<<<<<<< HEAD\n"+`"text":`), "JSON", 4, "conflict"},
		"JSON type":                {editJSON(t, good, `"pr_number": 1`, `"pr_number": "1"`), "JSON", 2, "pr_number"},
		"newer format":             {editJSON(t, good, `"v": 1`, `"v": 2`), "JSON", 2, "upgrade"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := draft.Open(c.files, project())
			var broken *draft.BrokenError
			require.ErrorAs(t, err, &broken)
			assert.Equal(t, c.file, broken.File)
			assert.Equal(t, c.line, broken.Line)
			assert.Contains(t, broken.Reason, c.reason)
		})
	}
}

func TestNothingIsAddedInsideAFenceLeftOpenAtTheEnd(t *testing.T) {
	f := put(t, draft.Files{Markdown: []byte("Intro.\n\n```\nopen\n")}, note(1, "Fixed a crash."))
	assert.Equal(t, "Intro.\n\n## Changes by Kind\n\n### Bug or Regression\n\n"+line(1, "Fixed a crash.")+"\n```\nopen\n", string(f.Markdown))
}

// The samples were written by format version 1. Later versions must still read them.
func TestStoredFormat(t *testing.T) {
	d := open(t, draft.Files{Markdown: readFile(t, "v1.md"), JSON: readFile(t, "v1.json")})
	d.SetTitle("v1.5.0", "v1.4.0")
	d.Put(note(1, "Fixed a crash."))
	d.Put(note(2, "Fixed a leak."))
	assert.False(t, d.Changed())

	d.SetDependencies(netUpgrade("v0.32.0"))
	d.Put(note(3, "Added a flag.", "feature"))
	got := string(d.Files().Markdown)
	assert.Contains(t, got, "## Highlights\n\n"+line(3, "Added a flag."))
	assert.Contains(t, got, line(1, "Fixed a rare crash.")+"\n"+netUpgrade("v0.32.0").Markdown())
}
