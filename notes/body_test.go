package notes_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/command"
	"relnote/notes"
)

// ticks lets a test write backticks as '.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func inBlock(text string) string { return "```release-note\n" + text + "\n```\n" }

func judged(body string, labels ...string) notes.Result {
	parsed, rules := notes.Parse(body), notes.DefaultRules()
	return notes.Judge(notes.PullRequest{Body: parsed, Labels: command.WithBody(labels, nil, parsed, rules)}, rules)
}

// outcomeOf is the notes, or else the verdict, and then the kinds.
func outcomeOf(r notes.Result) string {
	outcome := string(r.Verdict)
	if len(r.Notes) > 0 {
		outcome = strings.Join(r.Notes, "|")
	}
	if len(r.Kinds) > 0 {
		outcome += " +" + strings.Join(r.Kinds, ",")
	}
	return outcome
}

var bodyCases = map[string]struct{ body, want string }{
	"plain":                       {"Why.\n\n'''release-note\nA.\n'''", "A."},
	"tildes":                      {"~~~~ ReleaseNote\nA.\n~~~~~\n", "A."},
	"a longer info string":        {"'''release-note-draft\nA.\n'''", "missing"},
	"in an ordered list":          {"1. Note:\n\n   '''release-note\n   A.\n\n\n     B.\n   '''", "A.\n\n\n  B."},
	"on a list marker's line":     {"- '''release-note\n  A.\n  '''", "A."},
	"in a list, with tabs":        {"- Note:\n\t'''release-note\n\tA.\n\t'''", "A."},
	"in details without blanks":   {"<details><summary>Note</summary>\n'''release-note\nA.\n'''\n</details>", "A."},
	"in pre":                      {"<pre>\n\n'''release-note\nA.\n'''\n/kind bug\n</pre>\n/kind flake", "missing +flake"},
	"in a quote in a list":        {"- > '''release-note\n  > A.\n  > '''", "missing"},
	"right below a quote":         {"> Pick:\n/kind bug\n> Then:\n'''release-note\nA.\n'''", "A. +bug"},
	"in another fence":            {"~~~\n'''release-note\nA.\n'''\n~~~", "missing"},
	"in an unclosed comment":      {"<!-- hint\n\n'''release-note\nA.\n'''", "missing"},
	"in a second comment":         {"<!-- a --> <!-- b\n\n'''release-note\nA.\n'''\n-->", "missing"},
	"in a mid-line comment":       {"Note <!-- like:\n'''release-note\nA.\n'''\n/kind bug\n-->\n/kind flake", "missing +flake"},
	"in a heading's comment":      {"## Kind <!--\n/kind bug\n-->\n/kind flake", "missing +flake"},
	"in a comment leaving a list": {"- a\n  <!--\n'''release-note\nA.\n'''\n-->", "missing"},
	"after an opener in prose":    {"Parses <!-- now.\n\n'''release-note\nA --> B.\n'''\n<!-- c -->", "A --> B."},
	"after an opener in code":     {"'<!--' and\n\n'''\n<!--\n'''\n'''release-note\nA.\n'''\n-->", "A."},
	"after an empty comment":      {"<!-->\n'''release-note\nA.\n'''", "A."},

	"bare, below the heading":   {"**Release note**: <!-- a -->\n\n<!--\nb\n-->\n'''\nA.\n'''\n'''\nB.\n'''", "A."},
	"bare, after other text":    {"**Release note**:\nSee:\n'''\nA.\n'''", "missing"},
	"bare, heading is quoted":   {"> **Release note**:\n'''\nA.\n'''", "missing"},
	"yaml, below the heading":   {"**Release note**:\n'''yaml\na: b\n'''\n'''\nA.\n'''", "missing"},
	"one line":                  {"'''release-note Added 'x''''\n/kind bug", "Added 'x' +bug"},
	"one line, typed":           {"'''release-note:bug A.'''", "A. +bug"},
	"one line, by the heading":  {"**Release note**: '''NONE'''", "none"},
	"one line, in a sentence":   {"Write '''release-note NONE''' here.", "missing"},
	"one line, after text":      {"Note: '''release-note:bug A.''' <!-- c -->\n/kind flake", "A. +bug,flake"},
	"glued to a comment":        {"<!-- a --> <!-- b\n\n-->'''release-note\nA.\n\nB.\n'''\n/kind bug", "A.\n\nB. +bug"},
	"a command in code tags":    {"<code>\n/kind bug\n</code>\n<code>\n/kind flake\n\n<code>a</code>", "missing +flake"},
	"to do, as a sentence":      {"'''release-note\nTo do: run the migration.\n'''", "To do: run the migration."},
	"to do, alone":              {"'''release-note\nTo do\n'''", "invalid"},
	"like the sample":           {"'''release-note\nReplace this line with care.\n'''", "Replace this line with care."},
	"text after the opening":    {"'''release-note Added 'x'\nand y.\n'''", "Added 'x'\nand y."},
	"text after a colon":        {"'''release-note: Added x.\n'''", "Added x."},
	"glued, then more":          {"'''release-note\nA.'''\n/kind bug\n'''release-note\nB.'''\n\n'''\n/kind flake\n'''", "A.|B. +bug"},
	"a fence that is only text": {"'''release-note\nFences start with '''\nas before.\n'''", "Fences start with '''\nas before."},
	"a span of three":           {"'''release-note\nAdded '''x'''\n'''", "Added '''x'''"},
	"runs into a fence":         {"'''release-note\nA.\n\n'''docs\n'''", "invalid"},
	"unclosed beside a note":    {"'''release-note\nA.\n'''\n'''release-note\n", "invalid"},
	"closed by the other fence": {"'''release-note\nA.\n~~~", "invalid"},

	"typed in any case":      {"'''Release-Note:Enhancement\nA.\n'''", "A. +feature"},
	"typed with a space":     {"'''release-note: bug\nA.\n'''", "A. +bug"},
	"typed, empty":           {"'''release-note:bug\n'''", "missing"},
	"typed, unknown":         {"'''release-note:misc\nA.\n'''", "A."},
	"typed none with text":   {"'''release-note:none\nOnly tests.\n'''", "none"},
	"typed NONE is ignored":  {"'''release-note:bug\nNONE\n'''\n'''release-note\nA.\n'''", "A."},
	"Gardener":               {"**Release note**:\n'''bugfix operator\nA.\n'''\n'''doc user\nB.\n'''\n'''other developer\nC.\n'''", "A.|B.|C. +bug,documentation"},
	"Gardener, no heading":   {"'''bugfix operator\nA.\n'''", "missing"},
	"repeated":               {"'''release-note\nA.\n'''\n'''release-note\n- A.\n'''", "A."},
	"zero-width space":       {"'''release-note\n\u200b\u3000\n'''\u200b", "missing"},
	"comments in the text":   {"'''release-note\nA<!-- x\n\ny -->. '<!-- z -->' <!-- open\n'''", "A. '<!-- z -->' <!-- open"},
	"a comment in a sample":  {"''''release-note\nA:\n'''html\n<!-- x -->\n'''\n''''", "A:\n'''html\n<!-- x -->\n'''"},
	"a lone item":            {"'''release-note\n* A\n  b:\n  - c\n'''", "A\nb:\n- c"},
	"a lone numbered item":   {"'''release-note\n1. A\n   b\n'''", "A\nb"},
	"an indented list":       {"'''release-note\n  - A\n  - B\n'''", "- A\n- B"},
	"an item and a sentence": {"'''release-note\n- A\n\nB.\n'''", "- A\n\nB."},
	"an empty item":          {"'''release-note\n- \n'''", "missing"},

	"commands in any case":      {"  /KIND Bug, kind/flake mystery <!-- pick -->", "missing +bug,flake"},
	"commands in order":         {"/kind enhancement bug\n/remove-kind feature", "missing +bug"},
	"a command as a list item":  {"- /kind bug\n# /kind flake\n/kinds design", "missing"},
	"a command in a long span":  {"Run 'a\n/kind bug\nb' first.", "missing"},
	"a command in indented one": {"Run:\n\n    /kind bug", "missing"},
	"none refused":              {"/kind deprecation\n/release-note-none", "missing +deprecation"},
	"none with more words":      {"/release-note-none maybe?", "missing"},
}

func TestBodiesHoweverTheyAreSaved(t *testing.T) {
	for name, c := range bodyCases {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			for _, mark := range []string{"", "\uFEFF"} {
				body := mark + strings.ReplaceAll(ticks(c.body), "\n", lineEnd)
				assert.Equal(t, ticks(c.want), outcomeOf(judged(body)), "%s: %q", name, body)
			}
		}
	}
}

func TestABotsDetailsAreIgnored(t *testing.T) {
	quoted := "<details>\n<details open>\n\n</details>\n\n/kind bug\nReverts #1\n" + inBlock("Theirs.") + "</DETAILS>\n\n"
	assert.Equal(t, notes.Body{Blocks: []notes.Block{{Text: "Ours."}}}, notes.AsBot.Parse(quoted+inBlock("Ours.")))
	assert.Len(t, notes.Parse(quoted+inBlock("Ours.")).Blocks, 2)
}

func TestParents(t *testing.T) {
	const url = "https://github.com/Example/Widget/pull/"
	for body, want := range map[string][]int{
		"Cherry pick of #1 #2 on release-1.2.\n\n#3: title":             {1, 2},
		"This is an automated cherry-pick of #1\n\n/assign someone":     {1},
		"Backport of #1, #2, and example/widget#3 (fixes #4)":           {1, 2, 3},
		"BACKPORT of PR " + url + "1/files and <" + url + "2>":          {1, 2},
		"Cherry-picked from [#1](" + url + "1)":                         {1},
		"Backport of:\n\n- #1 a title\n- " + url + "2\n\nFixes #3":      {1, 2},
		"Backport of #1\n- #2 is related\nBackport of #1 and #3":        {1, 3},
		"Backport of #1; #2/#3\u00a0#4 and\n#5 (a crash), and #6\n#7":   {1, 2, 3, 4, 5, 6},
		"Cherry pick of #1 #2 on release-1.2.\n#1: a #8\n#2: b (#9)":    {1, 2},
		"No backport (too risky) #1":                                    {},
		"Backport of other/widget#1 https://github.com/other/x/pull/2":  {},
		"`Backport of #1` <!-- Backport of #2 -->\n> Backport of #3":    {},
		"Backport of #0 #99999999999999999999\nNeeds a backport.\n\n#4": {},
	} {
		assert.ElementsMatch(t, want, notes.Local(notes.Parse(body).Parents, "example/widget"), body)
	}
}

func TestReverts(t *testing.T) {
	for body, want := range map[string][]int{
		"Reverts example/widget#12\r\n\r\nIt broke.":  {12},
		"Reverts Example/Widget#12 because it broke.": {12},
		"Reverts other/widget#12":                     {},
		"Reverts example/widget#12 in part":           {},
		"> Reverts example/widget#12":                 {},
		"Nobody reverts example/widget#12":            {},
	} {
		assert.ElementsMatch(t, want, notes.Local(notes.Parse(body).Reverts, "example/widget"), body)
	}
}

func TestDocs(t *testing.T) {
	body := "```docs\n- [KEP]: https://kep.k8s.io/1\n<!-- https://example.com/hint -->\n- [Usage](https://example.com/use)\n- [Other]: <link>\n```"
	assert.Equal(t, []notes.Doc{
		{Description: "[KEP]", URL: "https://kep.k8s.io/1", Type: "KEP"},
		{Description: "[Usage]", URL: "https://example.com/use", Type: "external"},
	}, notes.Parse(body).Docs)
}

func TestEditCommandTakesTheBlocksBelowIt(t *testing.T) {
	commands := notes.Parse(inBlock("Old.") + "/release-note-edit\n" + inBlock("New.")).Commands
	assert.Equal(t, []notes.Command{{Name: notes.CommandEdit, Block: []notes.Block{{Text: "New."}}}}, commands)
}

func TestReplaceNote(t *testing.T) {
	const note = "'''release-note\nNew.\n'''"
	for body, want := range map[string]string{
		"":                                 note + "\n",
		"Why.":                             "Why.\n\n" + note + "\n",
		"a\r\n~~~releasenote\r\n~~~\r\nb":  "a\r\n'''release-note\r\nNew.\r\n'''\r\nb",
		"- '''release-note A'''\n- b":      "- '''release-note\n  New.\n  '''\n- b",
		"'''release-note\nA\n\nFixes #1\n": note + "\n\nFixes #1\n",
		"Why.\n<!-- open":                  note + "\n\nWhy.\n<!-- open",
		"'''release-note A'''\nb\n'''release-note C'''\nd": note + "\nb\n\nd",
	} {
		assert.Equal(t, ticks(want), notes.ReplaceNote(ticks(body), []notes.Block{{Text: "New."}}), body)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range bodyCases {
		f.Add(ticks(c.body))
	}
	f.Add("Backport of:\n- #1\nReverts a/b#2\n```docs\nhttps://example.com\n```")
	f.Fuzz(func(t *testing.T, body string) { checkAnyBody(t, body) })
}

// checkAnyBody: blocks survive JSON, CRLF changes nothing, and the note can be replaced.
func checkAnyBody(t require.TestingT, body string) {
	parsed := notes.Parse(body)
	stored, err := json.Marshal(parsed.Blocks)
	require.NoError(t, err)
	var loaded []notes.Block
	require.NoError(t, json.Unmarshal(stored, &loaded))
	require.Equal(t, parsed.Blocks, loaded)

	if !strings.Contains(body, "\r") {
		require.Equal(t, outcomeOf(judged(body)), outcomeOf(judged(strings.ReplaceAll(body, "\n", "\r\n"))))
	}
	blocks := []notes.Block{{Text: "New:\n\n```\ncode\n```"}}
	require.Equal(t, []string{blocks[0].Text}, judged(notes.ReplaceNote(body, blocks)).Notes)
}

func BenchmarkParseAndJudge(b *testing.B) {
	usual := strings.Repeat("#### Heading\n<!--\nA hint for the author.\n-->\nSome `code` and prose.\n\n- [x] done\n\n", 20) + "/kind bug\n" + inBlock("Fixed a crash.")
	fill := func(unit string) string { return strings.Repeat(unit, (notes.MaxBodyLength-100)/len(unit)) }
	for _, c := range []struct{ name, body string }{
		{"small", inBlock("NONE")}, {"usual", usual}, {"tenfold", strings.Repeat(usual, 10)},
		{"quotes", fill(">")}, {"lists", fill("- ") + "a"}, {"items", fill("-\n")}, {"lines", fill("a\n")},
		{"blank lines in lists", strings.Repeat("- ", 40) + "a" + fill("\n")},
		{"deep lists", fill(strings.Repeat("- ", 40) + "a\n\n")},
		{"brackets", fill("[a](")}, {"emphasis", fill("*a_")}, {"backticks", fill("`a``b```c")},
		{"glued fences", fill("```release-note\na```\n")}, {"false fences", "```release-note\n" + fill("a```\n") + "```"},
		{"comments", fill("<!--a-->")}, {"openers", "a" + fill("<!--")}, {"tags", "a" + fill("<pre ")},
		{"far closer", "a" + fill("<!--\n\na") + "--> a"},
		{"comments in notes", fill("```release-note <!--a-->b```\n")},
		{"commands", fill("/kind bug\n/release-note-none\n")}, {"phrases", fill("backport of ")}, {"reverts", fill("Reverts a\n")},
		{"actions", inBlock(fill("no action required "))},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				judged(c.body)
			}
		})
	}
}

func TestReplacingANoteThatFollowsOtherText(t *testing.T) {
	blocks := []notes.Block{{Text: "New."}}
	assert.Equal(t, "Note: \n"+inBlock("New."), notes.ReplaceNote("Note: ```release-note Old.```\n", blocks))
	assert.Equal(t, "<!-- a -->\n"+inBlock("New."), notes.ReplaceNote("<!-- a -->"+inBlock("Old."), blocks))
}
