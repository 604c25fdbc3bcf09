package style

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

func apply(text string, edits []edit) string {
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:e.start])
		out.WriteString(e.text)
		done = e.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// propose words a finding from the first few edits; format has one %s for their list.
func propose(format string, edits []edit, describe func(edit) string) (string, []edit) {
	const maxExamples = 3
	var examples []string
	for _, e := range edits {
		example := describe(e)
		if slices.Contains(examples, example) {
			continue
		}
		if len(examples) == maxExamples {
			examples = append(examples, "and more")
			break
		}
		examples = append(examples, example)
	}
	if len(examples) == 0 {
		return "", nil
	}
	return fmt.Sprintf(format, strings.Join(examples, ", ")), edits
}

// replacement describes an edit by its new and old text.
func (n *note) replacement(e edit) string {
	return fmt.Sprintf(`"%s" for "%s"`, e.text, n.text[e.start:e.end])
}

// codeName describes an edit that makes a code span by the text in it.
func codeName(e edit) string {
	return strings.Trim(e.text, "`")
}

func upperFirst(s string) string {
	if s == "" || !isLower(s[0]) {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// inCaseOf gives a lower-case word the initial capital of model, if that has one.
func inCaseOf(model, s string) string {
	if isUpper(model[0]) {
		return upperFirst(s)
	}
	return s
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// pattern and wordSet put off their work until the first note, so that an idle server pays nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func wordSet(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for w := range strings.FieldsSeq(list) {
			set[w] = true
		}
		return set
	})
	return func(w string) bool { return set()[w] }
}
