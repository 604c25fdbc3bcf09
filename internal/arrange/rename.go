package arrange

import (
	"slices"

	"relnote/internal/accept"
	"relnote/internal/draft"
	"relnote/internal/release"
)

// renameFor gives a release the whole draft that was written for it under another name, with all of people's text.
func (a *arrangement) renameFor(want Want) {
	if a.Broken[want.Name] != nil || a.Waiting[want.Name] {
		return
	}
	names := a.names()
	slices.SortFunc(names, func(x, y string) int { return release.VersionOf(y).Compare(release.VersionOf(x)) })
	for _, name := range names {
		if name == want.Name || a.renamed[name] || !a.wasWrittenFor(name, want) {
			continue
		}
		source := a.Drafts[name]
		if own := a.Drafts[want.Name]; own != nil {
			// Only a draft that nobody would read any more takes another's place, and only if no text goes.
			if _, exists := a.Layout.Named(name); exists || !source.HasTextOf(own) {
				continue
			}
			moveAll(own, source)
		}
		a.Drafts[want.Name], a.renamed[want.Name] = source, true
		a.Result.Files[name] = draft.Files{}
		delete(a.Drafts, name)
		return
	}
}

func (a *arrangement) wasWrittenFor(name string, want Want) bool {
	source, exists := a.Layout.Named(name)
	line := a.Layout.LineOf(release.VersionOf(name))
	// The first release of a series is prepared on the default branch, before its own is cut.
	descends := line == a.Layout.LineOf(want.Version) || line == a.Layout.DefaultLine() && want.Version.Patch == 0
	// The default branch's draft goes on under its name when a branch is cut, unless it has none yet.
	supersedes := want.Tagged || !exists || name == release.Unreleased
	if source.Tagged || !descends || !supersedes {
		return false
	}
	holdsItsNotes := slices.ContainsFunc(want.Outcomes, func(o accept.Outcome) bool { return a.Drafts[name].Has(o.Pull.Number) })
	justTaggedOnIt := want.NewlyTagged && slices.ContainsFunc(a.Wants, func(w Want) bool { return w.Ref == line.Ref && w.Previous == want.Name })
	return holdsItsNotes || justTaggedOnIt
}

func moveAll(from, to *draft.Draft) {
	for _, entry := range from.Entries() {
		draft.Move(entry.Record.PRNumber, from, to)
	}
}

// takeCarried joins each draft from a former location with the one that the new location has.
// The carried one is the newer, so it stays whole if that loses none of the other's text.
func (a *arrangement) takeCarried() {
	for name, files := range a.Carried {
		// One that cannot be read stays where it is, as the former location is then kept.
		carried, err := draft.Open(files, a.Project)
		switch here := a.Drafts[name]; {
		case err != nil || here == nil:
		case carried.HasTextOf(here):
			moveAll(here, carried)
			a.Drafts[name], a.Result.Files[name] = carried, files
		default:
			moveAll(carried, here)
		}
	}
}
