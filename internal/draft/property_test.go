package draft_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"relnote/internal/draft"
	"relnote/notes"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still choose another
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func hostileText() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"a", "Fixed", "Z", " ", "\n", "\n\n", "\r\n", "\t", "    ", "- ", "* ", "1. ", "> ", "## Dependencies", "===", "---", "```", "~~~", "`",
		"<!--", "-->", "<b>", "[x]: y", "[", "](", "\\", "@maintainer", "|", "é", credit(1), "<<<<<<< x",
	})
	return rapid.Map(rapid.SliceOfN(piece, 1, 8), func(pieces []string) string { return strings.Join(pieces, "") }).
		Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
}

func anyLabels() *rapid.Generator[[]string] {
	return rapid.SliceOfN(rapid.SampledFrom([]string{"bug", "feature", "cleanup", "deprecation", "unknown", "urgent", "sig/cli", "sig/node"}), 0, 2)
}

func TestWithoutHandEditsAnyHistoryGivesAFreshRender(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := project()
		if rapid.Bool().Draw(t, "custom sections") {
			p.Rules.Sections = []notes.Section{
				{Title: "Changed", Kinds: []string{"cleanup"}}, {Title: "Dependencies", Kinds: []string{"bug"}}, {Title: "Added & *new*", Kinds: []string{"feature"}},
			}
		}
		var drafts [2]*draft.Draft
		var want [2]notes.Document
		standing := [2]map[int]notes.Record{{}, {}}
		reopen := func(i int, f draft.Files) {
			var err error
			drafts[i], err = draft.Open(f, p)
			require.NoError(t, err)
			require.False(t, drafts[i].Changed())
		}
		check := func(i int) {
			want[i].Records = slices.Collect(maps.Values(standing[i]))
			f := drafts[i].Files()
			require.Equal(t, notes.Render(want[i], p.Rules), string(f.Markdown))
			require.Equal(t, len(standing[i]) == 0, drafts[i].Empty())
			reopen(i, f)
			require.Equal(t, string(f.JSON), string(drafts[i].Files().JSON), "opening found an edit")
		}
		reopen(0, draft.Files{})
		reopen(1, draft.Files{})
		side := func(t *rapid.T) int { return rapid.IntRange(0, 1).Draw(t, "draft") }
		number := func(t *rapid.T) int { return rapid.IntRange(1, 6).Draw(t, "number") }
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				i, n := side(t), note(number(t), hostileText().Draw(t, "text"), anyLabels().Draw(t, "labels")...)
				draft.Move(n.Record.PRNumber, drafts[1-i], drafts[i])
				delete(standing[1-i], n.Record.PRNumber)
				drafts[i].Put(n)
				standing[i][n.Record.PRNumber] = n.Record
			},
			"withdraw": func(t *rapid.T) {
				i, n := side(t), number(t)
				drafts[i].Put(withdrawn(note(n, "")))
				delete(standing[i], n)
			},
			"move": func(t *rapid.T) {
				i, n := side(t), number(t)
				draft.Move(n, drafts[i], drafts[1-i])
				if rec, ok := standing[i][n]; ok {
					standing[1-i][n] = rec
					delete(standing[i], n)
				}
			},
			"frame": func(t *rapid.T) {
				i, names := side(t), rapid.SampledFrom([]string{"", "v1.4.0", "v1.5.0"})
				external := notes.Dependencies{External: []notes.Dependency{{Name: "etcd", To: "3.6"}}}
				deps := rapid.SampledFrom([]notes.Dependencies{{}, netUpgrade("v0.31.0"), {Compared: true}, external})
				want[i] = notes.Document{
					Release: names.Draw(t, "release"), Previous: names.Draw(t, "previous"),
					Dependencies: deps.Draw(t, "dependencies"), Contributors: rapid.Bool().Draw(t, "thanks"),
				}
				drafts[i].SetDependencies(want[i].Dependencies)
				drafts[i].SetTitle(want[i].Release, want[i].Previous)
				drafts[i].SetContributors(want[i].Contributors)
			},
			"write": func(t *rapid.T) { check(side(t)) },
		})
		check(0)
		check(1)
	})
}

// A wish is what people have done to one entry.
type wish struct {
	side           int
	text, heading  string
	deleted, aside bool
}

func TestNoHandEditIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files [2]draft.Files
		var prose [2][]string
		wishes, step := map[int]*wish{}, 0
		pick := func(t *rapid.T) (int, *wish) {
			number := rapid.IntRange(1, 4).Draw(t, "number")
			if wishes[number] == nil {
				wishes[number] = &wish{}
				files[0] = put(t, files[0], note(number, "First."))
			}
			step++
			return number, wishes[number]
		}
		// handEdit replaces a standing entry's line.
		handEdit := func(t *rapid.T, change func(w *wish, line string) string) {
			number, w := pick(t)
			for line := range strings.Lines(string(files[w.side].Markdown)) {
				if strings.Contains(line, fmt.Sprintf("[#%d]", number)) {
					replacement := change(w, line)
					files[w.side] = edit(t, files[w.side], line, replacement)
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				number, w := pick(t)
				n := note(number, fmt.Sprintf("Text %d.", step), anyLabels().Draw(t, "labels")...)
				n.Withdrawn = rapid.Bool().Draw(t, "reverted")
				files[w.side], w.aside = put(t, files[w.side], n), n.Withdrawn
			},
			"tag": func(t *rapid.T) {
				number, w := pick(t)
				from, to := open(t, files[w.side]), open(t, files[1-w.side])
				draft.Move(number, from, to)
				files[w.side], files[1-w.side], w.side = from.Files(), to.Files(), 1-w.side
			},
			"reword": func(t *rapid.T) {
				handEdit(t, func(w *wish, line string) string {
					w.text = fmt.Sprintf("By hand %d.", step)
					_, rest, _ := strings.Cut(line, " ([#")
					return "- " + w.text + " ([#" + rest
				})
			},
			"delete": func(t *rapid.T) {
				handEdit(t, func(w *wish, _ string) string {
					w.deleted = true
					return "<!-- deleted -->\n"
				})
			},
			"highlight": func(t *rapid.T) {
				var moved string
				var by *wish
				handEdit(t, func(w *wish, line string) string { moved, by = line, w; return "" })
				if by != nil {
					by.heading = fmt.Sprint("Highlights ", step)
					files[by.side].Markdown = append(slices.Clip(files[by.side].Markdown), "\n## "+by.heading+"\n\n"+moved...)
				}
			},
			"write prose": func(t *rapid.T) {
				handEdit(t, func(w *wish, line string) string {
					text := fmt.Sprintf(rapid.SampledFrom([]string{"Remark\t%d  \n", "```\n# %d\n```\n", "+ our item %d\n", "> quote %d\n"}).Draw(t, "prose"), step)
					prose[w.side] = append(prose[w.side], text)
					return line + "\n" + text + "\n"
				})
			},
			"": func(t *rapid.T) {
				for side, f := range files {
					for _, text := range prose[side] {
						require.Contains(t, string(f.Markdown), "\n"+text)
					}
				}
				for number, w := range wishes {
					link, count := fmt.Sprintf("[#%d]", number), 1
					if w.deleted || w.aside {
						count = 0
					}
					require.Equal(t, count, strings.Count(string(files[w.side].Markdown), link), "%s", files[w.side].Markdown)
					require.NotContains(t, string(files[1-w.side].Markdown), link)
					e := entry(t, files[w.side], number)
					require.Equal(t, w.deleted, e.Hidden)
					require.Equal(t, w.text != "", e.Edited || w.deleted && w.text != "")
					if count == 1 {
						require.True(t, strings.HasPrefix(e.Record.Markdown, w.text), e.Record.Markdown)
						require.True(t, w.heading == "" || w.heading == e.Heading, "under %q", e.Heading)
					}
				}
			},
		})
	})
}
