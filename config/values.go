package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"relnote/notes"
)

// maxAlternatives bounds a glob's {a,b} groups, whose cost multiplies.
const maxAlternatives = 3

// A rule returns a value in its clean spelling, or an error that reads as the rest of a sentence about it.
type rule func(value string) (string, error)

func optional(apply rule) rule {
	return func(value string) (string, error) {
		if value == "" {
			return "", nil
		}
		return apply(value)
	}
}

// unique returns a rule that also refuses a value that it has seen before.
func unique(apply rule) rule {
	seen := map[string]bool{}
	return func(value string) (string, error) {
		value, err := apply(value)
		folded := strings.ToLower(value)
		if err == nil && seen[folded] {
			err = errors.New("is listed twice")
		}
		seen[folded] = true
		return value, err
	}
}

func plainLine(text string) (string, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return "", errors.New("must not be empty")
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", errors.New("must be one line without control characters")
	}
	return text, nil
}

// title admits only text that a draft can hold as it is, and be read back by.
func title(text string) (string, error) {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, "<>[]`\\") || strings.HasPrefix(text, "#") || strings.HasSuffix(text, " #") {
		return "", errors.New("must be plain text, without < > [ ] ` \\ or a heading's #")
	}
	return plainLine(text)
}

func sectionTitle(text string) (string, error) {
	if notes.HasName([]string{"Uncategorized", "Urgent Upgrade Notes"}, strings.TrimSpace(text)) {
		return "", errors.New("is a heading that relnote fills by itself; choose another title")
	}
	return title(text)
}

func kindName(name string) (string, error) {
	if strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("-_.", r)
	}) {
		return "", errors.New("must be one word of letters, digits and - _ . without the prefix; kinds.aliases maps other labels to it")
	}
	return plainLine(strings.ToLower(name))
}

func login(name string) (string, error) {
	name = strings.TrimPrefix(name, "@")
	if strings.ContainsAny(strings.TrimSuffix(strings.ToLower(name), "[bot]"), " /*?,[]@") {
		return "", errors.New(`is not a login such as "maintainer" or "dependabot[bot]"`)
	}
	return plainLine(name)
}

func glob(pattern string) (string, error) {
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	switch {
	case !doublestar.ValidatePattern(pattern):
		return "", errors.New("is not a valid glob; close each [ and {")
	case strings.HasPrefix(pattern, "!"):
		return "", errors.New("is negated, which is not supported")
	case strings.HasSuffix(pattern, "/"):
		return "", fmt.Errorf("matches no file; did you mean %s?", quote(pattern+"**"))
	case strings.Count(pattern, "{") > maxAlternatives:
		return "", fmt.Errorf("has more than %d {a,b} groups", maxAlternatives)
	}
	return plainLine(pattern)
}

// validRef follows git-check-ref-format.
func validRef(name string) bool {
	badPart := func(part string) bool {
		return part == "" || strings.HasPrefix(part, ".") || strings.HasSuffix(part, ".lock")
	}
	return !slices.ContainsFunc(strings.Split(name, "/"), badPart) &&
		!strings.ContainsAny(name, ` ~^:?*[\`) &&
		!strings.Contains(name, "..") && !strings.Contains(name, "@{") &&
		!strings.HasPrefix(name, "-") && !strings.HasSuffix(name, ".") &&
		name != "@" && name != "HEAD"
}

const refAdvice = `Git allows no space, "..", empty part or any of ~ ^ : ? * [ \`

func branch(name string) (string, error) {
	switch {
	case strings.HasPrefix(name, "refs/"):
		return "", errors.New(`must be the branch's name alone, without "refs/heads/"`)
	case !validRef(name):
		return "", errors.New("is not a valid branch name; " + refAdvice)
	}
	if err := placeholders(name); err != nil {
		return "", err
	}
	return plainLine(name)
}

func releaseBranch(template string) (string, error) {
	if err := placeholders(template, "{major}", "{minor}"); err != nil {
		return "", err
	}
	if strings.Count(template, "{major}") != 1 || strings.Count(template, "{minor}") != 1 || strings.Contains(template, "}{") {
		return "", errors.New(`must hold {major} and {minor}, once each and apart, as in "release-{major}.{minor}"`)
	}
	_, err := branch(strings.NewReplacer("{major}", "1", "{minor}", "2").Replace(template))
	return template, err
}

func tagPrefix(prefix string) (string, error) {
	if !validRef(prefix + "v1.2.3") {
		return "", errors.New("cannot start a tag; " + refAdvice)
	}
	if err := placeholders(prefix); err != nil {
		return "", err
	}
	return plainLine(prefix)
}

// placeholders refuses any braces but the allowed ones.
func placeholders(text string, allowed ...string) error {
	for _, name := range allowed {
		text = strings.ReplaceAll(text, name, "_")
	}
	start := strings.IndexAny(text, "{}")
	switch {
	case start < 0:
		return nil
	case len(allowed) == 0:
		return errors.New("takes no {placeholder}")
	}
	wrong := strings.SplitAfterN(text[start:], "}", 2)[0]
	return fmt.Errorf("holds the unknown placeholder %s; %s", quote(wrong), suggest(wrong, allowed))
}

func filePath(name string, allowed ...string) (string, error) {
	name = strings.TrimPrefix(name, "./")
	switch {
	case !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`):
		return "", errors.New(`must be a file's path from the repository's root, with / between folders and no ".."`)
	case notes.HasName(strings.Split(name, "/"), ".git"):
		return "", errors.New("must not be inside .git")
	case strings.ContainsAny(name, "*?"):
		return "", errors.New("must name one file, not a glob")
	}
	if err := placeholders(name, allowed...); err != nil {
		return "", err
	}
	return plainLine(name)
}

func plainPath(name string) (string, error) { return filePath(name) }

func changelogPath(name string) (string, error) {
	return filePath(name, "{major}", "{minor}", "{release}")
}

func manifest(name string) (string, error) {
	if formats := []string{"go.mod", "package.json"}; !slices.Contains(formats, path.Base(name)) {
		return "", errors.New("is not a manifest that relnote reads; " + suggest(path.Base(name), formats))
	}
	return filePath(name)
}

// draftPath bounds how deep {release} lies, so that one request can list all drafts.
func draftPath(name string) (string, error) {
	name, err := filePath(name, "{release}")
	_, below, _ := strings.Cut(name, "{release}")
	switch {
	case err != nil:
		return "", err
	case strings.Count(name, "{release}") != 1:
		return "", errors.New(`must hold {release} once, as in "release-notes/{release}.md"`)
	case !strings.HasSuffix(name, ".md"):
		return "", errors.New(`must end in ".md"`)
	case strings.Count(below, "/") > 2:
		return "", errors.New("must hold {release} in the file's name or in one of its last two folders")
	}
	return name, nil
}
