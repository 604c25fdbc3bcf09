package release

import "slices"

// Assignment gives the release of every commit that the drafts cover.
type Assignment map[string]string

// Claim gives a release those of its commits that none has claimed yet. Releases claim in the order of Layout.All.
func (a Assignment) Claim(name string, commits []string) {
	for _, commit := range commits {
		if a[commit] == "" {
			a[commit] = name
		}
	}
}

// Past returns the tags that need no draft when a repository is first seen:
// all but those from each line's oldest draft on.
func (l Layout) Past(drafts []string) []string {
	var past []string
	draftedSeries, mainDrafted := map[Version]bool{}, false
	for _, tag := range l.Tags {
		if slices.Contains(drafts, tag.Name) {
			draftedSeries[tag.Version.Series()] = true
			mainDrafted = mainDrafted || tag.Version.Patch == 0 || l.LineOf(tag.Version) == l.DefaultLine()
		}
		if !mainDrafted && !draftedSeries[tag.Version.Series()] {
			past = append(past, tag.Name)
		}
	}
	return past
}

// Covered returns the releases that claim commits: the lines, and the tags that have a draft or are not past.
func (l Layout) Covered(past, drafts []string) []Release {
	skip := map[string]bool{}
	for _, name := range past {
		skip[name] = !slices.Contains(drafts, name)
	}
	return slices.DeleteFunc(l.All(), func(r Release) bool { return skip[r.Name] })
}

// PastPatch returns the past tag that may hold a pull request which a release of a later series has
// claimed: the last one of the release branch that it was merged into, and from which it was merged forward.
func (l Layout) PastPatch(base, claimedBy string, past []string) (Release, bool) {
	if series, ok := l.scheme.Branch(base); ok && VersionOf(claimedBy).Series() != series {
		for _, tag := range slices.Backward(l.Tags) {
			if tag.Version.Series() == series && slices.Contains(past, tag.Name) {
				return tag, true
			}
		}
	}
	return Release{}, false
}
