package release

import "slices"

// Span is a release and the commits that it has beyond its base.
type Span struct {
	Release
	Commits []string
}

// Assignment knows the release of every commit that the drafts cover.
type Assignment struct {
	layout Layout
	first  map[string]string
	// covered holds the commits of each release branch's series, for those that also have a tag without a span.
	covered map[string]map[string]bool
}

// Assign gives each commit to the first span that has it. The spans must be in the order of Layout.All.
func (l Layout) Assign(spans []Span) Assignment {
	a := Assignment{layout: l, first: map[string]string{}, covered: map[string]map[string]bool{}}
	spanned := map[string]bool{}
	for _, span := range slices.Backward(spans) {
		spanned[span.Name] = true
		for _, commit := range span.Commits {
			a.first[commit] = span.Name
		}
	}
	for _, tag := range l.Tags {
		if line, ok := l.branchOf(tag.Version); ok && !spanned[tag.Name] {
			a.covered[line.Ref.Name] = map[string]bool{}
		}
	}
	for _, span := range spans {
		if line, ok := l.branchOf(span.Version); ok && a.covered[line.Ref.Name] != nil {
			for _, commit := range span.Commits {
				a.covered[line.Ref.Name][commit] = true
			}
		}
	}
	return a
}

// Of returns the release of a pull request that was merged into base as commit,
// or "" if no line has it or it was released before the drafts begin.
func (a Assignment) Of(base, commit string) string {
	// An old patch release that was merged forward shows up in a later line's span too.
	if commits, partly := a.covered[base]; partly && !commits[commit] {
		return ""
	}
	return a.first[commit]
}

// Past returns the tags that need no draft when a repository is first seen:
// all but those from each line's oldest draft on.
func (l Layout) Past(drafts []string) []string {
	drafted := slices.DeleteFunc(slices.Clone(l.Tags), func(tag Release) bool { return !slices.Contains(drafts, tag.Name) })
	var past []string
	for _, tag := range l.Tags {
		if !slices.ContainsFunc(drafted, func(d Release) bool {
			// A patch release's draft says nothing about later series; the first of a series does.
			return d.Version.Compare(tag.Version) <= 0 && (d.Version.Series() == tag.Version.Series() || d.Version.Patch == 0)
		}) {
			past = append(past, tag.Name)
		}
	}
	return past
}

// Covered returns the releases that have a span: the lines, and the tags that have a draft or came after the past ones.
func (l Layout) Covered(past, drafts []string) []Release {
	isPast := map[string]bool{}
	for _, name := range past {
		isPast[name] = !slices.Contains(drafts, name)
	}
	var covered []Release
	pastAbove, pastSeries := false, map[Version]bool{}
	for _, tag := range slices.Backward(l.Tags) {
		_, hasBranch := l.branchOf(tag.Version)
		// Someone may tag old history later on; that is no new release.
		backdated := pastSeries[tag.Version.Series()] || pastAbove && !hasBranch
		switch {
		case isPast[tag.Name]:
			pastAbove, pastSeries[tag.Version.Series()] = true, true
		case !backdated || slices.Contains(drafts, tag.Name):
			covered = append(covered, tag)
		}
	}
	slices.Reverse(covered)
	return append(covered, l.Lines...)
}
