package notes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/notes"
)

func TestDependenciesOfSeveralManifests(t *testing.T) {
	goMod := notes.Manifest{Path: "go.mod", Before: []byte(`module example.com/widget
require (
	github.com/o/major/v5 v5.0.0
	github.com/o/r v0.0.0-20240101000000-65acae22fc9d
	github.com/o/r/sub v1.0.0
	example.com/forked v1.0.0
	example.com/pinned v1.0.0
	example.com/staged v1.0.0
)
replace example.com/pinned => example.com/pinned v0.9.0
`), After: []byte("\uFEFF" + `module example.com/widget
require (
	github.com/o/major/v5 v5.1.0
	github.com/o/new v2.0.0+incompatible // indirect
	github.com/o/r v1.3.1
	example.com/forked v1.0.0
	example.com/pinned v1.2.0
	example.com/staged v0.0.0
)
replace example.com/pinned => example.com/pinned v0.9.0
replace example.com/forked v1.0.0 => example.com/fork v1.0.1
replace example.com/staged => ./staged
`)}
	npm := notes.Manifest{
		Path:   "web/package.json",
		Before: []byte(`{"dependencies": {"@scope/ui": "~1.0.0"}}`),
		After:  []byte(`{"dependencies": {"@scope/ui": "^2.0.0"}, "devDependencies": {"linter": "1"}}`),
	}
	external := notes.Manifest{
		Path:   "dependencies.yaml",
		Before: []byte("dependencies: [{name: etcd, version: 3.5.0}, {name: go, version: 1.20}, {name: old, version: 1}]"),
		After:  []byte("dependencies: [{name: etcd, version: 3.6.1}, {name: go, version: 1.20}, {name: new, version: 2}]"),
	}
	deps, err := notes.CompareDependencies([]notes.Manifest{goMod, npm, goMod, {Path: "absent/go.mod"}}, &external)
	require.NoError(t, err)
	assert.Equal(t, `## Dependencies

### Added
- github.com/o/new: [v2.0.0+incompatible](https://github.com/o/new/tree/v2.0.0)

### Changed
- @scope/ui: ~1.0.0 → ^2.0.0
- example.com/forked: v1.0.0 → example.com/fork v1.0.1
- github.com/o/major/v5: [v5.0.0 → v5.1.0](https://github.com/o/major/compare/v5.0.0...v5.1.0)
- github.com/o/r: [65acae2 → v1.3.1](https://github.com/o/r/compare/65acae2...v1.3.1)

### Removed
- github.com/o/r/sub: [v1.0.0](https://github.com/o/r/tree/sub/v1.0.0)

## External Dependencies

- etcd: 3.5.0 → 3.6.1
- go: 1.20 (unchanged)
- new: 2 (added)
- old: 1 (removed)
`, notes.Render(notes.Document{Dependencies: deps}, notes.DefaultRules()))
}

func TestDependenciesWithoutAChangeOrAManifest(t *testing.T) {
	deps, err := notes.CompareDependencies([]notes.Manifest{{Path: "go.mod"}}, &notes.Manifest{Path: "dependencies.yaml"})
	require.NoError(t, err)
	assert.Zero(t, deps)

	deps, err = notes.CompareDependencies([]notes.Manifest{{Path: "go.mod", After: []byte("module m\n")}}, nil)
	require.NoError(t, err)
	assert.Contains(t, deps.Markdown(), "### Added\n_Nothing has changed._\n")
}

func TestABrokenManifestIsNamed(t *testing.T) {
	for want, m := range map[string]notes.Manifest{
		"reading go.mod of this release: go.mod:2":        {Path: "go.mod", After: []byte("module m\nrequire x\n")},
		"reading a/package.json of the previous release":  {Path: "a/package.json", Before: []byte("{")},
		"Cargo.toml: a manifest must be named go.mod or ": {Path: "Cargo.toml", After: []byte{}},
	} {
		_, err := notes.CompareDependencies([]notes.Manifest{m}, nil)
		assert.ErrorContains(t, err, want)
	}
}
