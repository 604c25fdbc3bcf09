package drafts

import (
	"context"
	"maps"
	"slices"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/internal/release"
	"relnote/internal/store"
)

// maxHistory is how many commits are read of a line that has no earlier tag.
const maxHistory = 20_000

// spanKey names a span by its ends, so a cached one never goes out of date.
type spanKey struct {
	Base string `json:"base"`
	Head string `json:"head"`
}

func (k spanKey) item() string { return "span/" + k.Base + ".." + k.Head }

type span struct {
	release.Release
	history.Span
	// fresh is set if it had to be read whole.
	fresh bool
}

// spans returns the commits of each release.
func (r *run) spans(ctx context.Context, releases []release.Release) ([]span, error) {
	spans, tips := make([]span, len(releases)), map[string]spanKey{}
	for i, rel := range releases {
		base, _ := r.layout.Base(rel.Version)
		key := spanKey{base.Ref.Commit, rel.Ref.Commit}
		cached, found, err := store.Load[history.Span](ctx, r.items, key.item())
		if spans[i] = (span{Release: rel, Span: cached}); err == nil && !found {
			if spans[i], err = r.readSpan(ctx, rel, base, key); err == nil {
				err = store.Save(ctx, r.items, key.item(), spans[i].Span)
			}
		}
		if err != nil {
			return nil, err
		}
		if !spans[i].Diverged && spans[i].Ancestor != "" { // several tags may share the base's commit
			spans[i].Ancestor = base.Ref.Name
		}
		if r.inUse[key.item()] = true; !rel.Tagged {
			tips[rel.Ref.Name] = key
		}
	}
	r.state.Tips = tips
	return spans, nil
}

func (r *run) readSpan(ctx context.Context, rel, base release.Release, key spanKey) (span, error) {
	// A line that has just been tagged starts from nothing at its base.
	earlier, from := history.Span{Ancestor: base.Ref.Name}, key.Base
	if tip, ok := r.state.Tips[rel.Ref.Name]; ok && !rel.Tagged && tip.Base == key.Base {
		cached, found, err := store.Load[history.Span](ctx, r.items, tip.item())
		if err != nil {
			return span{}, err
		}
		if found {
			earlier, from = cached, tip.Head
		}
	}
	added, whole := r.news.chain(rel.Ref.Name, from, key.Head)
	if !whole && from != key.Base {
		var err error
		if added, err = r.github.Between(ctx, from, key.Head); err != nil && !gh.IsNotFound(err) {
			return span{}, err
		}
		whole = err == nil && !added.Diverged
	}
	// Where the base has been merged in, its commits must come out again.
	if whole && !slices.Contains(added.IDs, key.Base) {
		for _, id := range added.IDs {
			earlier.Add(id, added.Oldest)
		}
		return span{Release: rel, Span: earlier}, nil
	}
	read, err := history.ReadSpan(ctx, r.github, r.layout, rel.Version, key.Head, maxHistory)
	return span{rel, read, true}, err
}

// settlePast decides which tags are older than the drafts.
func (r *run) settlePast(ctx context.Context, s shelf) error {
	if !r.state.Seen {
		past, err := r.pastAtFirstSight(ctx, s)
		if err != nil {
			return err
		}
		r.state.Past, r.state.Seen = past, true
	}
	for name, known := range r.releases {
		// Someone has cleared away an old release's draft.
		if _, exists := s.drafts[name]; !exists && known.Tagged && known.Blobs != (store.Blobs{}) && !slices.Contains(r.state.Past, name) {
			r.state.Past = append(r.state.Past, name)
		}
	}
	r.state.Past = slices.DeleteFunc(r.state.Past, func(name string) bool {
		tag, _ := r.layout.Named(name)
		return !tag.Tagged || r.awaitsPublishing(tag)
	})
	return nil
}

// pastAtFirstSight also finds the tags that closed an upcoming draft while relnote had no index:
// those that contain its earliest entry.
func (r *run) pastAtFirstSight(ctx context.Context, s shelf) ([]string, error) {
	const newestTags = 25
	past := r.layout.Past(slices.Collect(maps.Keys(s.drafts)))
	var candidates []string
	for _, name := range past[max(0, len(past)-newestTags):] {
		candidates = append(candidates, r.state.TagPrefix+name)
	}
	for name, blobs := range s.drafts {
		if rel, _ := r.layout.Named(name); rel.Tagged {
			continue
		}
		files, err := r.files.draft(ctx, blobs)
		if err != nil {
			return nil, err
		}
		commit := earliestCommit(files, projectOf(r.project))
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

func earliestCommit(files draft.Files, project draft.Project) string {
	d, err := draft.Open(files, project)
	if err != nil { // which is reported when the drafts are arranged
		return ""
	}
	entries := slices.DeleteFunc(d.Entries(), func(e draft.Entry) bool { return e.Record.Commit == "" || e.MergedAt.IsZero() })
	if len(entries) == 0 {
		return ""
	}
	return slices.MinFunc(entries, func(a, b draft.Entry) int { return a.MergedAt.Compare(b.MergedAt) }).Record.Commit
}
