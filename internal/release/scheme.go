package release

import (
	"regexp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"relnote/config"
)

// Scheme is how a project names its tags and release branches.
type Scheme struct {
	next, tagPrefix string
	branches        []string
}

// SchemeOf returns the scheme of a configuration.
func SchemeOf(c config.Repo) Scheme {
	return Scheme{c.Release.Next, c.Release.TagPrefix, c.Release.Branches}
}

// Tag reads a tag's version, and returns its name without the project's prefix.
func (s Scheme) Tag(tag string) (name string, v Version, prerelease string, ok bool) {
	if name, ok = strings.CutPrefix(tag, s.tagPrefix); ok {
		v, prerelease, ok = Parse(name)
	}
	return name, v, prerelease, ok
}

// Branch returns the series of a release branch.
func (s Scheme) Branch(branch string) (series Version, ok bool) {
	for _, template := range s.branches {
		pattern := branchPattern(template)
		if match := pattern.FindStringSubmatch(branch); match != nil {
			if i := pattern.SubexpIndex("major"); i > 0 {
				series.Major = number(match[i])
			}
			if i := pattern.SubexpIndex("minor"); i > 0 {
				series.Minor = number(match[i])
			}
			return series, true
		}
	}
	return Version{}, false
}

// branchPatterns saves compiling a template for every pull request. New fails only on a bad size.
var branchPatterns, _ = lru.New[string, *regexp.Regexp](256)

func branchPattern(template string) *regexp.Regexp {
	if pattern, ok := branchPatterns.Get(template); ok {
		return pattern
	}
	placeholders := strings.NewReplacer(`\{major\}`, `(?P<major>\d{1,9})`, `\{minor\}`, `(?P<minor>\d{1,9})`)
	pattern := regexp.MustCompile("^" + placeholders.Replace(regexp.QuoteMeta(template)) + "$")
	branchPatterns.Add(template, pattern)
	return pattern
}

// BranchSearches returns a few texts of which every release branch's name holds one.
func (s Scheme) BranchSearches() []string {
	var searches []string
	for _, template := range s.branches {
		literals := strings.Split(strings.NewReplacer("{major}", "\n", "{minor}", "\n").Replace(template), "\n")
		searches = append(searches, slices.MaxFunc(literals, func(a, b string) int { return len(a) - len(b) }))
	}
	slices.Sort(searches)
	searches = slices.Compact(searches)
	all := slices.Clone(searches)
	return slices.DeleteFunc(searches, func(long string) bool {
		return slices.ContainsFunc(all, func(short string) bool { return short != long && strings.Contains(long, short) })
	})
}
