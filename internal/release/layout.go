// Package release decides which releases a repository has, and which one each commit belongs to. It does no I/O.
package release

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// Unreleased names the default branch's draft where the next version cannot be foretold.
const Unreleased = "unreleased"

// Ref is a branch or a tag, and its commit.
type Ref struct {
	Name   string `json:"name"`
	Commit string `json:"commit"`
}

// Release is a stable tag, or the upcoming release of a line.
type Release struct {
	Name    string
	Version Version
	Ref     Ref
	Tagged  bool
}

// Layout is a repository's releases. Both lists go from low to high, so the default branch is the last line.
type Layout struct {
	Tags, Lines   []Release
	scheme        Scheme
	defaultBranch string
	prereleases   []Ref
}

// Layout names the releases that the refs stand for.
func (s Scheme) Layout(defaultBranch Ref, branches, tags []Ref) Layout {
	l := Layout{scheme: s, defaultBranch: defaultBranch.Name}
	for _, tag := range tags {
		switch name, v, prerelease, ok := s.Tag(tag.Name); {
		case ok && prerelease == "":
			l.Tags = append(l.Tags, Release{name, v, tag, true})
		case ok:
			l.prereleases = append(l.prereleases, tag)
		}
	}
	// Of 1.0.0 and v1.0.0 the second stays.
	slices.SortFunc(l.Tags, func(a, b Release) int { return cmp.Or(a.Version.Compare(b.Version), strings.Compare(b.Name, a.Name)) })
	l.Tags = slices.CompactFunc(l.Tags, func(a, b Release) bool { return a.Version == b.Version })

	for _, branch := range append(slices.Clone(branches), defaultBranch) {
		if series, ok := s.Branch(branch.Name); ok {
			l.Lines = append(l.Lines, l.upcoming(branch, l.nextPatch(series)))
		}
	}
	slices.SortFunc(l.Lines, func(a, b Release) int {
		return cmp.Or(a.Version.Compare(b.Version), strings.Compare(a.Ref.Name, b.Ref.Name))
	})
	l.Lines = slices.CompactFunc(l.Lines, func(a, b Release) bool { return a.Ref.Name == b.Ref.Name })
	if _, ok := l.Line(defaultBranch.Name); !ok {
		l.Lines = append(l.Lines, l.mainLine(defaultBranch))
	}
	return l
}

func (l Layout) nextPatch(series Version) Version {
	for _, tag := range slices.Backward(l.Tags) {
		if tag.Version.Series() == series {
			series.Patch = tag.Version.Patch + 1
			break
		}
	}
	return series
}

func (l Layout) mainLine(branch Ref) Release {
	all := l.All()
	switch {
	case l.scheme.next == "none":
		return Release{Name: Unreleased, Version: VersionOf(Unreleased), Ref: branch}
	case len(all) == 0:
		return l.upcoming(branch, Version{Minor: 1})
	}
	highest := slices.MaxFunc(all, func(a, b Release) int { return a.Version.Compare(b.Version) })
	switch v := highest.Version; {
	case l.scheme.next == "major":
		return l.upcoming(branch, Version{Major: v.Major + 1})
	case l.scheme.next == "patch" && highest.Tagged: // a release branch would own the series' patches
		return l.upcoming(branch, Version{v.Major, v.Minor, v.Patch + 1})
	default:
		return l.upcoming(branch, Version{Major: v.Major, Minor: v.Minor + 1})
	}
}

// upcoming spells the name as the latest tag is spelt.
func (l Layout) upcoming(branch Ref, v Version) Release {
	model := "v"
	if len(l.Tags) > 0 {
		model = l.Tags[len(l.Tags)-1].Name
	} else if len(l.prereleases) > 0 {
		model = strings.TrimPrefix(l.prereleases[0].Name, l.scheme.tagPrefix)
	}
	name := v.String()
	if strings.HasPrefix(model, "v") {
		name = "v" + name
	}
	return Release{Name: name, Version: v, Ref: branch}
}

// All returns the tags and then the lines: the order in which they claim a commit.
func (l Layout) All() []Release { return slices.Concat(l.Tags, l.Lines) }

// Named returns the release with that name.
func (l Layout) Named(name string) (Release, bool) {
	return find(l.All(), func(r Release) bool { return r.Name == name })
}

// Line returns the upcoming release of a branch.
func (l Layout) Line(branch string) (Release, bool) {
	return find(l.Lines, func(r Release) bool { return r.Ref.Name == branch })
}

// Upcoming maps each line's branch to the name of its upcoming release.
func (l Layout) Upcoming() map[string]string {
	names := map[string]string{}
	for _, line := range l.Lines {
		names[line.Ref.Name] = line.Name
	}
	return names
}

// Base returns the highest tag below a version. Whatever it contains belongs to it or to a lower tag.
func (l Layout) Base(v Version) (Release, bool) {
	i, _ := slices.BinarySearchFunc(l.Tags, v, func(tag Release, v Version) int { return tag.Version.Compare(v) })
	if i == 0 {
		return Release{}, false
	}
	return l.Tags[i-1], true
}

// Series returns the names of the tags of a version's series up to that version, from low to high.
func (l Layout) Series(v Version) []string {
	var tags []string
	for _, tag := range l.Tags {
		if tag.Version.Series() == v.Series() && tag.Version.Compare(v) <= 0 {
			tags = append(tags, tag.Ref.Name)
		}
	}
	return tags
}

// Previous returns the release that r's changelog starts from, given the last tag that r descends from.
// A line that is cut but not yet tagged comes between the two.
func (l Layout) Previous(r Release, ancestorTag string) (Release, bool) {
	previous, ok := find(l.Tags, func(tag Release) bool { return tag.Ref.Name == ancestorTag })
	for _, line := range l.Lines {
		if !r.Tagged && line.Version.Patch == 0 && line.Version.Compare(r.Version) < 0 && (!ok || line.Version.Compare(previous.Version) > 0) {
			previous, ok = line, true
		}
	}
	return previous, ok
}

// Before returns the highest tag, stable or not, below the given one.
func (l Layout) Before(tag string) (Ref, bool) {
	order := func(name string) string {
		_, v, prerelease, _ := l.scheme.Tag(name)
		return "v" + v.String() + prerelease
	}
	candidates := slices.Clone(l.prereleases)
	for _, stable := range l.Tags {
		candidates = append(candidates, stable.Ref)
	}
	candidates = slices.DeleteFunc(candidates, func(c Ref) bool { return semver.Compare(order(c.Name), order(tag)) >= 0 })
	if len(candidates) == 0 {
		return Ref{}, false
	}
	return slices.MaxFunc(candidates, func(a, b Ref) int { return semver.Compare(order(a.Name), order(b.Name)) }), true
}

// DefaultLine returns the upcoming release of the default branch.
func (l Layout) DefaultLine() Release {
	line, _ := l.Line(l.defaultBranch)
	return line
}

// LineOf returns the line that a version is made on: the release branch of its series, else the default branch.
func (l Layout) LineOf(v Version) Release {
	if line, ok := find(l.Lines, func(line Release) bool { return line.Version.Series() == v.Series() }); ok {
		return line
	}
	return l.DefaultLine()
}

func find(releases []Release, match func(Release) bool) (Release, bool) {
	if i := slices.IndexFunc(releases, match); i >= 0 {
		return releases[i], true
	}
	return Release{}, false
}
