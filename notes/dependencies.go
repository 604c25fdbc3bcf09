package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"relnote/notes/markup"
)

// Manifest is a file that lists dependencies, at the previous release and now. Nil means absent.
type Manifest struct {
	Path          string
	Before, After []byte
}

// Dependencies is what changed in a release's manifests. The zero value shows no section.
type Dependencies struct {
	// Compared says that there was a manifest, so that the section is shown even without a change.
	Compared                bool
	Added, Changed, Removed []Dependency
	// External lists every external dependency, changed or not.
	External []Dependency
}

// Dependency is one name with its versions. From is "" if it is new, and To if it is gone.
type Dependency struct {
	Name, From, To string
	// URL shows the version or the difference, if the code is on github.com.
	URL string
}

// CompareDependencies returns the differences of go.mod and package.json files, taken together, and
// those of an optional dependencies.yaml.
func CompareDependencies(manifests []Manifest, external *Manifest) (Dependencies, error) {
	var d Dependencies
	var all []Dependency
	for _, m := range manifests {
		if m.Before == nil && m.After == nil {
			continue
		}
		read, err := manifestReader(m.Path)
		if err != nil {
			return Dependencies{}, err
		}
		listed, err := m.compare(read)
		if err != nil {
			return Dependencies{}, err
		}
		d.Compared, all = true, append(all, listed...)
	}
	for _, dep := range sortedDependencies(all) {
		switch {
		case dep.From == dep.To:
		case dep.From == "":
			d.Added = append(d.Added, dep)
		case dep.To == "":
			d.Removed = append(d.Removed, dep)
		default:
			d.Changed = append(d.Changed, dep)
		}
	}
	if external != nil {
		listed, err := external.compare(readExternalPins)
		if err != nil {
			return Dependencies{}, err
		}
		d.External = sortedDependencies(listed)
	}
	return d, nil
}

func (m Manifest) compare(read pinReader) ([]Dependency, error) {
	var sides [2]map[string]versionPin
	for i, data := range [][]byte{m.Before, m.After} {
		if data == nil {
			continue
		}
		var err error
		if sides[i], err = read(m.Path, withoutBOM(data)); err != nil {
			return nil, fmt.Errorf("reading %s %s: %w", m.Path, []string{"of the previous release", "of this release"}[i], err)
		}
	}
	var listed []Dependency
	for _, side := range sides {
		for name := range side {
			if from, to := sides[0][name], sides[1][name]; !from.local && !to.local {
				listed = append(listed, Dependency{name, from.label, to.label, from.linkTo(to)})
			}
		}
	}
	return listed, nil
}

// sortedDependencies also drops repeats.
func sortedDependencies(list []Dependency) []Dependency {
	slices.SortFunc(list, func(a, b Dependency) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.From, b.From), strings.Compare(a.To, b.To), strings.Compare(a.URL, b.URL))
	})
	return slices.Compact(list)
}

// Markdown returns the Dependencies section without a final newline, or "" if nothing was compared.
func (d Dependencies) Markdown() string {
	if !d.Compared {
		return ""
	}
	lines := []string{HeadingLine(2, DependenciesHeading)}
	for i, list := range [][]Dependency{d.Added, d.Changed, d.Removed} {
		lines = append(lines, "", HeadingLine(3, DependencySubheadings()[i]))
		if len(list) == 0 {
			lines = append(lines, "_Nothing has changed._")
		}
		for _, dep := range list {
			lines = append(lines, "- "+dep.Markdown())
		}
	}
	return strings.Join(lines, "\n")
}

// DependencySubheadings returns the titles under DependenciesHeading, in order.
func DependencySubheadings() []string { return []string{"Added", "Changed", "Removed"} }

// ExternalMarkdown returns the External Dependencies section without a final newline, or "".
func (d Dependencies) ExternalMarkdown() string {
	if len(d.External) == 0 {
		return ""
	}
	lines := []string{HeadingLine(2, ExternalHeading), ""}
	for _, dep := range d.External {
		line := "- " + dep.Markdown()
		switch {
		case dep.From == "":
			line += " (added)"
		case dep.To == "":
			line += " (removed)"
		case dep.From == dep.To:
			line += " (unchanged)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// Markdown returns the dependency's line without its bullet.
func (d Dependency) Markdown() string {
	versions := markup.Literal(cmp.Or(d.To, d.From))
	if d.From != "" && d.To != "" && d.From != d.To {
		versions = markup.Literal(d.From) + " → " + versions
	}
	if d.URL != "" {
		versions = markup.Link(versions, d.URL)
	}
	name := markup.Escape(d.Name)
	if strings.HasPrefix(d.Name, "@") { // an npm scope, which readers will want to copy
		name = markup.Literal(d.Name)
	}
	return name + ": " + versions
}
