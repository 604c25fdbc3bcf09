// Package arrange puts every note into the draft of its release: it renames drafts,
// moves entries between them with their edits, and adds what is new. It does no I/O.
package arrange

import (
	"maps"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/draft"
	"relnote/internal/release"
	"relnote/notes"
)

// Want is what history says of one release.
type Want struct {
	release.Release
	Previous string
	Outcomes []accept.Outcome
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
}

type arrangement struct {
	Input
	Result
	releaseOf map[int]string
	renamed   map[string]bool
}

// Drafts arranges the drafts.
func Drafts(in Input) Result {
	a := arrangement{
		Input:     in,
		Result:    Result{Files: map[string]draft.Files{}, Drafts: map[string]*draft.Draft{}, Broken: map[string]error{}},
		releaseOf: map[int]string{}, renamed: map[string]bool{},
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
	for _, want := range in.Wants {
		a.renameFor(want)
	}
	for _, want := range in.Wants {
		if a.Drafts[want.Name] == nil && a.Broken[want.Name] == nil {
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

func (a *arrangement) takeCarried() {
	for name, files := range a.Carried {
		// One that cannot be read stays where it is, as the former location is then kept.
		if from, err := draft.Open(files, a.Project); err == nil && a.Drafts[name] != nil {
			for _, entry := range from.Entries() {
				draft.Move(entry.Record.PRNumber, from, a.Drafts[name])
			}
		}
	}
}

// renameFor gives a release without a draft the whole draft that its notes were written in,
// where that was the draft of what has now been tagged, or of a release that is no longer coming.
func (a *arrangement) renameFor(want Want) {
	if a.Drafts[want.Name] != nil || a.Broken[want.Name] != nil {
		return
	}
	for _, name := range a.names() {
		source, exists := a.Layout.Named(name)
		d := a.Drafts[name]
		holdsItsNotes := slices.ContainsFunc(want.Outcomes, func(o accept.Outcome) bool { return d.Has(o.Pull.Number) })
		if holdsItsNotes && !source.Tagged && !a.renamed[name] && (want.Tagged || !exists) {
			a.Drafts[want.Name], a.renamed[want.Name] = d, true
			a.Result.Files[name] = draft.Files{}
			delete(a.Drafts, name)
			return
		}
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
		if !o.Pull.Unknown {
			d.Put(draft.Note{Record: o.Record, MergedAt: o.Pull.MergedAt, Forced: o.Pull.Forced, Withdrawn: !o.Listed()})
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
		case d.Empty() && (absent || d.Changed()), absent && len(d.Entries()) == 0:
			a.Result.Files[name] = draft.Files{}
			delete(a.Drafts, name)
		case d.Changed() || a.renamed[name]:
			a.Result.Files[name] = d.Files()
		}
	}
}
