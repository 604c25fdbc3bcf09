package notes

import (
	"maps"
	"slices"
	"strings"
)

const kindDeprecation = "deprecation"

// Kinds returns the known kinds, sorted.
func (r Rules) Kinds() []string {
	var kinds []string
	for _, section := range r.Sections {
		kinds = append(kinds, section.Kinds...)
	}
	return sortedSet(kinds)
}

// KindNamed returns the known kind that a name or an alias stands for, in any case.
func (r Rules) KindNamed(name string) (kind string, ok bool) {
	name = strings.ToLower(name)
	for _, kind := range []string{name, r.Aliases[name]} {
		if slices.ContainsFunc(r.Sections, func(s Section) bool { return slices.Contains(s.Kinds, kind) }) {
			return kind, true
		}
	}
	return "", false
}

// KindOf returns the known kind that a label gives.
func (r Rules) KindOf(label string) (kind string, ok bool) {
	if kind, ok := r.KindNamed(r.Aliases[strings.ToLower(label)]); ok {
		return kind, true
	}
	if name, ok := cutPrefixFold(label, r.KindPrefix); ok {
		return r.KindNamed(strings.TrimSpace(name))
	}
	return "", false
}

// Bears reports whether a label could change a Result, or is one that StatusLabels keeps.
func (r Rules) Bears(label string) bool {
	switch strings.ToLower(label) {
	case LabelNone, LabelActionRequired:
		return true
	case LabelNote, LabelNoteNeeded, LabelKindNeeded:
		return r.StatusLabels
	}
	_, isKind := r.KindOf(label)
	labels := []string{label}
	return isKind || len(namesUnder(r.GroupPrefix, labels)) > 0 || len(namesUnder(AreaPrefix, labels)) > 0
}

// LabelKey is equal for labels that mean the same, such as "enhancement" and "Kind/Feature".
func (r Rules) LabelKey(label string) string {
	if kind, ok := r.KindOf(label); ok {
		label = r.KindPrefix + kind
	}
	return strings.ToLower(label)
}

// kindsOf returns the kinds that labels and typed blocks give, sorted.
func (r Rules) kindsOf(blocks []Block, labels []string) []string {
	var kinds []string
	for _, label := range labels {
		if kind, ok := r.KindOf(label); ok {
			kinds = append(kinds, kind)
		}
	}
	hasNote := slices.ContainsFunc(blocks, Block.IsNote)
	for _, b := range blocks {
		if kind, ok := r.KindNamed(b.Type); ok && b.Text != "" && (!hasNote || !b.isNone()) {
			kinds = append(kinds, kind)
		}
	}
	return sortedSet(kinds)
}

// namesUnder returns the labels that have the prefix, without it, in lower case and sorted.
func namesUnder(prefix string, labels []string) []string {
	var names []string
	for _, label := range labels {
		if name, ok := cutPrefixFold(label, prefix); ok && prefix != "" && trimBlank(name) != "" {
			names = append(names, strings.ToLower(trimBlank(name)))
		}
	}
	return sortedSet(names)
}

func sortedSet(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}

// HasName reports whether name is among names in any letter case, as GitHub compares labels and logins.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// LabelSet holds labels by their meaning: see Rules.LabelKey.
type LabelSet struct {
	rules Rules
	names map[string][]string
}

// NewLabelSet returns a set of the labels.
func NewLabelSet(labels []string, r Rules) *LabelSet {
	s := &LabelSet{rules: r, names: map[string][]string{}}
	for _, label := range labels {
		key := r.LabelKey(label)
		s.names[key] = append(s.names[key], label)
	}
	return s
}

// Spellings returns the set's labels that mean the same as label.
func (s *LabelSet) Spellings(label string) []string { return s.names[s.rules.LabelKey(label)] }

// Has reports whether one of the set's labels means the same as label.
func (s *LabelSet) Has(label string) bool { return len(s.Spellings(label)) > 0 }

// Add adds the label unless the set has its meaning already.
func (s *LabelSet) Add(label string) {
	if !s.Has(label) {
		s.Set(label, []string{label})
	}
}

// Remove takes out every label that means the same as label.
func (s *LabelSet) Remove(label string) { s.Set(label, nil) }

// Set replaces the labels that mean the same as label.
func (s *LabelSet) Set(label string, spellings []string) {
	s.names[s.rules.LabelKey(label)] = spellings
}

// Names returns the labels, sorted.
func (s *LabelSet) Names() []string {
	return sortedSet(slices.Concat(slices.Collect(maps.Values(s.names))...))
}
