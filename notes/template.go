package notes

import (
	"strings"
	"text/template"
)

// TemplateData is what a template sees as its dot.
type TemplateData struct {
	Release, Previous string
	// Urgent and Sections hold the published records, as Rules.Chapters sorts them.
	Urgent       []Record
	Sections     []Chapter
	CVEs         []CVE
	Dependencies Dependencies
}

// Template is a Go text template for a release's notes.
type Template struct{ parsed *template.Template }

// ParseTemplate reads a template. The name stands in its errors. Beside Go's own functions it may
// call join (a list, a separator) and escape (a text).
func ParseTemplate(name string, source []byte) (*Template, error) {
	functions := template.FuncMap{"join": strings.Join, "escape": Escape}
	parsed, err := template.New(name).Funcs(functions).Parse(string(withoutBOM(source)))
	if err != nil {
		return nil, err
	}
	return &Template{parsed}, nil
}

// Render returns the document as the template lays it out, or nothing and an error.
func (t *Template) Render(d Document, r Rules) (string, error) {
	data := TemplateData{Release: d.Release, Previous: d.Previous, CVEs: d.CVEs, Dependencies: d.Dependencies}
	data.Urgent, data.Sections = r.Chapters(d.Records)
	var out strings.Builder
	if err := t.parsed.Execute(&out, data); err != nil {
		return "", err
	}
	return out.String(), nil
}
