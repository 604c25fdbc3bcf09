package config

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"relnote/notes"
	"relnote/notes/style"
)

func everyKey(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/every-key.yml")
	require.NoError(t, err)
	return []byte(strings.ReplaceAll(string(data), "\r\n", "\n"))
}

func parsed(t *testing.T, text string) Repo {
	t.Helper()
	repo, err := Parse([]byte(text))
	require.NoError(t, err, text)
	return repo
}

func problems(t *testing.T, text string) []Problem {
	t.Helper()
	_, err := Parse([]byte(text))
	var invalid *Error
	require.ErrorAs(t, err, &invalid, text)
	return invalid.Problems
}

func TestEveryKey(t *testing.T) {
	assert.Equal(t, Repo{
		Preset: "kubernetes", Report: "comment", Fallback: "title",
		Kinds: Kinds{
			Required: notes.WithNote, Prefix: "type: ", Aliases: map[string]string{"crash": "fix"},
			Sections: []Section{{"Nouveautés", []string{"feature"}}, {"Fixes", []string{"fix", "security"}}},
		},
		Groups:       Groups{"team/", "Team"},
		Exempt:       Exempt{[]string{"release-robot[bot]"}, []string{"skip-note"}, []string{"docs/**", "*.{md,txt}"}},
		Style:        Style{style.Basic, []string{"period"}},
		Draft:        Draft{"notes", "releases/{release}/notes.md", true},
		Release:      Release{"patch", []string{"stable-{major}.{minor}"}, "api/"},
		Dependencies: Dependencies{[]string{"api/go.mod", "web/package.json"}, "build/dependencies.yaml"},
		Publish:      Publish{false, "CHANGELOG.md"},
	}, parsed(t, string(everyKey(t))))
}

func TestNothingSetGivesTheDefaults(t *testing.T) {
	for _, text := range []string{
		"", "\n\n", "\ufeff", "# Later.\r\n", "---\n", "---\n# Later.\n...\n", "{}", "~",
		"kinds:\nenforce:\ndraft:\n  branch:\nexempt:\n  authors:\n    # - maintainer\n", "enabled: true\n---\n",
	} {
		assert.Equal(t, Default(), parsed(t, text), "%q", text)
	}
	assert.Equal(t, notes.DefaultRules(), Default().Rules())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := string(everyKey(t))
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		crlf, "\ufeff" + crlf, little, big, "---\n" + clean, strings.TrimSpace(clean), strings.ReplaceAll(clean, "\n", "  \n\n"),
	} {
		assert.Equal(t, parsed(t, clean), parsed(t, text))
	}
}

func TestOtherSpellings(t *testing.T) {
	for text, clean := range map[string]string{
		"report: Check\nenforce: no":                    "report: check\nenforce: false",
		"preset: Kubernetes":                            "preset: kubernetes",
		"draft: {branch: 2027, path: './{release}.md'}": "draft: {branch: '2027', path: '{release}.md'}",
		"exempt: {authors: ['@robot'], paths: [/a/*]}":  "exempt: {authors: [robot], paths: [a/*]}",
		"exempt: {authors: &l [a], labels: *l}":         "exempt: {authors: [a], labels: [a]}",
		"exempt:\n labels:\n  - a\n  -\n":               "exempt: {labels: [a]}",
		"kinds: {aliases: {Crash: BUG}}":                "kinds: {aliases: {crash: bug}}",
	} {
		assert.Equal(t, parsed(t, clean), parsed(t, text), text)
	}
}

func TestExplicitKeysBeatThePresetInAnyOrder(t *testing.T) {
	preset := parsed(t, "preset: kubernetes")
	assert.True(t, preset.Rules().StatusLabels)
	assert.Equal(t, style.Kubernetes, preset.Style.Preset)
	assert.Equal(t, "CHANGELOG/CHANGELOG-{major}.{minor}.md", preset.Publish.Changelog)

	const keys = "status_labels: false\npublish: {changelog: ''}\nstyle: {enforce: [past-tense]}\n"
	want := preset
	want.StatusLabels, want.Publish.Changelog, want.Style.Enforce = false, "", []string{"past-tense"}
	assert.Equal(t, want, parsed(t, keys+"preset: kubernetes"))
	assert.Equal(t, want, parsed(t, "preset: kubernetes\n"+keys))
}

func TestDefaultAliasesFollowTheSections(t *testing.T) {
	assert.Equal(t, map[string]string{"bug": "regression", "crash": "bug", "documentation": "documentation", "enhancement": "feature"},
		parsed(t, "kinds: {aliases: {crash: bug, bug: regression}}").Rules().Aliases)
	assert.Equal(t, map[string]string{"enhancement": "enhancement"},
		parsed(t, "kinds: {sections: [{title: New, kinds: [enhancement]}]}").Rules().Aliases)
}

func TestExempt(t *testing.T) {
	e := parsed(t, "exempt: {labels: [Skip], paths: ['docs/**', '*.md']}").Exempt
	assert.True(t, e.Author("Dependabot[bot]"))
	assert.False(t, e.Author("dependabot"), "a person may have that name")
	assert.True(t, e.Label("skip"))
	assert.True(t, e.Path("docs/a/b.png"))
	assert.True(t, e.Path("README.md"))
	assert.False(t, e.Path("api/README.md"))
	assert.False(t, parsed(t, "exempt: {authors: []}").Exempt.Author("dependabot[bot]"))
}

func TestEachProblemHasItsLineAndCause(t *testing.T) {
	// The fault is always on the last line.
	for text, want := range map[string]string{
		"enfroce: true":                         `unknown key "enfroce"; did you mean "enforce"?`,
		"draft:\n  brunch: x":                   `draft: unknown key "brunch"; did you mean "branch"?`,
		"draft:\nbranch: x":                     `it belongs under "draft"`,
		"report: both\nreport: check":           "is set twice",
		"report: coment":                        `did you mean "comment"?`,
		"report: false":                         "expected one of both, check, comment, found false",
		"enforce: maybe":                        "expected true or false",
		"exempt:\n  labels: skip":               "expected a list",
		"kinds: [bug]":                          "expected keys with values, found a list",
		"just words":                            "expected keys with values",
		"publish: {changelog: true}":            "expected text",
		"enabled: true\n---\nreport: check":     "second YAML document",
		"enforce: [":                            "not valid YAML",
		"report: check\nkinds: {prefix: a":      "not valid YAML",
		"draft:\n\tbranch: x":                   "indent with spaces",
		"draft:\n  branch: x\n path: y":         "not valid YAML",
		"report: check\nexempt: {paths: [*md]}": "quote text",
		"report: check\n# caf\xe9 noir":         "save the file as UTF-8",
		"exempt:\n paths:\n - a\n - 'b/['":      "not a valid glob",
		"exempt: {paths: [docs/]}":              `did you mean "docs/**"?`,
		"exempt: {paths: ['!a']}":               "negated",
		"exempt: {paths: ['{a}{b}{c}{d}']}":     "more than 3",
		"exempt: {authors: ['*[bot]']}":         "not a login",
		"groups: {title: ''}":                   "must not be empty",
		`groups: {title: "a\nb"}`:               "one line",
		"draft: {branch: my notes}":             "not a valid branch name",
		"draft: {branch: a..b}":                 "not a valid branch name",
		"draft: {branch: ''}":                   "not a valid branch name",
		"draft: {branch: refs/heads/a}":         "name alone",
		"draft: {branch: 'n/{release}'}":        "takes no {placeholder}",
		"draft: {path: notes.md}":               "{release} once",
		"draft: {path: '{relase}.md'}":          `did you mean "{release}"?`,
		"draft: {path: '{release}.txt'}":        `end in ".md"`,
		"draft: {path: '../{release}.md'}":      "from the repository's root",
		"draft: {path: '/{release}.md'}":        "from the repository's root",
		"draft: {path: '.git/{release}.md'}":    "inside .git",
		"draft: {path: '{release}/a/b/c.md'}":   "last two folders",
		"release: {branches: ['release-*']}":    "{major} and {minor}",
		"release: {tag_prefix: 'a b'}":          "cannot start a tag",
		"dependencies: {manifests: [go.sum]}":   `did you mean "go.mod"?`,
		"publish: {changelog: '{version}.md'}":  "unknown placeholder",
		"style: {enforce: [perod]}":             `did you mean "period"?`,
		"style: {enforce: [past-tense]}":        "set style.preset to kubernetes",
		"kinds:\n aliases:\n  crash: bugg":      `did you mean "bug"?`,
		"kinds: {sections: []}":                 "at least one section",

		"kinds:\n sections:\n - title: New":                                        "a title and at least one kind",
		"kinds:\n sections:\n - {title: A, kinds: [a]}\n - {title: B, kinds: [A]}": "listed twice",
		"kinds: {sections: [{title: Uncategorized, kinds: [a]}]}":                  "another title",
		"kinds: {sections: [{title: '<!--', kinds: [a]}]}":                         "plain text",
		"kinds: {sections: [{title: A, kinds: [kind/a]}]}":                         "without the prefix",
	} {
		for _, before := range []string{"", "# A remark.\r\n\r\n"} {
			got := problems(t, before+text+"\n")
			require.Len(t, got, 1, text)
			assert.Contains(t, got[0].Message, want)
			assert.Equal(t, strings.Count(before+text, "\n")+1, got[0].Line, text)
		}
	}
}

func TestAllProblemsComeAtOnceInOrder(t *testing.T) {
	_, err := Parse([]byte("draft: {path: x.md}\nreport: chek\nenforce: 3\n"))
	assert.EqualError(t, err, `line 1: draft.path: "x.md" must hold {release} once, as in "release-notes/{release}.md"
line 2: report: unknown value "chek"; did you mean "check"? (valid: both, check, comment)
line 3: enforce: expected true or false, found the text "3"`)
}

func TestLimits(t *testing.T) {
	parsed(t, strings.Repeat("#", MaxSize))
	assert.Contains(t, problems(t, strings.Repeat("#", MaxSize+1))[0].Message, "64 KiB")
	assert.Contains(t, problems(t, strings.Repeat("[", MaxSize))[0].Message, "depth")

	parsed(t, "groups: {title: "+strings.Repeat("a", 255)+"}")
	assert.Contains(t, problems(t, "groups: {title: "+strings.Repeat("a", 256)+"}")[0].Message, "255 bytes")

	wide := "kinds: {sections: [&s {title: A, kinds: [" + strings.Repeat("a,", 10000) + "]}" + strings.Repeat(",*s", 10000) + "]}"
	assert.Contains(t, problems(t, wide)[0].Message, "2000 values")

	deep := "exempt:\n labels:\n - &a0 [x, x]\n"
	for i := range 200 {
		deep += fmt.Sprintf(" - &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	assert.Len(t, problems(t, deep), maxProblems)
	assert.Len(t, problems(t, "kinds: &k {sections: [*k]}"), 2, "a circle is followed no deeper than the type")
}

func TestExamplesInTheDocs(t *testing.T) {
	for _, page := range []string{"configuration.md", "migrating.md"} {
		text, err := os.ReadFile("../docs/" + page)
		require.NoError(t, err)
		examples := regexp.MustCompile("(?s)```yaml\r?\n(.*?)```").FindAllStringSubmatch(string(text), -1)
		require.NotEmpty(t, examples, page)
		for _, example := range examples {
			if repo := parsed(t, example[1]); strings.HasPrefix(example[1], "# The defaults") {
				assert.Equal(t, Default(), repo)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKey(f))
	f.Add([]byte("exempt: {authors: &l [a], labels: *l}\n---\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		repo, err := Parse(data)
		if err == nil {
			rules := repo.Rules()
			for _, kind := range rules.Aliases {
				require.Contains(t, repo.Kinds.known(), kind)
			}
			return
		}
		var invalid *Error
		require.ErrorAs(t, err, &invalid)
		for _, p := range invalid.Problems {
			require.Positive(t, p.Line)
			require.NotContains(t, p.Message, "\n")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, labels := range []int{1, 30, 300} {
		data := []byte("exempt:\n  labels:\n" + strings.Repeat("    - skip-note\n", labels))
		b.Run(fmt.Sprint(labels), func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
