package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"relnote/notes"
)

const (
	maxNameLength = 50 // GitHub's limit for a label
	maxChoices    = 20
)

func (d *decision) unknown(c notes.Command, arg string) string {
	name := strings.TrimPrefix(strings.ToLower(shorten(arg)), strings.ToLower(d.Rules.Prefix(c)))
	if c.Subject() == notes.CommandKind {
		return fmt.Sprintf("There is no kind “%s”. %s", name, d.choices(c, name))
	}
	return fmt.Sprintf("This repository has no label “%s%s”. %s", d.Rules.Prefix(c), name, d.choices(c, name))
}

// choices names the valid arguments of a command, and first the one nearest to a wrong one.
func (d *decision) choices(c notes.Command, wrong string) string {
	names := d.validNames(c)
	if len(names) == 0 {
		return fmt.Sprintf("No label starts with “%s”; a maintainer can create one.", d.Rules.Prefix(c))
	}
	var sentences []string
	if wrong != "" {
		sentences = append(sentences, fmt.Sprintf("Did you mean “/%s %s”?", c.Name, nearest(wrong, names)))
	}
	if len(names) <= maxChoices {
		sentences = append(sentences, "The choices are: "+strings.Join(names, ", ")+".")
	} else {
		sentences = append(sentences, fmt.Sprintf("The choices are the labels that start with “%s”.", d.Rules.Prefix(c)))
	}
	return strings.Join(sentences, " ")
}

func (d *decision) validNames(c notes.Command) []string {
	if c.Subject() == notes.CommandKind {
		return d.Rules.Kinds()
	}
	var names []string
	for _, label := range d.available.Names() {
		if name, ok := strings.CutPrefix(strings.ToLower(label), strings.ToLower(d.Rules.Prefix(c))); ok {
			names = append(names, name)
		}
	}
	return names
}

// nearest prefers a name that starts like the wrong one, so that "docs" leads to "documentation".
func nearest(wrong string, names []string) string {
	const stem = 3
	distance := func(name string) int {
		edits := levenshtein.ComputeDistance(wrong, name)
		if edits > 2 && (len(wrong) < stem || !strings.HasPrefix(name, wrong[:stem])) {
			edits += maxNameLength
		}
		return edits
	}
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}

func shorten(name string) string {
	if runes := []rune(name); len(runes) > maxNameLength {
		return string(runes[:maxNameLength]) + "…"
	}
	return name
}
