package drafts

import (
	"context"
	"maps"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/arrange"
	"relnote/internal/draft"
	"relnote/internal/release"
	"relnote/internal/store"
	"relnote/notes"
)

// record updates the index's rows of the releases that have been arranged, and forgets those that are gone.
func (r *run) record(ctx context.Context, wants []want, blobs map[string]store.Blobs, result arrange.Result) error {
	rows := map[string]store.Release{}
	for name, b := range blobs {
		rows[name] = store.Release{Name: name, Version: release.VersionOf(name), Blobs: b}
	}
	for _, w := range wants {
		row := store.Release{Name: w.Name, Version: w.Version, Tagged: w.Tagged, Blobs: blobs[w.Name], Digest: w.digest, Attention: r.attention(w)}
		if !w.Tagged {
			row.Line = w.Ref.Name
		}
		// Entries may be waiting to move to or from a broken draft, so the next run looks at all of these again.
		if _, arranged := result.Files[w.Name]; arranged && len(result.Broken) > 0 {
			row.Digest = ""
		}
		rows[w.Name] = row
	}

	var changed []store.Release
	for name, row := range rows {
		if _, arranged := result.Files[name]; !arranged {
			rows[name] = r.releases[name]
			continue
		}
		if err := result.Broken[name]; err != nil {
			row.Problem = brokenDraft(r.state.Location, name, err).String()
		} else if result.Waiting[name] {
			row.Problem = "its notes are in another draft, which has to be mended first"
		} else if d := result.Drafts[name]; d != nil {
			summarize(&row, d)
		}
		rows[name], changed = row, append(changed, row)
	}
	gone := slices.DeleteFunc(slices.Collect(maps.Keys(r.releases)), func(name string) bool {
		_, stays := rows[name]
		return stays
	})
	var moved []int
	for _, row := range changed {
		moved = append(moved, inOnlyOne(r.releases[row.Name].Listed, row.Listed)...)
	}
	r.releases = rows
	if err := r.env.Store.PutReleases(ctx, r.project.ID, changed, gone); err != nil {
		return err
	}
	return r.env.MarkDependants(ctx, r.project, moved...)
}

// inOnlyOne returns the numbers that one list has and the other lacks.
func inOnlyOne(a, b []int) []int {
	balance := map[int]int{}
	for _, number := range a {
		balance[number]++
	}
	for _, number := range b {
		balance[number]--
	}
	maps.DeleteFunc(balance, func(_, count int) bool { return count == 0 })
	return slices.Collect(maps.Keys(balance))
}

// summarize counts a draft's entries, and drops from the row's attention what the release team has dealt with.
func summarize(row *store.Release, d *draft.Draft) {
	row.Listed, row.Reviewed = nil, 0
	entries := map[int]draft.Entry{}
	for _, entry := range d.Entries() {
		entries[entry.Record.PRNumber] = entry
		if entry.Hidden || entry.Withdrawn {
			continue
		}
		row.Listed = append(row.Listed, entry.Record.PRNumber)
		if entry.ReviewedBy != "" {
			row.Reviewed++
		}
	}
	row.Attention = slices.DeleteFunc(row.Attention, func(a store.Attention) bool {
		entry, exists := entries[a.Number]
		if !exists || entry.Withdrawn {
			return false
		}
		lateOpen := a.Late != nil && !entry.Settles(a.Late.Text)
		kindOpen := a.Lack == accept.LackKind && entry.Heading == notes.UncategorizedHeading
		return entry.Hidden || !lateOpen && !kindOpen
	})
}
