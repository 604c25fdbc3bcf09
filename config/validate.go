package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"relnote/notes/style"
)

// validate reports values that have the right type but cannot work, and brings the others into one spelling.
func (r *reader) validate(c *Repo) {
	r.check("kinds.prefix", &c.Kinds.Prefix, optional(plainLine))
	r.validateSections(c.Kinds.Sections)
	r.validateAliases(c.Kinds)
	r.check("groups.prefix", &c.Groups.Prefix, optional(plainLine))
	r.check("groups.title", &c.Groups.Title, title)
	r.checkEach("exempt.authors", c.Exempt.Authors, login)
	r.checkEach("exempt.labels", c.Exempt.Labels, plainLine)
	r.checkEach("exempt.paths", c.Exempt.Paths, glob)
	r.checkEach("style.enforce", c.Style.Enforce, styleRule(c.Style.Preset))
	r.check("draft.branch", &c.Draft.Branch, branch)
	r.check("draft.path", &c.Draft.Path, draftPath)
	r.checkEach("release.branches", c.Release.Branches, releaseBranch)
	r.check("release.tag_prefix", &c.Release.TagPrefix, optional(tagPrefix))
	r.checkEach("dependencies.manifests", c.Dependencies.Manifests, manifest)
	r.check("dependencies.external", &c.Dependencies.External, optional(plainPath))
	r.check("publish.changelog", &c.Publish.Changelog, optional(changelogPath))
}

// check applies a rule to a value, if the file gave it.
func (r *reader) check(key string, value *string, apply rule) {
	line, given := r.lines[key]
	if !given {
		return
	}
	if clean, err := apply(*value); err != nil {
		r.report(line, key, "%s %v", quote(*value), err)
	} else {
		*value = clean
	}
}

func (r *reader) checkEach(key string, values []string, apply rule) {
	for i := range values {
		r.check(itemKey(key, i), &values[i], apply)
	}
}

func (r *reader) validateSections(sections []Section) {
	const key = "kinds.sections"
	line, given := r.lines[key]
	if !given {
		return
	}
	if len(sections) == 0 {
		r.report(line, key, "needs at least one section; leave the key out for the default ones")
	}
	newTitle, newKind := unique(sectionTitle), unique(kindName)
	for i := range sections {
		section, at := &sections[i], itemKey(key, i)
		if _, titled := r.lines[at+".title"]; !titled || len(section.Kinds) == 0 {
			r.report(r.lines[at], at, "a section needs a title and at least one kind, as in {title: Fixes, kinds: [bug]}")
		}
		r.check(at+".title", &section.Title, newTitle)
		r.checkEach(at+".kinds", section.Kinds, newKind)
	}
}

func (r *reader) validateAliases(k Kinds) {
	known := k.known()
	if len(known) == 0 {
		return // The sections have been reported.
	}
	for _, label := range slices.Sorted(maps.Keys(k.Aliases)) {
		kind := k.Aliases[label]
		r.check(entryKey("kinds.aliases", label), &kind, func(kind string) (string, error) {
			kind = strings.ToLower(kind)
			if _, err := plainLine(label); err != nil {
				return "", fmt.Errorf("has a label that %w", err)
			}
			if !slices.Contains(known, kind) {
				return "", errors.New("is not a kind of any section; " + suggest(kind, known))
			}
			return kind, nil
		})
		k.Aliases[label] = kind
	}
}

func styleRule(preset style.Preset) rule {
	return func(name string) (string, error) {
		name = strings.ToLower(name)
		var names []string
		for _, info := range style.Rules() {
			switch {
			case info.Name != name:
				names = append(names, info.Name)
			case preset == info.Preset || preset == style.Kubernetes:
				return name, nil
			default:
				return "", fmt.Errorf("is not in the style preset %s; set style.preset to %s", preset, info.Preset)
			}
		}
		return "", errors.New("is not a style rule; " + suggest(name, names))
	}
}
