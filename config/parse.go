package config

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxSize is the largest file that Parse reads, in bytes.
	MaxSize = 64 << 10
	// maxValues and maxValueSize bound the work that YAML aliases can multiply.
	maxValues    = 2000
	maxValueSize = 255
	// maxProblems is as many annotations as a check run takes at once.
	maxProblems = 50
)

// Parse reads a configuration file. Keys that are absent or empty keep their
// defaults. Any error is an *Error.
func Parse(data []byte) (Repo, error) {
	if len(data) > MaxSize {
		return Repo{}, errorAt(1, "the file is larger than the limit of %d KiB", MaxSize>>10)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Repo{}, errorAt(1, "the file is not text: %v", err)
	}
	roots, err := documents(text)
	switch {
	case err != nil:
		return Repo{}, syntaxError(text, err)
	case len(roots) == 0:
		return Default(), nil
	case len(roots) > 1:
		return Repo{}, errorAt(roots[1].Line, `a second YAML document starts here; remove the "---" before it`)
	}

	repo, r := readOnto(Default(), roots[0])
	if repo.Preset == PresetKubernetes {
		repo, r = readOnto(kubernetesDefault(), roots[0])
	}
	if r.values > maxValues {
		return Repo{}, errorAt(1, "the file holds more than the limit of %d values, counting each use of an alias", maxValues)
	}
	r.validate(&repo)
	if len(r.problems) > 0 {
		slices.SortStableFunc(r.problems, func(a, b Problem) int { return a.Line - b.Line })
		return Repo{}, &Error{r.problems[:min(len(r.problems), maxProblems)]}
	}
	return repo, nil
}

func readOnto(repo Repo, root *yaml.Node) (Repo, *reader) {
	r := &reader{lines: map[string]int{}}
	r.read(root, reflect.ValueOf(&repo).Elem(), "", nil)
	return repo, r
}

// documents returns the root of each YAML document that is not empty.
func documents(text []byte) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isEmpty(root) {
			roots = append(roots, root)
		}
	}
}

// syntaxError blames the first line up to which the text fails in the same way.
// The library's own number is absent from some errors, and in others is that of the enclosing block.
func syntaxError(text []byte, err error) *Error {
	lines := slices.Collect(bytes.Lines(text))
	last := sort.Search(len(lines)-1, func(i int) bool {
		_, partial := documents(bytes.Join(lines[:i+1], nil))
		return partial != nil && partial.Error() == err.Error()
	})
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	hint := "indent with spaces, and quote text that holds any of * { } [ ]"
	if strings.Contains(reason, "UTF-8") || strings.Contains(reason, "control characters") {
		hint = "save the file as UTF-8"
	}
	return errorAt(last+1, "not valid YAML: %s (%s)", clip(reason), hint)
}
