package e2e

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
	"relnote/internal/store"
)

// These helpers read drafts as a person would, without the product's parser.

var creditPattern = regexp.MustCompile(`\(\[#(\d+)\]\(http`)

// shelf is the pull requests that each release's draft lists, by number.
type shelf map[string][]int

func listedIn(markdown string) []int {
	numbers := []int{}
	for _, match := range creditPattern.FindAllStringSubmatch(markdown, -1) {
		number, _ := strconv.Atoi(match[1])
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return numbers
}

func shelfOf(files standin.Files) shelf {
	s := shelf{}
	for name, content := range files {
		if release, ok := strings.CutSuffix(path.Base(name), ".md"); ok && path.Dir(name) == "release-notes" {
			s[release] = listedIn(content)
		}
	}
	return s
}

func (w *world) shelf() shelf { return shelfOf(w.repo.Files(w.draftsBranch)) }

func draftPath(release string) string { return "release-notes/" + release + ".md" }

func jsonPath(release string) string { return "release-notes/" + release + ".json" }

func (w *world) file(name string) string {
	w.t.Helper()
	text, ok := w.repo.File(w.draftsBranch, name)
	require.True(w.t, ok, "%s has no %s", w.draftsBranch, name)
	return text
}

func (w *world) draft(release string) string {
	w.t.Helper()
	return w.file(draftPath(release))
}

// record is the part of Kubernetes' schema that the tests look at.
type record struct {
	Text, Author, Commit string
	Number               int `json:"pr_number"`
	Kinds, SIGs, Areas   []string
	ActionRequired       bool `json:"action_required"`
	DoNotPublish         bool `json:"do_not_publish"`
}

func (w *world) records(release string) (records map[int]record) {
	w.t.Helper()
	require.NoError(w.t, json.Unmarshal([]byte(w.file(jsonPath(release))), &records))
	return records
}

// entry returns the line that a one-line note of the contributor's has in a draft.
func (w *world) entry(pr *standin.Pull, note string) string {
	return fmt.Sprintf("- %s ([#%d](%s), [@%s](%s/%[4]s))\n", note, pr.Number, pr.URL(), pr.Author(), w.Hub.URL)
}

// headingOf returns the last heading above a pull request's credit, or "" if there is none.
func headingOf(markdown string, pr *standin.Pull) string {
	heading := ""
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "#") {
			heading = strings.Trim(line, "# \r\n")
		}
		if slices.Contains(listedIn(line), pr.Number) {
			return heading
		}
	}
	return ""
}

// save commits a file to the drafts branch as a person, without waiting for the server.
func (w *world) save(name, content string) {
	w.repo.Commit(maintainer, w.draftsBranch, "Edit the notes", standin.Files{name: content})
}

// rewrite edits a draft by hand: it replaces each old text, which must be there, with the new one after it.
func (w *world) rewrite(release string, oldAndNew ...string) {
	w.t.Helper()
	text := w.draft(release)
	for pair := range slices.Chunk(oldAndNew, 2) {
		require.Contains(w.t, text, pair[0])
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	w.save(draftPath(release), text)
	w.Settle()
}

// attention returns the merged pull requests that are listed for a release's team.
func (w *world) attention(release string) (numbers []int) {
	w.t.Helper()
	row, err := store.New(w.DB).Release(w.t.Context(), w.repo.ID, release)
	require.NoError(w.t, err)
	require.NotNil(w.t, row)
	for _, a := range row.Attention {
		numbers = append(numbers, a.Number)
	}
	return numbers
}
