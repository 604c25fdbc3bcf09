package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reader fills a Repo from YAML nodes. Unlike the library's strict mode, it
// names keys as users wrote them, and remembers their lines for validate.
type reader struct {
	// lines has the line of each key that was read, such as "kinds.sections[0].title".
	lines    map[string]int
	problems []Problem
	values   int
}

func (r *reader) report(line int, key, format string, args ...any) {
	if key != "" {
		key += ": "
	}
	r.problems = append(r.problems, Problem{line, key + fmt.Sprintf(format, args...)})
}

func isEmpty(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// read stores n in v and reports whether it did. Any choices are all the values that v may take.
func (r *reader) read(n *yaml.Node, v reflect.Value, key string, choices []string) bool {
	line := n.Line
	n = resolved(n)
	if !r.withinLimits(n, line, key) || isEmpty(n) {
		return false
	}
	if want, ok := fits(n, v.Kind()); !ok {
		if choices != nil {
			want = "one of " + strings.Join(choices, ", ")
		}
		r.report(line, key, "expected %s, found %s", want, describe(n))
		return false
	}
	switch v.Kind() {
	case reflect.Struct:
		r.readStruct(n, v, key)
	case reflect.Map:
		r.readMap(n, v, key)
	case reflect.Slice:
		r.readList(n, v, key)
	case reflect.Bool:
		var on bool
		if n.Decode(&on) != nil {
			r.report(line, key, "expected true or false, found %s", describe(n))
			return false
		}
		v.SetBool(on)
	default:
		text := n.Value
		if choices != nil {
			if text = strings.ToLower(text); !slices.Contains(choices, text) {
				r.report(line, key, "unknown value %s; %s", quote(n.Value), suggest(text, choices))
				return false
			}
		}
		v.SetString(text)
	}
	r.lines[key] = line
	return true
}

func (r *reader) withinLimits(n *yaml.Node, line int, key string) bool {
	if r.values++; r.values > maxValues {
		return false // Parse reports this once.
	}
	if len(n.Value) > maxValueSize {
		r.report(line, key, "the text is longer than the limit of %d bytes", maxValueSize)
		return false
	}
	return true
}

func fits(n *yaml.Node, kind reflect.Kind) (want string, ok bool) {
	switch kind {
	case reflect.Struct, reflect.Map:
		return "keys with values", n.Kind == yaml.MappingNode
	case reflect.Slice:
		return "a list such as [a, b]", n.Kind == yaml.SequenceNode
	case reflect.Bool:
		return "true or false", n.Kind == yaml.ScalarNode
	default:
		return "text", n.Kind == yaml.ScalarNode && n.ShortTag() != "!!bool"
	}
}

func describe(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "keys with values"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.ShortTag() == "!!bool":
		return clip(n.Value)
	default:
		return "the text " + quote(n.Value)
	}
}

// eachPair visits a mapping's entries, and reports those whose key is repeated in any case.
func (r *reader) eachPair(n *yaml.Node, key string, visit func(name, value *yaml.Node)) {
	first := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		name := resolved(pair[0])
		if !r.withinLimits(name, name.Line, key) {
			continue
		}
		folded := strings.ToLower(name.Value)
		switch line, seen := first[folded]; {
		case name.Kind != yaml.ScalarNode:
			r.report(name.Line, key, "expected a key, found %s", describe(name))
		case seen:
			r.report(name.Line, key, "%s is set twice, first on line %d", quote(name.Value), line)
		default:
			first[folded] = name.Line
			visit(name, pair[1])
		}
	}
}

func (r *reader) readStruct(n *yaml.Node, v reflect.Value, key string) {
	names := keysOf(v.Type())
	r.eachPair(n, key, func(name, value *yaml.Node) {
		i := slices.Index(names, name.Value)
		if i < 0 {
			r.report(name.Line, key, "unknown key %s; %s", quote(name.Value), adviseOnKey(name.Value, names))
			return
		}
		r.read(value, v.Field(i), strings.TrimPrefix(key+"."+name.Value, "."), choicesOf(v.Type().Field(i)))
	})
}

// readMap reads names of labels, which have no case.
func (r *reader) readMap(n *yaml.Node, v reflect.Value, key string) {
	v.Set(reflect.MakeMap(v.Type()))
	r.eachPair(n, key, func(name, value *yaml.Node) {
		label, element := strings.ToLower(name.Value), reflect.New(v.Type().Elem()).Elem()
		if r.read(value, element, entryKey(key, label), nil) {
			v.SetMapIndex(reflect.ValueOf(label), element)
		}
	})
}

func (r *reader) readList(n *yaml.Node, v reflect.Value, key string) {
	v.SetZero()
	for _, item := range n.Content {
		element := reflect.New(v.Type().Elem()).Elem()
		if r.read(item, element, itemKey(key, v.Len()), nil) {
			v.Set(reflect.Append(v, element))
		}
	}
}

func itemKey(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

func entryKey(mapping, name string) string { return mapping + "[" + quote(name) + "]" }

func keysOf(t reflect.Type) []string {
	names := make([]string, t.NumField())
	for i := range names {
		names[i] = t.Field(i).Tag.Get("yaml")
	}
	return names
}

func choicesOf(f reflect.StructField) []string {
	var choices []string
	for option := range strings.SplitSeq(f.Tag.Get("jsonschema"), ",") {
		if choice, ok := strings.CutPrefix(option, "enum="); ok {
			choices = append(choices, choice)
		}
	}
	return choices
}

// adviseOnKey recognises a key that is only indented wrongly, before it looks for a misspelling.
func adviseOnKey(name string, valid []string) string {
	var homes []string
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Repo]()) {
		switch key := f.Tag.Get("yaml"); {
		case key == name:
			homes = append(homes, "at the top level")
		case f.Type.Kind() == reflect.Struct && slices.Contains(keysOf(f.Type), name):
			homes = append(homes, "under "+quote(key))
		}
	}
	if len(homes) > 0 {
		return "it belongs " + strings.Join(homes, " or ") + ", or " + suggest(name, valid)
	}
	return suggest(name, valid)
}
