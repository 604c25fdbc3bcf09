package release

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Version is X.Y.Z. Unlike a semantic version it may be written with leading zeros, as dates are.
type Version struct{ Major, Minor, Patch int }

// Compare orders versions from low to high.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.Major, other.Major), cmp.Compare(v.Minor, other.Minor), cmp.Compare(v.Patch, other.Patch))
}

// Series is the version without its patch: what a release branch stands for.
func (v Version) Series() Version { return Version{v.Major, v.Minor, 0} }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }

var versionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})(-[0-9A-Za-z.-]+)?$`)
})

// Parse reads vX.Y.Z or X.Y.Z, and returns a prerelease's suffix with its hyphen.
func Parse(name string) (v Version, prerelease string, ok bool) {
	match := versionPattern().FindStringSubmatch(name)
	if match == nil {
		return Version{}, "", false
	}
	return Version{number(match[1]), number(match[2]), number(match[3])}, match[4], true
}

// IsName reports whether a draft may be called so.
func IsName(name string) bool {
	_, prerelease, ok := Parse(name)
	return name == Unreleased || ok && prerelease == ""
}

// VersionOf returns the version of a draft's name. Unreleased is above all others.
func VersionOf(name string) Version {
	if name == Unreleased {
		return Version{Major: math.MaxInt32}
	}
	v, _, _ := Parse(name)
	return v
}

// number reads digits that a pattern has matched and bounded.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Expand fills {release}, {major} and {minor} in a path.
func Expand(template, name string) string {
	v, _, _ := Parse(name)
	return strings.NewReplacer("{release}", name, "{major}", strconv.Itoa(v.Major), "{minor}", strconv.Itoa(v.Minor)).Replace(template)
}
