package notes

import (
	"slices"
	"strings"
)

// The names of the slash commands. The first three also have a form that starts with "remove-".
const (
	CommandKind  = "kind"
	CommandGroup = "sig"
	CommandArea  = "area"
	CommandNone  = "release-note-none"
	CommandEdit  = "release-note-edit"
)

const removePrefix = "remove-"

// Command is one of relnote's slash commands, found on a line of its own.
type Command struct {
	// Name is in lower case, without the slash.
	Name string   `json:"name"`
	Args []string `json:"args,omitempty"`
	// Block holds the blocks that follow a /release-note-edit.
	Block []Block `json:"block,omitempty"`
}

// Subject returns the command's name without "remove-".
func (c Command) Subject() string { return strings.TrimPrefix(c.Name, removePrefix) }

// Removes reports whether the command takes labels off.
func (c Command) Removes() bool { return strings.HasPrefix(c.Name, removePrefix) }

func parseCommand(line string) (Command, bool) {
	line, ok := strings.CutPrefix(line, "/")
	if !ok {
		return Command{}, false
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return r == ',' || isBlankRune(r) })
	if len(words) == 0 || !strings.HasPrefix(line, words[0]) {
		return Command{}, false
	}
	c := Command{Name: strings.ToLower(words[0])}
	switch c.Subject() {
	case CommandKind, CommandGroup, CommandArea:
		for _, word := range words[1:] {
			if arg := strings.TrimRight(strings.Trim(word, "`\"'"), "`\"'.;"); arg != "" {
				c.Args = append(c.Args, strings.ToValidUTF8(arg, "\uFFFD"))
			}
		}
		return c, true
	case CommandNone:
		return c, !c.Removes() && len(words) == 1
	case CommandEdit:
		return c, !c.Removes()
	}
	return Command{}, false
}

// Prefix returns the prefix of the labels that a /kind, /sig or /area command is about.
func (r Rules) Prefix(c Command) string {
	switch c.Subject() {
	case CommandKind:
		return r.KindPrefix
	case CommandGroup:
		return r.GroupPrefix
	}
	return AreaPrefix
}

// LabelFor returns the label that an argument of a /kind, /sig or /area command names, with or
// without its prefix. It fails for an unknown kind.
func (r Rules) LabelFor(c Command, arg string) (label string, ok bool) {
	prefix := r.Prefix(c)
	name, _ := cutPrefixFold(arg, prefix)
	if c.Subject() != CommandKind {
		return prefix + strings.ToLower(name), name != ""
	}
	kind, ok := r.KindNamed(name)
	return prefix + kind, ok
}

// NoneRefusal returns a function that says why /release-note-none cannot apply to a pull request
// with these blocks, given its labels at that point, or returns "".
func (r Rules) NoneRefusal(blocks []Block) func(*LabelSet) string {
	hasNote := slices.ContainsFunc(blocks, Block.IsNote)
	unfinished := slices.ContainsFunc(blocks, func(b Block) bool { return b.Unclosed || b.isPlaceholder() })
	deprecates := slices.Contains(r.kindsOf(blocks, nil), kindDeprecation)
	return func(labels *LabelSet) string {
		switch {
		case hasNote:
			return "The description has a release note. If users will notice nothing, replace its text with NONE."
		case unfinished:
			return "The description has a placeholder or an unclosed release-note block, which would still fail. Make that a block that says NONE."
		case deprecates, labels.Has(r.KindPrefix + kindDeprecation):
			return deprecationNeedsNote
		}
		return ""
	}
}
