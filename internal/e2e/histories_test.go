package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/semver"

	"relnote/internal/standin"
	"relnote/notes"
)

// TestRandomHistories plays random merges, tags, branch cuts, hand edits and lost
// databases, often without waiting for the server, and compares the drafts with a
// model that knows only Git's history.
func TestRandomHistories(t *testing.T) {
	const histories, steps = 6, 35
	t.Parallel()
	for i := range uint64(histories) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				h := &history{world: w, dice: rand.New(rand.NewPCG(*seed, i)), tags: []string{"v1.4.0"}, lines: map[string][]string{"main": nil}}
				defer func() {
					if t.Failed() {
						t.Logf("the history:\n%s", strings.Join(h.told, "\n"))
					}
				}()
				acts := []func(){h.changeGit, h.changeGit, h.changeGit, h.changeGit, h.changeGit, h.heardBackwards, h.unheard, h.dropDatabase, h.check, h.check}
				if i%3 > 0 {
					acts = append(acts, h.editOne, h.editOne, h.editOne)
				}
				h.mergeOne()
				h.check()
				for step := 0; step < steps && !t.Failed(); step++ {
					pick(h.dice, acts)()
				}
				h.check()
			})
		})
	}
}

type history struct {
	*world
	dice *rand.Rand
	told []string
	tags []string // lowest first
	// lines holds each line's tips from its last tag or branch cut on, which is where the next may go.
	lines  map[string][]string
	merged []*mergedNote
	prose  []string
	edited bool
}

// mergedNote is a note and what people have done to its entry.
type mergedNote struct {
	pr      *standin.Pull
	result  notes.Result
	text    string
	heading string
	deleted bool
}

func pick[T any](dice *rand.Rand, from []T) T { return from[dice.IntN(len(from))] }

func (h *history) tell(format string, args ...any) {
	h.told = append(h.told, fmt.Sprintf(format, args...))
}

func minorOf(version string) (minor, patch int) {
	_, _ = fmt.Sscanf(version, "v1.%d.%d", &minor, &patch)
	return minor, patch
}

func branchOf(minor int) string { return fmt.Sprintf("release-1.%d", minor) }

// upcoming returns the name of a line's next release.
func (h *history) upcoming(line string) string {
	if series, ok := strings.CutPrefix(line, "release-"); ok {
		name := "v" + series + ".0"
		for _, tag := range h.tags {
			if minor, patch := minorOf(tag); branchOf(minor) == line {
				name = fmt.Sprintf("v1.%d.%d", minor, patch+1)
			}
		}
		return name
	}
	highest, _ := minorOf(h.tags[len(h.tags)-1])
	for h.lines[branchOf(highest+1)] != nil {
		highest++
	}
	return fmt.Sprintf("v1.%d.0", highest+1)
}

func (h *history) oldestLineFirst() []string {
	return slices.SortedFunc(maps.Keys(h.lines), func(a, b string) int { return semver.Compare(h.upcoming(a), h.upcoming(b)) })
}

// releases returns the release of each commit: its first tag, else the upcoming one of its oldest line.
func (h *history) releases() map[string]string {
	of := map[string]string{}
	claim := func(revision, release string) {
		for _, commit := range h.repo.Log(revision) {
			if of[commit.SHA] == "" {
				of[commit.SHA] = release
			}
		}
	}
	for _, tag := range h.tags {
		claim(tag, tag)
	}
	for _, line := range h.oldestLineFirst() {
		claim(line, h.upcoming(line))
	}
	return of
}

func (h *history) changeGit() {
	pick(h.dice, []func(){h.mergeOne, h.mergeOne, h.mergeOne, h.mergeOne, h.mergeOne, h.mergeOne, h.tagOne, h.tagOne, h.cutBranch, h.mergeForward})()
}

func (h *history) heardBackwards() {
	h.tell("the next three are heard of backwards")
	h.Hub.Hold()
	for range 3 {
		h.changeGit()
	}
	h.Hub.ReleaseReversed()
}

func (h *history) unheard() {
	h.tell("the next three are left to a sweep")
	h.Hub.Unheard(func() {
		for range 3 {
			h.changeGit()
		}
	})
	h.Restart()
}

// mergeForward merges a release branch that has something new into the default branch.
func (h *history) mergeForward() {
	line := pick(h.dice, h.oldestLineFirst())
	tip := h.repo.Head(line)
	if !slices.ContainsFunc(h.repo.Log("main"), func(c standin.Commit) bool { return c.SHA == tip }) {
		pr := h.repo.Open(standin.Proposal{Head: line, Body: block("NONE")})
		h.lines["main"] = append(h.lines["main"], pr.Merge(maintainer, standin.MergeCommit))
		h.tell("merge %s forward as #%d (%.7s)", line, pr.Number, pr.MergeCommit())
	}
}

func (h *history) mergeOne() {
	line := pick(h.dice, append(h.oldestLineFirst(), "main"))
	text := fmt.Sprintf("%s thing %d.", pick(h.dice, []string{"Added", "Fixed", "Removed", "Action required: replace"}), len(h.merged)+1)
	kind := pick(h.dice, []string{"bug", "feature", "cleanup"})
	pr := h.repo.Open(standin.Proposal{Base: line, Body: block(text), Labels: []string{"kind/" + kind}})
	pr.Push(contributor, nil)
	method := pick(h.dice, []standin.Method{standin.Squash, standin.MergeCommit, standin.Rebase})
	h.lines[line] = append(h.lines[line], pr.Merge(maintainer, method))
	result := notes.Result{Verdict: notes.VerdictNote, Notes: []string{text}, Kinds: []string{kind}, ActionRequired: strings.HasPrefix(text, "Action")}
	h.merged = append(h.merged, &mergedNote{pr: pr, result: result, text: text})
	h.tell("merge #%d (%.7s) into %s by method %d", pr.Number, pr.MergeCommit(), line, method)
}

// advance picks one of a line's recent tips, and rules out those before it.
func (h *history) advance(line string) string {
	h.lines[line] = h.lines[line][h.dice.IntN(len(h.lines[line])):]
	return h.lines[line][0]
}

func (h *history) tagOne() {
	line := pick(h.dice, h.oldestLineFirst())
	name := h.upcoming(line)
	if minor, _ := minorOf(name); line == "main" && h.lines[branchOf(minor-1)] == nil && h.dice.IntN(3) == 0 {
		name = h.upcoming(branchOf(minor - 1)) // a patch, where a minor release was expected
	}
	commit := h.advance(line)
	pick(h.dice, []func(by, name, revision string){h.repo.Tag, h.repo.AnnotatedTag})(maintainer, name, commit)
	h.tags = append(h.tags, name)
	semver.Sort(h.tags)
	h.tell("tag %s at %.7s on %s", name, commit, line)
}

// cutBranch branches off for the upcoming release, or for patches to the last one.
func (h *history) cutBranch() {
	minor, _ := minorOf(h.upcoming("main"))
	var commit string
	if last := h.tags[len(h.tags)-1]; h.lines[branchOf(minor-1)] == nil && h.dice.IntN(2) == 0 {
		minor, commit = minor-1, h.repo.Head(last)
	} else {
		commit = h.advance("main")
	}
	h.repo.Branch(maintainer, branchOf(minor), commit)
	h.lines[branchOf(minor)] = []string{commit}
	h.tell("cut %s at %.7s", branchOf(minor), commit)
}

// dropDatabase waits first: a release that is tagged before it has any draft is history to a new database.
func (h *history) dropDatabase() {
	h.Settle()
	h.tell("lose the database")
	h.loseDatabase()
}

// editOne waits first, so that the edit is of the latest draft, but not afterwards.
func (h *history) editOne() {
	h.check()
	n := pick(h.dice, h.merged)
	if n.deleted || h.t.Failed() {
		return
	}
	release := h.releases()[n.pr.MergeCommit()]
	text, entry, mark := h.draft(release), h.entry(n.pr, n.text), len(h.told)
	how := pick(h.dice, []string{"reword", "delete", "move", "write beside"})
	switch how {
	case "reword":
		n.text = fmt.Sprintf("Reworded at step %d.", mark)
		text = strings.Replace(text, entry, h.entry(n.pr, n.text), 1)
	case "delete":
		n.deleted, text = true, strings.Replace(text, entry, "", 1)
	case "move":
		n.heading = fmt.Sprintf("Highlight %d", mark)
		text = strings.Replace(text, entry, "", 1) + "\n## " + n.heading + "\n\n" + entry
	default:
		prose := fmt.Sprintf("\nWritten at step %d.\n", mark)
		h.prose, text = append(h.prose, prose), strings.Replace(text, "\n", "\n"+prose, 1)
	}
	h.save(draftPath(release), text)
	h.edited = true
	h.tell("%s #%d in %s at step %d", how, n.pr.Number, release, mark)
}

func (h *history) check() {
	h.Settle()
	h.tell("wait")
	releases, want := h.releases(), shelf{}
	for _, n := range h.merged {
		if release := releases[n.pr.MergeCommit()]; !n.deleted {
			want[release] = append(want[release], n.pr.Number)
		}
	}
	got, everything := h.shelf(), ""
	for release, listed := range got {
		if everything += h.draft(release); h.edited && len(listed) == 0 {
			delete(got, release)
		}
	}
	require.Equal(h.t, want, got, "each pull request once, in its release")

	for _, prose := range h.prose {
		assert.Equal(h.t, 1, strings.Count(everything, prose), "%q in:\n%s", prose, everything)
	}
	records := map[string][]notes.Record{}
	for _, n := range h.merged {
		if release := releases[n.pr.MergeCommit()]; !n.deleted {
			assert.Contains(h.t, h.draft(release), h.entry(n.pr, n.text))
			if n.heading != "" {
				assert.Equal(h.t, n.heading, headingOf(h.draft(release), n.pr))
			}
			source := notes.Source{Number: n.pr.Number, URL: n.pr.URL(), Author: contributor, AuthorURL: h.Hub.URL + "/" + contributor}
			records[release] = append(records[release], notes.NewRecord(n.result, source))
		}
	}
	if !h.edited {
		for release := range records {
			h.equalsAFreshRender(release, records[release])
		}
	}
}

func (h *history) equalsAFreshRender(release string, records []notes.Record) {
	since := regexp.MustCompile(`## Changelog since (\S+)`).FindStringSubmatch(h.draft(release))
	require.NotNil(h.t, since, h.draft(release))
	assert.Negative(h.t, semver.Compare(since[1], release))
	fresh := notes.Render(notes.Document{Release: release, Previous: since[1], Records: records}, notes.DefaultRules())
	assert.Equal(h.t, fresh, h.draft(release))
}
