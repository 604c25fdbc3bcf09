// Package config reads relnote's two kinds of configuration: a repository's
// .github/relnote.yml (Repo) and the server's environment (Settings).
package config

import (
	"maps"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"relnote/notes"
	"relnote/notes/style"
)

// Path is where a repository, or its owner's .github repository, keeps the file.
const Path = ".github/relnote.yml"

// The values of Repo.Preset and Repo.Fallback that change something.
const (
	PresetKubernetes = "kubernetes"
	FallbackTitle    = "title"
)

// The field comments below become the schema's descriptions, which editors show to users.
// The enum tags serve both the schema and Parse.

// Repo is a repository's configuration of relnote.
type Repo struct {
	// With false, relnote leaves the repository alone.
	Enabled bool `yaml:"enabled"`
	// A set of defaults. kubernetes gives Prow's labels, Kubernetes' wording and its changelog path.
	Preset string `yaml:"preset" jsonschema:"enum=default,enum=kubernetes"`
	// Where the verdict is shown.
	Report Report `yaml:"report" jsonschema:"enum=both,enum=check,enum=comment"`
	// With false, a failing pull request gets a neutral check.
	Enforce bool `yaml:"enforce"`
	// Whether slash commands such as /kind work.
	Commands bool `yaml:"commands"`
	// With title, a pull request without a block takes its title as the note.
	Fallback string `yaml:"fallback" jsonschema:"enum=none,enum=title"`
	// Whether to keep Prow's release-note and needs-kind labels on each pull request.
	StatusLabels bool `yaml:"status_labels"`

	Kinds        Kinds        `yaml:"kinds"`
	Groups       Groups       `yaml:"groups"`
	Exempt       Exempt       `yaml:"exempt"`
	Style        Style        `yaml:"style"`
	Draft        Draft        `yaml:"draft"`
	Release      Release      `yaml:"release"`
	Dependencies Dependencies `yaml:"dependencies"`
	Publish      Publish      `yaml:"publish"`
}

// Report says where the verdict is shown: "check", "comment" or "both".
type Report string

// Check reports whether pull requests get a check run.
func (r Report) Check() bool { return r != "comment" }

// Comment reports whether failing pull requests get a comment.
func (r Report) Comment() bool { return r != "check" }

// Kinds says how labels sort notes into sections.
type Kinds struct {
	// When a pull request must have a kind.
	Required notes.Requirement `yaml:"required" jsonschema:"enum=always,enum=with-note,enum=never"`
	// What a kind's label starts with.
	Prefix string `yaml:"prefix"`
	// Labels and the kinds that they stand for, besides bug, enhancement and documentation.
	Aliases map[string]string `yaml:"aliases"`
	// The draft's sections in order. Their kinds are the only known kinds.
	Sections []Section `yaml:"sections"`
}

// Section is a heading of the draft.
type Section struct {
	// The heading's text.
	Title string `yaml:"title" jsonschema:"required"`
	// The kinds that stand under it.
	Kinds []string `yaml:"kinds" jsonschema:"required"`
}

// Groups says which labels name the teams that an entry is credited to.
type Groups struct {
	// What a group's label starts with. If it is empty, entries name no groups.
	Prefix string `yaml:"prefix"`
	// The word before the groups' names in an entry.
	Title string `yaml:"title"`
}

// Exempt lists the pull requests that need neither note nor kind.
type Exempt struct {
	// Logins. A bot's ends in [bot].
	Authors []string `yaml:"authors"`
	// Labels, any one of which exempts.
	Labels []string `yaml:"labels"`
	// Globs such as docs/**. Every changed file must match one.
	Paths []string `yaml:"paths"`
}

// Author reports whether login is exempt.
func (e Exempt) Author(login string) bool { return notes.HasName(e.Authors, login) }

// Label reports whether the label exempts a pull request.
func (e Exempt) Label(name string) bool { return notes.HasName(e.Labels, name) }

// Path reports whether one of the globs matches file.
func (e Exempt) Path(file string) bool {
	return slices.ContainsFunc(e.Paths, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// Style chooses the advice on wording.
type Style struct {
	// The set of rules.
	Preset style.Preset `yaml:"preset" jsonschema:"enum=basic,enum=kubernetes,enum=none"`
	// Rules that fail the check instead of advising.
	Enforce []string `yaml:"enforce"`
}

// Draft says where the drafts are kept.
type Draft struct {
	// The branch. If it does not exist, it is created without the code's history.
	Branch string `yaml:"branch"`
	// A Markdown file, with {release} once, in its name or in one of its last two folders.
	Path string `yaml:"path"`
	// Whether a draft thanks everyone who has an entry in it.
	Contributors bool `yaml:"contributors"`
}

// Release says how releases are named and branched.
type Release struct {
	// Which number the default branch's next release raises. With none, it is "unreleased" until a tag names it.
	Next string `yaml:"next" jsonschema:"enum=minor,enum=patch,enum=major,enum=none"`
	// The names of release branches, each with {major} and {minor}.
	Branches []string `yaml:"branches"`
	// What stands before the version in a tag, such as api/ in api/v1.2.3.
	TagPrefix string `yaml:"tag_prefix"`
}

// Dependencies names the files behind a draft's lists of dependencies.
type Dependencies struct {
	// The go.mod and package.json files to compare with the previous release.
	Manifests []string `yaml:"manifests"`
	// A dependencies.yaml whose names and versions are listed as External Dependencies.
	External string `yaml:"external"`
}

// Publish says where a finished draft goes.
type Publish struct {
	// Whether a GitHub Release with an empty body gets its draft.
	GitHubRelease bool `yaml:"github_release"`
	// A file that each stable release is added to by pull request. It may hold {major}, {minor} and {release}.
	Changelog string `yaml:"changelog"`
}

// Default returns the configuration of a repository that has no file.
func Default() Repo {
	rules := notes.DefaultRules()
	sections := make([]Section, len(rules.Sections))
	for i, s := range rules.Sections {
		sections[i] = Section(s)
	}
	return Repo{
		Enabled:  true,
		Preset:   "default",
		Report:   "both",
		Enforce:  true,
		Commands: true,
		Fallback: "none",
		Kinds:    Kinds{Required: rules.KindRequired, Prefix: rules.KindPrefix, Sections: sections},
		Groups:   Groups{Prefix: rules.GroupPrefix, Title: rules.GroupTitle},
		Exempt:   Exempt{Authors: []string{"dependabot[bot]", "renovate[bot]"}},
		Style:    Style{Preset: style.Basic},
		Draft:    Draft{Branch: "relnote/drafts", Path: "release-notes/{release}.md"},
		Release: Release{Next: "minor", Branches: []string{
			"release-{major}.{minor}", "release-v{major}.{minor}",
			"release/{major}.{minor}", "release/v{major}.{minor}",
			"{major}.{minor}.x", "v{major}.{minor}.x",
		}},
		Dependencies: Dependencies{Manifests: []string{"go.mod"}},
		Publish:      Publish{GitHubRelease: true},
	}
}

func kubernetesDefault() Repo {
	r := Default()
	r.StatusLabels = true
	r.Style.Preset = style.Kubernetes
	r.Publish.Changelog = "CHANGELOG/CHANGELOG-{major}.{minor}.md"
	return r
}

// Rules returns the part of the configuration that judging and rendering need.
func (r Repo) Rules() notes.Rules {
	rules := notes.Rules{
		KindRequired:  r.Kinds.Required,
		KindPrefix:    r.Kinds.Prefix,
		Aliases:       r.Kinds.allAliases(),
		GroupPrefix:   r.Groups.Prefix,
		GroupTitle:    r.Groups.Title,
		TitleFallback: r.Fallback == FallbackTitle,
		StatusLabels:  r.StatusLabels,
	}
	for _, s := range r.Kinds.Sections {
		rules.Sections = append(rules.Sections, notes.Section(s))
	}
	return rules
}

// allAliases adds the project's aliases to those default ones that suit its sections.
func (k Kinds) allAliases() map[string]string {
	known := k.known()
	aliases := map[string]string{}
	for label, kind := range notes.DefaultRules().Aliases {
		switch {
		case slices.Contains(known, label):
			aliases[label] = label
		case slices.Contains(known, kind):
			aliases[label] = kind
		}
	}
	maps.Copy(aliases, k.Aliases)
	return aliases
}

func (k Kinds) known() []string {
	var kinds []string
	for _, s := range k.Sections {
		kinds = append(kinds, s.Kinds...)
	}
	return kinds
}

// Dialect says how an author's descriptions are read: those of exempt bots, and relnote's own, quote other text.
func (r Repo) Dialect(author string, byApp bool) notes.Dialect {
	if byApp || r.Exempt.Author(author) {
		return notes.AsBot
	}
	return notes.AsPerson
}
