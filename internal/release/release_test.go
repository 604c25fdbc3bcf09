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

func TestDraftsOfTheDefaultBranchCoverAllLaterTags(t *testing.T) {
	l := layout(t, "release: {next: none}", "", "2026.12.30 2027.1.4 2027.2.8")
	assert.Equal(t, []string{"2026.12.30"}, l.Past([]string{"2027.1.4"}))
}

func TestWhatWasMergedForwardMayBeInAPastPatch(t *testing.T) {
	l, past := layout(t, "", "", "v1.4.0 v1.4.1 v1.4.2 v1.5.0"), []string{"v1.4.0", "v1.4.1", "v1.5.0"}
	tag, doubtful := l.PastPatch("release-1.4", "v1.6.0", past)
	assert.True(t, doubtful)
	assert.Equal(t, "v1.4.1", tag.Name)
	_, doubtful = l.PastPatch("release-1.4", "v1.4.2", past)
	assert.False(t, doubtful)
	_, doubtful = l.PastPatch("main", "v1.6.0", past)
	assert.False(t, doubtful)
}

func TestBranchSearchesAreFew(t *testing.T) {
	assert.Equal(t, []string{".x", "release-", "release/"}, release.SchemeOf(config.Default()).BranchSearches())
}
