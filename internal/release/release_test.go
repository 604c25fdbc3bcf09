package release_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/release"
)

func refs(names string) []release.Ref {
	var list []release.Ref
	for name := range strings.FieldsSeq(names) {
		list = append(list, release.Ref{Name: name, Commit: "at " + name})
	}
	return list
}

func layout(t *testing.T, yaml, branches, tags string) release.Layout {
	c, err := config.Parse([]byte(yaml))
	require.NoError(t, err)
	return release.SchemeOf(c).Layout(release.Ref{Name: "main", Commit: "at main"}, refs(branches), refs(tags))
}

func names(releases []release.Release) string {
	var list []string
	for _, r := range releases {
		list = append(list, r.Name)
	}
	return strings.Join(list, " ")
}

func TestUpcomingReleases(t *testing.T) {
	for _, c := range []struct{ yaml, branches, tags, want string }{
		{"", "", "", "v0.1.0"},
		{"", "feature-1.9 release-notes", "v1.9.0 v1.10.0 v2.0.0-rc.1 nightly", "v1.11.0"},
		{"", "", "2.3.0", "2.4.0"},
		{"", "", "1.0.0-rc.1", "0.1.0"},
		{"", "release-1.4 v1.5.x", "v1.4.0 v1.4.10 v1.4.9", "v1.4.11 v1.5.0 v1.6.0"},
		{"release: {next: major}", "", "v1.4.2", "v2.0.0"},
		{"release: {next: patch}", "", "v1.4.2", "v1.4.3"},
		{"release: {next: patch}", "release-1.4", "v1.4.2", "v1.4.3 v1.5.0"},
		{"release: {next: none}", "", "2027.01.04", "unreleased"},
		{"release: {tag_prefix: api/}", "", "v9.0.0 api/v1.2.0", "v1.3.0"},
		{"release: {branches: ['stable/{major}.{minor}']}", "stable/3.1 release-4.0", "v3.1.0", "v3.1.1 v3.2.0"},
	} {
		assert.Equal(t, c.want, names(layout(t, c.yaml, c.branches, c.tags).Lines), "%+v", c)
	}
}

func TestPreviousIsACutBranchBeforeItIsTagged(t *testing.T) {
	l := layout(t, "", "release-1.4 release-1.5", "v1.4.0 v1.4.1")
	for name, want := range map[string]string{"v1.6.0": "v1.5.0", "v1.5.0": "v1.4.0"} {
		r, _ := l.Named(name)
		previous, _ := l.Previous(r, "v1.4.0")
		assert.Equal(t, want, previous.Name)
	}
}

func TestTagBeforeAPrerelease(t *testing.T) {
	l := layout(t, "", "", "v1.4.0 v1.5.0-rc.2 v1.5.0-rc.10 v1.5.0-beta.1 v1.5.0")
	for tag, want := range map[string]string{"v1.5.0-beta.1": "v1.4.0", "v1.5.0-rc.10": "v1.5.0-rc.2", "v1.4.0": ""} {
		before, _ := l.Before(tag)
		assert.Equal(t, want, before.Name, tag)
	}
}

func TestCoverageStartsWithEachLinesOldestDraft(t *testing.T) {
	l := layout(t, "", "release-1.4", "v1.3.0 v1.4.0 v1.4.1 v1.4.2 v1.5.0 v1.6.0 v1.7.0")
	drafts := []string{"v1.4.1", "v1.6.0"}
	assert.Equal(t, "v1.4.1 v1.4.2 v1.6.0 v1.7.0 v1.4.3 v1.8.0", names(l.Covered(l.Past(drafts), drafts)))
	assert.Equal(t, "v1.4.3 v1.8.0", names(l.Covered(l.Past(nil), nil)))
}

func TestOnlyNewReleasesAreCoveredLater(t *testing.T) {
	l := layout(t, "", "release-1.4", "v0.9.0 v1.4.0 v1.4.1 v1.5.0 v1.6.0")
	assert.Equal(t, "v1.4.1 v1.6.0 v1.4.2 v1.7.0", names(l.Covered([]string{"v1.4.0", "v1.5.0"}, nil)))
}

func TestACommitBelongsToTheFirstTagElseTheOldestLine(t *testing.T) {
	l := layout(t, "", "release-1.4", "v1.4.0 v1.4.1 v1.5.0")
	commits := map[string][]string{"v1.5.0": {"a"}, "v1.4.2": {"a", "b"}, "v1.6.0": {"b", "c", "old"}}
	var spans []release.Span
	for _, r := range l.Covered([]string{"v1.4.0", "v1.4.1"}, nil) {
		spans = append(spans, release.Span{Release: r, Commits: commits[r.Name]})
	}
	assignment := l.Assign(spans)
	assert.Equal(t, "v1.5.0", assignment.Of("release-1.4", "a"))
	assert.Equal(t, "v1.4.2", assignment.Of("release-1.4", "b"))
	assert.Equal(t, "v1.6.0", assignment.Of("feature", "c"))
	assert.Empty(t, assignment.Of("release-1.4", "old"), "released in a past patch, then merged forward")
	assert.Empty(t, assignment.Of("main", "unknown"))
}

func TestBranchSearchesAreFew(t *testing.T) {
	assert.Equal(t, []string{".x", "release-", "release/"}, release.SchemeOf(config.Default()).BranchSearches())
}
