package drafts

import (
	"context"
	"maps"
	"slices"

	"relnote/internal/gh"
	"relnote/internal/queue"
	"relnote/internal/store"
)

// shelf is the drafts as they stand, by release name.
type shelf struct {
	at   location
	head string
	// onBranch are the drafts at the location. They differ from drafts only while those are being carried over or restored.
	onBranch, drafts map[string]store.Blobs
	// former are the drafts at the former location.
	former map[string]store.Blobs
	// clashing are those of them for which the new location has a draft of its own.
	clashing map[string]store.Blobs
}

// findDrafts finds the drafts, also where their branch was deleted or the configuration has moved them.
func (r *run) findDrafts(ctx context.Context, listing gh.Listing) (shelf, error) {
	rows, err := r.env.Store.Releases(ctx, r.project.ID)
	if err != nil {
		return shelf{}, err
	}
	r.releases = map[string]store.Release{}
	for _, row := range rows {
		r.releases[row.Name] = row
	}
	at := locationOf(r.project.Config)
	s := shelf{at: at, head: listing.Head, onBranch: at.drafts(listing), clashing: map[string]store.Blobs{}}
	s.drafts = maps.Clone(s.onBranch)

	former := r.state.Location
	if former == (location{}) && len(s.onBranch) == 0 {
		former = defaultLocation() // the index may have been lost while the configuration changed
	}
	switch {
	case former != at && former != (location{}):
		r.state.Location = former
		err = r.carryOver(ctx, &s, former)
	case s.head == "" && r.lastHead(at) != "":
		err = r.restore(ctx, &s)
	default:
		r.state.Location, r.state.Head = at, s.head
	}
	return s, err
}

func (r *run) carryOver(ctx context.Context, s *shelf, former location) error {
	snapshot, err := r.github.Snapshot(ctx, gh.SnapshotQuery{Folder: former.folder()})
	if err != nil {
		return err
	}
	carried := former.drafts(snapshot.Drafts)
	s.former = carried
	if snapshot.Drafts.Head == "" && r.state.Head != "" {
		carried = r.lastKnownDrafts()
	}
	// What relnote once left here, and nobody has touched since, is out of date.
	maps.DeleteFunc(s.drafts, func(_ string, blobs store.Blobs) bool { return slices.Contains(r.state.LeftBehind, blobs) })
	for name, blobs := range carried {
		if here, exists := s.drafts[name]; exists && here != blobs {
			s.clashing[name] = blobs
		} else {
			s.drafts[name] = blobs
		}
	}
	return nil
}

// lastHead returns where the drafts branch last stood, or "".
func (r *run) lastHead(at location) string {
	head := r.state.Head
	for _, push := range r.news.pushes[headsPrefix+at.Branch] {
		if push.After == "" {
			head = push.Before
		}
	}
	return head
}

// restore brings back a deleted drafts branch. If GitHub has dropped its commits, the cached files start a new one.
func (r *run) restore(ctx context.Context, s *shelf) error {
	err := r.github.CreateBranch(ctx, s.at.Branch, r.lastHead(s.at))
	switch {
	case err == nil:
		return queue.Snooze(0, "the drafts branch was restored")
	case gh.IsRefusal(err):
		s.drafts = r.lastKnownDrafts()
		return nil
	}
	return err
}

func (r *run) lastKnownDrafts() map[string]store.Blobs {
	drafts := map[string]store.Blobs{}
	for name, row := range r.releases {
		if row.Blobs != (store.Blobs{}) {
			drafts[name] = row.Blobs
		}
	}
	return drafts
}
