package draft_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/draft"
	"relnote/notes"
)

const changesHeading = "## Changes by Kind\n"

func highlight(t *testing.T, f draft.Files, entry string) draft.Files {
	return edit(t, f, changesHeading, "## Highlights\n\n"+entry+"\n"+changesHeading)
}

func TestARewordedEntryKeepsItsTextAndFollowsItsLabels(t *testing.T) {
	f := edit(t, twoBugs(t), "a crash", "a <kbd>rare</kbd> crash")
	f = put(t, f, note(1, "Changed in the body.", "feature", "sig/cli"))
	assert.Contains(t, string(f.Markdown), "### Feature\n\n- Fixed a <kbd>rare</kbd> crash. "+credit(1)+" [SIG CLI]\n")
	assert.Contains(t, string(f.JSON), `"text": "Fixed a <kbd>rare</kbd> crash."`)

	f = put(t, f, forced(note(1, "By command."), 1))
	assert.Contains(t, string(f.Markdown), line(1, "By command."))
	f = put(t, edit(t, f, "By command.", "By hand again."), forced(note(1, "By command."), 1))
	assert.Equal(t, "By hand again.", entry(t, f, 1).Record.Text, "a command is applied once")
	assert.Equal(t, "By command.", entry(t, put(t, f, forced(note(1, "By command."), 2)), 1).Record.Text)
}

func TestTheJSONGetsARewordingWithoutTheBotsEscapes(t *testing.T) {
	f := edit(t, put(t, draft.Files{}, note(1, "Added --name=<value>, thanks to @maintainer.")), "Added", "Brought")
	assert.Equal(t, "Brought --name=<value>, thanks to @maintainer.", entry(t, f, 1).Record.Text)
}

func TestAMovedEntryStaysAndFollowsItsText(t *testing.T) {
	f := highlight(t, edit(t, twoBugs(t), line(1, "Fixed a crash."), ""), line(1, "Fixed a crash."))
	f = put(t, f, note(1, "Added a guard.", "feature"))
	assert.Contains(t, string(f.Markdown), "## Highlights\n\n"+line(1, "Added a guard."))
	assert.NotContains(t, string(f.Markdown), "### Feature")
}

func TestAnEntryPutOnTopOfItsListStaysThere(t *testing.T) {
	f := edit(t, twoBugs(t), line(1, "Fixed a crash.")+line(2, "Fixed a leak."), line(2, "Fixed a leak.")+line(1, "Fixed a crash."))
	assert.Contains(t, string(put(t, f, note(2, "Plugged a leak.")).Markdown), line(2, "Plugged a leak.")+line(1, "Fixed a crash."))
}

func TestADeletedEntryStaysDeletedUntilForced(t *testing.T) {
	for _, replacement := range []string{"", "<!--\n" + line(1, "Fixed a crash.") + "-->\n"} {
		f := put(t, edit(t, twoBugs(t), line(1, "Fixed a crash."), replacement), note(1, "Fixed a stall."))
		assert.NotContains(t, string(f.Markdown), "stall")
		assert.Contains(t, string(f.JSON), `"do_not_publish": true`)
		f = put(t, f, forced(note(1, "Fixed a stall."), 1))
		assert.Contains(t, string(f.Markdown), line(1, "Fixed a stall."))
		assert.NotContains(t, string(f.JSON), "do_not_publish")
	}
}

func TestAnEditedCreditStays(t *testing.T) {
	both := strings.Replace(credit(1), ", ", ", [#9]("+repoURL+"/pull/9), [@maintainer](https://github.com/maintainer), ", 1)
	f := put(t, edit(t, twoBugs(t), credit(1), both), note(1, "Added a guard.", "feature", "sig/cli"))
	assert.Contains(t, string(f.Markdown), "### Feature\n\n- Added a guard. "+both+"\n")
}

func TestNoticingEditsIsNoChange(t *testing.T) {
	d := open(t, edit(t, edit(t, twoBugs(t), "a crash", "a rare crash"), line(2, "Fixed a leak."), ""))
	d.SetTitle("v1.5.0", "v1.4.0")
	d.SetContributors(false)
	d.Put(note(1, "Fixed a crash."))
	d.Put(note(2, "Fixed a leak."))
	d.Put(withdrawn(note(3, "Never here.")))
	assert.False(t, d.Changed())
	d.Put(note(3, "New."))
	assert.True(t, d.Changed())
}

func TestWithdrawingRemembersEdits(t *testing.T) {
	before := highlight(t, edit(t, twoBugs(t), "a crash", "a <b>rare</b> crash"), line(1, "The big fix."))
	f := put(t, before, withdrawn(note(1, "Fixed a crash.")))
	assert.NotContains(t, string(f.Markdown), "[#1]")
	assert.True(t, entry(t, f, 1).Withdrawn)
	assert.Equal(t, string(before.Markdown), string(put(t, f, note(1, "Fixed a crash.")).Markdown))
}

func TestRemovingTheNoteLeavesARewordedEntryUnlessForced(t *testing.T) {
	f := put(t, edit(t, twoBugs(t), "a crash", "a rare crash"), withdrawn(note(1, "")), withdrawn(note(2, "")))
	assert.Contains(t, string(f.Markdown), "a rare crash")
	assert.NotContains(t, string(f.Markdown), "a leak")
	assert.True(t, open(t, put(t, f, forced(withdrawn(note(1, "")), 1))).Empty())
}

func TestAWithdrawnEntryThatAPersonPutsBackStays(t *testing.T) {
	f := put(t, twoBugs(t), withdrawn(note(1, "Fixed a crash.")))
	f.Markdown = append(f.Markdown, line(1, "Fixed a crash.")...)
	assert.Equal(t, string(f.Markdown), string(put(t, put(t, f), withdrawn(note(1, "Fixed a crash."))).Markdown))
}

func TestMoveCarriesEveryEdit(t *testing.T) {
	f := put(t, twoBugs(t), note(3, "Fixed a stall."), note(4, "Added a flag.", "feature"))
	f = edit(t, edit(t, edit(t, f, "a crash", "a rare crash"), line(2, "Fixed a leak."), ""), line(3, "Fixed a stall."), "")
	from, to := open(t, highlight(t, f, line(4, "The flag!")+"\n### Feature\n\n"+line(3, "Fixed a stall."))), open(t, draft.Files{})
	require.NoError(t, from.SetReviewed(1, "maintainer"))
	for number := range 6 {
		draft.Move(number, from, to)
	}
	assert.Equal(t, "# v1.5.0\n\n## Changelog since v1.4.0\n\n## Highlights\n\n### Feature\n", string(from.Files().Markdown))
	assert.False(t, from.Empty(), "hand-made headings are left")

	f = put(t, to.Files(), note(1, "Fixed a crash."), note(2, "Fixed a leak."), note(3, "Fixed a stall."))
	assert.Equal(t, "# v1.5.0\n\n## Changelog since v1.4.0\n\n## Highlights\n\n"+line(4, "The flag!")+"\n### Feature\n\n"+line(3, "Fixed a stall.")+
		"\n## Changes by Kind\n\n### Feature\n\n"+line(4, "Added a flag.")+"\n### Bug or Regression\n\n"+line(1, "Fixed a rare crash."), string(f.Markdown))
	assert.Equal(t, "maintainer", entry(t, f, 1).ReviewedBy)
}

func TestARewordingInLowerCaseSurvivesAMove(t *testing.T) {
	from, to := open(t, edit(t, put(t, draft.Files{}, note(1, "gRPC works.")), "GRPC", "gRPC")), open(t, draft.Files{})
	draft.Move(1, from, to)
	assert.Contains(t, string(put(t, to.Files(), note(1, "gRPC works.")).Markdown), line(1, "gRPC works."))
}

func TestMoveKeepsTheEditedOneOfTwo(t *testing.T) {
	plain, reworded := twoBugs(t), edit(t, twoBugs(t), "a crash", "a rare crash")
	for _, pair := range [][2]draft.Files{{plain, reworded}, {reworded, plain}} {
		from, to := open(t, pair[0]), open(t, pair[1])
		draft.Move(1, from, to)
		assert.False(t, from.Has(1))
		assert.Equal(t, "Fixed a rare crash.", entry(t, to.Files(), 1).Record.Text)
		assert.Equal(t, 1, strings.Count(string(to.Files().Markdown), "[#1]"))
	}
}

func TestHandEditsOfTheJSON(t *testing.T) {
	f := editJSON(t, twoBugs(t), `"pr_number": 1,`, `"pr_number": 1, "do_not_publish": true, "ticket": {"id": 7},`)
	f.JSON = []byte(strings.ReplaceAll(string(f.JSON), "Fixed a leak.", "Plugged a leak."))
	assert.True(t, open(t, f).Changed())
	f = put(t, f, note(1, "Fixed a crash."), note(2, "Fixed a leak."))
	assert.True(t, strings.HasSuffix(string(f.Markdown), bugs+"\n\n"+line(2, "Plugged a leak.")), string(f.Markdown))
	assert.Contains(t, string(f.JSON), `"ticket": {`)

	f = put(t, editJSON(t, f, `"do_not_publish": true,`, ""))
	assert.Contains(t, string(f.Markdown), line(1, "Fixed a crash."))
}

func TestEntriesUnderAFormerRepositoryName(t *testing.T) {
	f := edit(t, twoBugs(t), credit(2), credit(2)+" [by hand]")
	f.Markdown = []byte(strings.ReplaceAll(string(f.Markdown), "widget", "gadget"))
	old := note(1, "Fixed a crash.")
	old.Record.PRURL = strings.Replace(old.Record.PRURL, "widget", "gadget", 1)
	older := note(2, "Fixed a leak.")
	older.Record.PRURL = strings.Replace(older.Record.PRURL, "widget", "gadget", 1)
	f.JSON = put(t, draft.Files{}, old, older).JSON

	f = put(t, put(t, f, note(1, "Fixed a crash."), note(2, "Fixed a leak.")), note(2, "Plugged a leak."))
	assert.Contains(t, string(f.Markdown), line(1, "Fixed a crash.")+"- Plugged a leak. ([#2](https://github.com/example/gadget/pull/2)")
	assert.Equal(t, 1, strings.Count(string(f.Markdown), "[#2]"))
}

func TestGeneratedPartsFollowUntilEdited(t *testing.T) {
	visit := func(f draft.Files, release, version string) draft.Files {
		d := open(t, f)
		d.SetTitle(release, "v1.4.0")
		d.SetDependencies(netUpgrade(version))
		d.SetContributors(true)
		return d.Files()
	}
	f := edit(t, visit(twoBugs(t), "v1.5.0", "v0.31.0"), "\n## Contributors", "\nA remark below.\n\n## Contributors")
	f = edit(t, f, "### Added\n_Nothing has changed._", "### Added\n\n*Nothing has changed.*")
	f = visit(f, "v1.4.1", "v0.32.0")
	for _, want := range []string{"# v1.4.1\n", "→ v0.32.0\n", "\nA remark below.\n", "- [@contributor]"} {
		assert.Contains(t, string(f.Markdown), want)
	}

	f = edit(t, edit(t, f, "# v1.4.1", "# v2.0.0"), "→ v0.32.0", "→ v0.32.0 (a security fix)")
	f.Markdown = f.Markdown[:strings.Index(string(f.Markdown), "\n## Contributors")]
	assert.Equal(t, string(f.Markdown), string(visit(visit(f, "v1.6.0", "v0.33.0"), "v1.7.0", "v0.34.0").Markdown))
}

func TestGeneratedPartsAreKeptWithoutAnyEntry(t *testing.T) {
	f := draft.Files{Markdown: []byte("# v1.5.0\n\nOur plans.\n")}
	for _, version := range []string{"v0.31.0", "v0.32.0"} {
		d := open(t, f)
		d.SetDependencies(netUpgrade(version))
		assert.False(t, d.Empty())
		assert.Empty(t, d.Entries())
		f = d.Files()
		assert.Equal(t, "# v1.5.0\n\nOur plans.\n\n"+netUpgrade(version).Markdown()+"\n", string(f.Markdown))
	}
}

func TestANewNoteChangesNoOtherRecord(t *testing.T) {
	before := twoBugs(t)
	after := put(t, before, note(3, "Added a flag.", "feature"))
	assert.True(t, strings.HasPrefix(string(after.JSON), strings.TrimSuffix(string(before.JSON), "\n}\n")))
}

func TestChangedRulesRefileUneditedEntries(t *testing.T) {
	p := project()
	p.Rules.GroupTitle, p.Rules.Sections = "Team", []notes.Section{{Title: "Fixed", Kinds: []string{"bug"}}}
	n := note(1, "Fixed a crash.", "bug", "sig/cli")
	d, err := draft.Open(put(t, draft.Files{}, n), p)
	require.NoError(t, err)
	d.Put(n)
	assert.Equal(t, notes.Render(notes.Document{Release: "v1.5.0", Previous: "v1.4.0", Records: []notes.Record{n.Record}}, p.Rules), string(d.Files().Markdown))
}

func TestReorderedSectionsFollowTheRules(t *testing.T) {
	list := []draft.Note{note(1, "A.", "bug"), note(2, "B.", "feature"), note(3, "C.", "cleanup")}
	p := project()
	slices.Reverse(p.Rules.Sections)
	d, err := draft.Open(put(t, draft.Files{}, list...), p)
	require.NoError(t, err)
	want := notes.Document{Release: "v1.5.0", Previous: "v1.4.0", Records: []notes.Record{list[0].Record, list[1].Record, list[2].Record}}
	assert.Equal(t, notes.Render(want, p.Rules), string(d.Files().Markdown))
	assert.True(t, d.Changed())
}

func TestReview(t *testing.T) {
	d := open(t, twoBugs(t))
	version := d.Entries()[0].Version
	require.NoError(t, d.Reword(1, "Added <a> guard.\r\n"))
	require.NoError(t, d.SetKind(1, "feature"))
	require.NoError(t, d.SetReviewed(1, "maintainer"))
	require.NoError(t, d.SetHidden(2, true))
	assert.ErrorIs(t, d.Reword(9, "Text."), draft.ErrNoEntry)
	assert.ErrorContains(t, d.Reword(1, " "), "empty")
	assert.ErrorContains(t, d.SetKind(1, "chore"), `"chore"`)

	f := put(t, d.Files(), note(1, "Fixed a crash."), note(2, "Fixed a leak."))
	assert.True(t, strings.HasSuffix(string(f.Markdown), changesHeading+"\n### Feature\n\n"+line(1, `Added \<a> guard.`)), string(f.Markdown))
	got := entry(t, f, 1)
	assert.Equal(t, d.Entries()[0].Version, got.Version)
	assert.NotEqual(t, version, got.Version)
	assert.Equal(t, []string{"feature"}, got.Record.Kinds)
	assert.Equal(t, "maintainer", got.ReviewedBy)

	d = open(t, f)
	require.NoError(t, d.SetHidden(2, false))
	assert.Contains(t, string(d.Files().Markdown), line(2, "Fixed a leak."))
}
