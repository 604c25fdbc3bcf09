package drafts

import (
	"context"
	"maps"
	"slices"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/release"
	"relnote/internal/store"
)

// tagsToAsk is how many past tags are asked whether they contain a commit.
const tagsToAsk = 25

// settlePast decides which tags are older than the drafts.
func (r *run) settlePast(ctx context.Context, s shelf, newTags []release.Release) error {
	past, err := r.state.Past, error(nil)
	if r.state.Seen {
		past, err = r.withBackdated(ctx, past, newTags)
	} else {
		past, err = r.pastAtFirstSight(ctx, s)
	}
	if err != nil {
		return err
	}
	for name, known := range r.releases {
		// Someone has cleared away an old release's draft.
		if _, exists := s.drafts[name]; !exists && known.Tagged && known.Blobs != (store.Blobs{}) && !slices.Contains(past, name) {
			past = append(past, name)
		}
	}
	stays := map[string]bool{}
	for _, tag := range r.layout.Tags {
		// A tag's own event may come only after the first sight of it.
		stays[tag.Name] = slices.Contains(newTags, tag) || !r.isAnnounced(tag)
	}
	r.state.Past = slices.DeleteFunc(past, func(name string) bool { return !stays[name] || r.awaitsRelease(name) })
	return nil
}

// withBackdated adds the new tags that someone has put on history which a past tag contains.
func (r *run) withBackdated(ctx context.Context, past []string, newTags []release.Release) ([]string, error) {
	for _, tag := range newTags {
		var higher []string
		for _, other := range r.layout.Tags {
			if other.Version.Compare(tag.Version) > 0 && len(higher) < tagsToAsk && slices.Contains(past, other.Name) {
				higher = append(higher, other.Ref.Name)
			}
		}
		containing, err := r.github.Containing(ctx, higher, tag.Ref.Commit)
		if err != nil {
			return nil, err
		}
		if len(containing) > 0 {
			past = append(past, tag.Name)
		}
	}
	return past, nil
}

// pastAtFirstSight also finds the tags that closed an upcoming draft while relnote had no index:
// those that contain its earliest entry.
func (r *run) pastAtFirstSight(ctx context.Context, s shelf) ([]string, error) {
	past := r.layout.Past(slices.Collect(maps.Keys(s.drafts)))
	var candidates []string
	for _, name := range past[max(0, len(past)-tagsToAsk):] {
		candidates = append(candidates, r.state.TagPrefix+name)
	}
	for name, blobs := range s.drafts {
		if rel, _ := r.layout.Named(name); rel.Tagged {
			continue
		}
		commit, err := r.earliestCommit(ctx, blobs)
		if err != nil {
			return nil, err
		}
		if commit == "" {
			continue
		}
		closing, err := r.github.Containing(ctx, candidates, commit)
		if err != nil {
			return nil, err
		}
		past = slices.DeleteFunc(past, func(name string) bool { return slices.Contains(closing, r.state.TagPrefix+name) })
	}
	return past, nil
}

// earliestCommit returns the merge commit of a draft's earliest entry, or "".
func (r *run) earliestCommit(ctx context.Context, blobs store.Blobs) (string, error) {
	files, err := r.files.draft(ctx, blobs)
	if err != nil {
		return "", err
	}
	var entries []draft.Entry
	if d, broken := Open(r.project, files); broken == nil { // which is reported when the drafts are arranged
		entries = d.Entries()
	}
	if len(entries) == 0 {
		return "", nil
	}
	if dated := slices.DeleteFunc(slices.Clone(entries), func(e draft.Entry) bool { return e.MergedAt.IsZero() }); len(dated) > 0 {
		return slices.MinFunc(dated, func(a, b draft.Entry) int { return a.MergedAt.Compare(b.MergedAt) }).Record.Commit, nil
	}
	// A draft that relnote did not write has only numbers.
	pulls, err := r.github.Pulls(ctx, []int{entries[0].Record.PRNumber}, gh.Detail{})
	if len(pulls) == 0 {
		return "", err
	}
	return pulls[0].MergeCommit.OID, nil
}

// assign gives each commit its release. An old patch release that was merged forward shows up
// among a later release's commits too, so GitHub is asked about those, once each.
func (r *run) assign(ctx context.Context, spans []span) (release.Assignment, error) {
	assignment := release.Assignment{}
	for _, s := range spans {
		assignment.Claim(s.Name, s.IDs)
	}
	var doubts []gh.Containment
	inPastPatch := map[string]bool{}
	for _, p := range r.ledger.Pulls {
		if assignment[p.Commit] == "" {
			continue
		}
		if tag, doubtful := r.layout.PastPatch(p.Base, assignment[p.Commit], r.state.Past); doubtful {
			if is, asked := r.state.InPastPatch[p.Commit]; asked {
				inPastPatch[p.Commit] = is
			} else {
				doubts = append(doubts, gh.Containment{Tag: tag.Ref.Name, Commit: p.Commit})
			}
		}
	}
	answers, err := r.github.Contain(ctx, doubts)
	if err != nil {
		return nil, err
	}
	for i, doubt := range doubts {
		inPastPatch[doubt.Commit] = answers[i]
	}
	r.state.InPastPatch = inPastPatch
	maps.DeleteFunc(assignment, func(commit, _ string) bool { return inPastPatch[commit] })
	return assignment, nil
}
