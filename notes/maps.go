package notes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Map is one document of a Kubernetes map file: corrections to one pull request's record.
type Map struct {
	// File is where the map was read.
	File   string   `yaml:"-"`
	PR     int      `yaml:"pr"`
	PRBody string   `yaml:"pr_body"`
	Note   *MapNote `yaml:"releasenote"`
	// Misspelt is the key as the manual of Kubernetes' generator has it, which that generator ignores.
	Misspelt   yaml.Node `yaml:"release-note"`
	DataFields struct {
		CVE *CVE `yaml:"cve"`
	} `yaml:"datafields"`
}

// MapNote holds the fields that a map replaces. Nil leaves a field as it is.
type MapNote struct {
	Text           *string   `yaml:"text"`
	Author         *string   `yaml:"author"`
	Documentation  *[]Doc    `yaml:"documentation"`
	Areas          *[]string `yaml:"areas"`
	Kinds          *[]string `yaml:"kinds"`
	SIGs           *[]string `yaml:"sigs"`
	Feature        *bool     `yaml:"feature"`
	ActionRequired *bool     `yaml:"action_required"`
	DoNotPublish   *bool     `yaml:"do_not_publish"`
}

// ReadMaps reads every .yaml and .yml file of a folder, at any depth, in name order.
func ReadMaps(folder fs.FS) ([]Map, error) {
	var all []Map
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := strings.ToLower(path.Ext(name)); err != nil || entry.IsDir() || ext != ".yaml" && ext != ".yml" {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
			m := Map{File: name}
			if err := decoder.Decode(&m); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			all = append(all, m)
		}
	})
	return all, err
}

// WithMaps returns the document with the maps applied in order, and warnings about those that may
// not do what their writers meant. Maps for absent pull requests are ignored.
func (d Document) WithMaps(maps []Map) (mapped Document, warnings []string, err error) {
	d.Records, d.CVEs = slices.Clone(d.Records), slices.Clone(d.CVEs)
	byNumber := make(map[int]*Record, len(d.Records))
	for i, rec := range d.Records {
		byNumber[rec.PRNumber] = &d.Records[i]
	}
	for _, m := range maps {
		rec := byNumber[m.PR]
		if rec == nil || m.PR == 0 {
			continue
		}
		if !m.Misspelt.IsZero() {
			warnings = append(warnings, fmt.Sprintf("%s: #%d: the key release-note is ignored; write releasenote", m.File, m.PR))
		}
		if m.PRBody != "" && rec.PRBody != "" && !slices.Equal(strings.Fields(m.PRBody), strings.Fields(rec.PRBody)) {
			warnings = append(warnings, fmt.Sprintf("%s: #%d: the pull request's body has changed since the map was written", m.File, m.PR))
		}
		rec.IsMapped = true
		if m.Note != nil {
			m.Note.applyTo(rec)
		}
		if m.DataFields.CVE != nil {
			cve := m.DataFields.CVE.inUsualCase()
			if err := cve.validate(); err != nil {
				return Document{}, nil, fmt.Errorf("%s: the CVE of #%d: %w", m.File, m.PR, err)
			}
			d.CVEs = append(slices.DeleteFunc(d.CVEs, func(c CVE) bool { return c.ID == cve.ID }), cve)
		}
	}
	return d, warnings, nil
}

func (n MapNote) applyTo(rec *Record) {
	replaceIfGiven(&rec.Text, n.Text)
	replaceIfGiven(&rec.Documentation, n.Documentation)
	replaceIfGiven(&rec.Areas, n.Areas)
	replaceIfGiven(&rec.SIGs, n.SIGs)
	replaceIfGiven(&rec.Kinds, n.Kinds)
	if n.Kinds != nil || n.SIGs != nil {
		*rec = rec.WithKinds(rec.Kinds)
	}
	replaceIfGiven(&rec.Feature, n.Feature)
	replaceIfGiven(&rec.ActionRequired, n.ActionRequired)
	replaceIfGiven(&rec.DoNotPublish, n.DoNotPublish)
	if n.Author != nil {
		host := "https://github.com"
		if pr, err := url.Parse(rec.PRURL); err == nil && pr.Host != "" {
			host = pr.Scheme + "://" + pr.Host
		}
		rec.Author, rec.AuthorURL = *n.Author, host+"/"+*n.Author
	}
}

func replaceIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
