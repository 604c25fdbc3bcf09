package history

import (
	"slices"

	"relnote/config"
	"relnote/notes"
)

// Manifests returns the paths of the files that a release's dependencies are read from.
func Manifests(c config.Repo) []string {
	paths := slices.Clone(c.Dependencies.Manifests)
	if c.Dependencies.External != "" {
		paths = append(paths, c.Dependencies.External)
	}
	return paths
}

// ManifestsAt returns an expression for each of those files at a revision.
func ManifestsAt(c config.Repo, revision string) []string {
	expressions := Manifests(c)
	for i, path := range expressions {
		expressions[i] = revision + ":" + path
	}
	return expressions
}

// Dependencies compares the contents of ManifestsAt for a revision, followed by those for a later one.
// Without any there is nothing to say.
func Dependencies(c config.Repo, contents [][]byte) (notes.Dependencies, error) {
	if len(contents) == 0 {
		return notes.Dependencies{}, nil
	}
	before, after := contents[:len(contents)/2], contents[len(contents)/2:]
	var manifests []notes.Manifest
	for i, path := range Manifests(c) {
		manifests = append(manifests, notes.Manifest{Path: path, Before: before[i], After: after[i]})
	}
	if c.Dependencies.External == "" {
		return notes.CompareDependencies(manifests, nil)
	}
	last := len(manifests) - 1
	return notes.CompareDependencies(manifests[:last], &manifests[last])
}
