// Package arrange puts every note into the draft of its release: it renames drafts,
// moves entries between them with their edits, and adds what is new. It does no I/O.
package arrange

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"relnote/internal/accept"
	"relnote/internal/draft"
	"relnote/internal/release"
	"relnote/notes"
)

// Want is what history says of one release.
type Want struct {
	release.Release
	// NewlyTagged is set for a tag that the last run did not know.
	NewlyTagged bool
	Previous    string
	Outcomes    []accept.Outcome
	// Dependencies is nil where they could not be read, which leaves that section alone.
	Dependencies *notes.Dependencies
}

// Input is the drafts that may need a change, and what is wanted of them.
type Input struct {
	Project      draft.Project
	Contributors bool
	Layout       release.Layout
	// Files are the existing drafts by release name. A draft that is left out is left alone.
	Files map[string]draft.Files
	// Wants are in the order of Layout.All.
	Wants []Want
	// Carried are drafts from a former location whose entries join those in Files.
	Carried map[string]draft.Files
}

// Result is the drafts afterwards.
type Result struct {
	// Files has a key for each draft of the input and each new one. Zero Files mean no draft.
	Files map[string]draft.Files
	// Drafts are those that exist and could be read.
	Drafts map[string]*draft.Draft
	// Broken says why a draft could not be read. Its files are unchanged.
	Broken map[string]error
	// Waiting marks the tags whose notes are in a broken draft.
	Waiting map[string]bool
}

type arrangement struct {
	Input
	Result
	releaseOf map[int]string
	renamed   map[string]bool
	held      map[int]bool
}

// Drafts arranges the drafts.
func Drafts(in Input) Result {
	a := arrangement{
		Input:     in,
		Result:    Result{Files: map[string]draft.Files{}, Drafts: map[string]*draft.Draft{}, Broken: map[string]error{}, Waiting: map[string]bool{}},
		releaseOf: map[int]string{}, renamed: map[string]bool{}, held: map[int]bool{},
	}
	for name, files := range in.Files {
		a.Result.Files[name] = files
		a.open(name, files)
	}
	for _, want := range in.Wants {
		for _, o := range want.Outcomes {
			a.releaseOf[o.Pull.Number] = want.Name
		}
	}
	a.takeCarried()
	a.holdBack()
	for _, want := range in.Wants {
		a.renameFor(want)
	}
	for _, want := range in.Wants {
		if a.Waiting[want.Name] {
			a.Result.Files[want.Name] = in.Files[want.Name]
		} else if a.Drafts[want.Name] == nil && a.Broken[want.Name] == nil {
			a.open(want.Name, draft.Files{})
		}
	}
	a.moveEntries()
	for _, want := range in.Wants {
		a.fill(want)
	}
	a.finish()
	return a.Result
}

func (a *arrangement) open(name string, files draft.Files) {
	if d, err := draft.Open(files, a.Project); err != nil {
		a.Broken[name] = err
	} else {
		a.Drafts[name] = d
	}
}

func (a *arrangement) names() []string { return slices.Sorted(maps.Keys(a.Drafts)) }

var pullLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/pull/(\d{1,9})`) })

// holdBack finds the notes that a broken draft may have. Written anew elsewhere they would
// stand twice, without their edits, so they wait for it; and so does a tag that has one.
func (a *arrangement) holdBack() {
	for name := range a.Broken {
		files := a.Input.Files[name]
		for _, link := range pullLink().FindAllSubmatch(slices.Concat(files.Markdown, files.JSON), -1) {
			number, _ := strconv.Atoi(string(link[1]))
			if d := a.Drafts[a.releaseOf[number]]; d == nil || !d.Has(number) {
				a.held[number] = true
			}
		}
	}
	for _, want := range a.Wants {
		a.Waiting[want.Name] = want.Tagged && a.Broken[want.Name] == nil &&
			slices.ContainsFunc(want.Outcomes, func(o accept.Outcome) bool { return a.held[o.Pull.Number] })
	}
}

func (a *arrangement) moveEntries() {
	for _, name := range a.names() {
		from := a.Drafts[name]
		for _, entry := range from.Entries() {
			number := entry.Record.PRNumber
			to := a.Drafts[a.releaseOf[number]]
			// A person who copies or moves an entry into another release's draft means it.
			if to != nil && to != from && (!entry.Adopted || !to.Has(number)) {
				draft.Move(number, from, to)
			}
		}
	}
}

func (a *arrangement) fill(want Want) {
	d := a.Drafts[want.Name]
	if d == nil {
		return
	}
	for _, o := range want.Outcomes {
		if !a.held[o.Pull.Number] {
			d.Put(draft.Note{Record: o.Record, MergedAt: o.Pull.MergedAt, Forced: o.Pull.Forced, Revised: o.Revised, Unknown: o.Unknown, Withdrawn: o.Reverted})
		}
	}
	d.SetTitle(want.Name, want.Previous)
	d.SetContributors(a.Contributors)
	if want.Dependencies != nil {
		d.SetDependencies(*want.Dependencies)
	}
}

func (a *arrangement) finish() {
	for name, d := range a.Drafts {
		before := a.Result.Files[name]
		absent := before.Markdown == nil && before.JSON == nil
		switch {
		case d.Empty() && (absent || d.Changed()):
			a.Result.Files[name] = draft.Files{}
			delete(a.Drafts, name)
		case d.Changed() || a.renamed[name]:
			a.Result.Files[name] = d.Files()
		}
	}
}
