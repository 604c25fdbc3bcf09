package drafts

import (
	"context"
	"slices"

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
}

// spans returns the commits of each release.
func (r *run) spans(ctx context.Context, releases []release.Release) ([]span, error) {
	spans, tips := make([]span, len(releases)), map[string]spanKey{}
	for i, rel := range releases {
		base, _ := r.layout.Base(rel.Version)
		key := spanKey{base.Ref.Commit, rel.Ref.Commit}
		s, found, err := store.Load[history.Span](ctx, r.items, key.item())
		if err == nil && !found {
			if s, err = r.readSpan(ctx, rel, base, key); err == nil {
				err = store.Save(ctx, r.items, key.item(), s)
			}
		}
		if err != nil {
			return nil, err
		}
		if !s.Diverged && s.Ancestor != "" { // several tags may share the base's commit
			s.Ancestor = base.Ref.Name
		}
		spans[i], r.inUse[key.item()] = span{rel, s}, true
		if !rel.Tagged {
			tips[rel.Ref.Name] = key
		}
	}
	r.state.Tips = tips
	return spans, nil
}

func (r *run) readSpan(ctx context.Context, rel, base release.Release, key spanKey) (history.Span, error) {
	// A line that has just been tagged starts from nothing at its base.
	earlier, from := history.Span{Ancestor: base.Ref.Name}, key.Base
	if tip, ok := r.state.Tips[rel.Ref.Name]; ok && !rel.Tagged && tip.Base == key.Base {
		cached, found, err := store.Load[history.Span](ctx, r.items, tip.item())
		if err != nil {
			return history.Span{}, err
		}
		if found {
			earlier, from = cached, tip.Head
		}
	}
	added, whole := r.news.chain(rel.Ref.Name, from, key.Head)
	if !whole && from != key.Base {
		var err error
		if added, err = r.github.Between(ctx, from, key.Head); err != nil && !gh.IsNotFound(err) {
			return history.Span{}, err
		}
		whole = err == nil && !added.Diverged
	}
	// Where the base has been merged in, its commits must come out again.
	if whole && !slices.Contains(added.IDs, key.Base) {
		for _, id := range added.IDs {
			earlier.Add(id, added.Oldest)
		}
		return earlier, nil
	}
	return history.ReadSpan(ctx, r.github, r.layout, rel.Version, key.Head, maxHistory)
}
