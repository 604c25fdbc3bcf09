package notes_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/notes"
)

func sampleRecord(number int, text string, kinds ...string) notes.Record {
	return notes.NewRecord(notes.Result{Notes: []string{text}, Kinds: kinds}, notes.Source{
		Number: number, URL: fmt.Sprint("https://github.com/example/widget/pull/", number),
		Author: "contributor", AuthorURL: "https://github.com/contributor",
	})
}

func sampleCredit(number int) string { return notes.DefaultRules().Credit(sampleRecord(number, "")) }

func ExampleRules_Entry() {
	result := notes.Result{Notes: []string{"- added --name=<value>."}, Groups: []string{"node", "api-machinery", "vsphere"}}
	source := notes.Source{Number: 12, URL: "https://github.com/example/widget/pull/12", Author: "renovate[bot]", AuthorURL: "https://github.com/apps/renovate"}
	fmt.Println(notes.DefaultRules().Entry(notes.NewRecord(result, source)))
	// Output:
	// - Added --name=\<value>. ([#12](https://github.com/example/widget/pull/12), [@renovate\[bot\]](https://github.com/apps/renovate)) [SIG API Machinery, Node and vSphere]
}

func TestRenderLaysOutARelease(t *testing.T) {
	urgent, hidden := sampleRecord(1, "Act.", "bug", "feature"), sampleRecord(2, "Hidden.", "design")
	urgent.ActionRequired, hidden.DoNotPublish = true, true
	got := notes.Render(notes.Document{Release: "v1.5.0", Previous: "v1.4.0", Contributors: true, Records: []notes.Record{
		sampleRecord(3, "Loose.", "unknown"), sampleRecord(4, "Z.", "bug", "feature"), sampleRecord(5, "a\nb.", "Feature "), sampleRecord(6, " ", "bug"), urgent, hidden,
	}}, notes.DefaultRules())
	assert.Equal(t, "# v1.5.0\n\n## Changelog since v1.4.0\n\n## Urgent Upgrade Notes\n\n### (No, really, you MUST read this before you upgrade)\n\n"+
		"- Act. "+sampleCredit(1)+"\n\n## Changes by Kind\n\n### Feature\n\n- A\n  b. "+sampleCredit(5)+"\n- Z. "+sampleCredit(4)+"\n\n"+
		"### Uncategorized\n\n- Loose. "+sampleCredit(3)+"\n\n"+
		"## Contributors\n\nThanks to everyone who contributed to this release:\n\n- [@contributor](https://github.com/contributor)\n", got)
}

func TestRecordsSurviveTheirJSON(t *testing.T) {
	rec := sampleRecord(10, "Use <a> & b.", "feature", "bug")
	rec.Extra = map[string]json.RawMessage{"ticket": json.RawMessage("7")}
	data := notes.WriteRecords([]notes.Record{rec, sampleRecord(9, "First.")}, notes.DefaultRules())
	assert.Contains(t, string(data), `"text": "Use <a> & b."`)
	assert.Contains(t, string(data), `"duplicate_kind": true`)

	saved := "\uFEFF" + strings.NewReplacer("\n", "\r\n", `"10":`, `"1O":`).Replace(string(data))
	got, err := notes.ReadRecords([]byte(saved))
	require.NoError(t, err)
	rec.Markdown = `Use \<a> & b. ` + sampleCredit(10)
	require.Len(t, got, 2)
	assert.Equal(t, rec, got[1])
}

func TestReadRecordsNamesTheFault(t *testing.T) {
	for data, want := range map[string]string{
		"[]":                           "line 1: expected an object",
		"{\n\"1\": null}":              "line 2: expected an object",
		"{}\n{}":                       "line 2: not valid JSON",
		"{\"1\": {},\n":                "line 1: not valid JSON",
		"{\n\"x\": {}}":                `line 2: record "x": it has no pr_number`,
		`{"1": {"kinds": "bug"}}`:      "kinds is a JSON string",
		"{\n\"1\": {\"a\": \"\xe9\"}}": "line 2: the text is not UTF-8",
	} {
		_, err := notes.ReadRecords([]byte(data))
		assert.ErrorContains(t, err, want, data)
	}
}

const sampleCVEMap = `pr: 1
datafields:
  cve:
    id: CVE-2026-1234
    title: Reads <any> file
    description: "A crafted path.\n# Not a heading"
    vector: CVSS:3.0/AV:N/AC:H/PR:L/UI:N/S:C/C:H/I:N/A:N
    score: 6.3
    rating: Medium
    issue: https://github.com/example/widget/issues/2
`

func applyMapFiles(t *testing.T, files fstest.MapFS) (notes.Document, error) {
	maps, err := notes.ReadMaps(files)
	require.NoError(t, err)
	doc, _, err := notes.Document{Records: []notes.Record{sampleRecord(1, "Old.", "bug"), sampleRecord(2, "Gone.", "bug")}}.WithMaps(maps)
	return doc, err
}

func TestMapsReplaceFieldsAndAddCVEs(t *testing.T) {
	doc, err := applyMapFiles(t, fstest.MapFS{
		"a.yaml":     {Data: []byte("---\npr: 1\nreleasenote: {text: Early., sigs: [cli], author: maintainer, other: 1}\n---\n---\npr: 99\nreleasenote: {text: Absent.}\n")},
		"b/c.yml":    {Data: []byte("\uFEFFpr: 1\r\nreleasenote: {text: Late., kinds: []}\r\n---\r\npr: 2\r\nreleasenote: {do_not_publish: true}\r\n")},
		"b/cve.yaml": {Data: []byte(sampleCVEMap)},
		"README.md":  {Data: []byte("{ no map")},
	})
	require.NoError(t, err)
	assert.Equal(t, `## Important Security Information

This release contains changes that address the following vulnerabilities:

### CVE-2026-1234: Reads \<any> file

A crafted path.
\# Not a heading

**CVSS Rating:** Medium (6.3) [CVSS:3.0/AV:N/AC:H/PR:L/UI:N/S:C/C:H/I:N/A:N](https://www.first.org/cvss/calculator/3.0#CVSS:3.0/AV:N/AC:H/PR:L/UI:N/S:C/C:H/I:N/A:N)<br>
**Tracking Issue:** https://github.com/example/widget/issues/2

## Changes by Kind

### Uncategorized

- Late. ([#1](https://github.com/example/widget/pull/1), [@maintainer](https://github.com/maintainer)) [SIG CLI]
`, notes.Render(doc, notes.DefaultRules()))
}

func TestACVEReadsAlikeInAnyLetterCase(t *testing.T) {
	want, err := applyMapFiles(t, fstest.MapFS{"cve.yaml": {Data: []byte(sampleCVEMap)}})
	require.NoError(t, err)
	typed := strings.NewReplacer("Medium", "MEDIUM", "CVE-", "cve-", "CVSS:3.0/AV:N", "cvss:3.0/av:n").Replace(sampleCVEMap)
	got, err := applyMapFiles(t, fstest.MapFS{"cve.yaml": {Data: []byte(typed)}})
	require.NoError(t, err)
	assert.Equal(t, want.CVEs, got.CVEs)
}

func TestAnIncompleteCVEIsRefused(t *testing.T) {
	broken := strings.NewReplacer("vector:", "other:", "6.3", "11").Replace(sampleCVEMap)
	_, err := applyMapFiles(t, fstest.MapFS{"cve.yaml": {Data: []byte(broken)}})
	assert.ErrorContains(t, err, "cve.yaml: the CVE of #1: vector must be")
	assert.ErrorContains(t, err, "score must be")
}

func BenchmarkRender(b *testing.B) {
	for _, count := range []int{10, 500, 5000} {
		var doc notes.Document
		for i := range count {
			doc.Records = append(doc.Records, sampleRecord(i+1, fmt.Sprintf("Fixed `--flag-%d` when a <name> is empty.\nIt was rare.", i), "bug"))
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				notes.Render(doc, notes.DefaultRules())
			}
		})
	}
}
