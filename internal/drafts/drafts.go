// Package drafts keeps a repository's drafts true to its history. One job reads the refs, the
// latest merges and the drafts' ids in one request, and commits the difference in another.
package drafts

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/release"
	"relnote/internal/store"
	"relnote/internal/work"
)

const stateItem = "state"

// state is what a run leaves for the next, so that it has less to read.
type state struct {
	// Seen is set once Past has been settled, under TagPrefix.
	Seen      bool     `json:"seen"`
	TagPrefix string   `json:"tag_prefix"`
	Tags      []gh.Ref `json:"tags"`
	// Past are the releases from before relnote came, which get no draft.
	Past []string `json:"past"`
	// InPastPatch says of commits that were merged forward whether one of those has them.
	InPastPatch map[string]bool `json:"in_past_patch,omitempty"`
	// Checked is a digest of what the open pull requests were last looked over under.
	Checked string `json:"checked"`
	// Tips are the cached spans of the lines, by branch.
	Tips    map[string]spanKey `json:"tips"`
	Listing listing            `json:"listing"`
	// Location and Head are where the drafts were last seen.
	Location location `json:"location"`
	Head     string   `json:"head"`
	// LeftBehind are the drafts that stayed on a former drafts branch.
	LeftBehind []store.Blobs `json:"left_behind,omitempty"`
	// Releases and Changelogs wait for their drafts to be complete.
	Releases   []job.Published `json:"releases,omitempty"`
	Changelogs []string        `json:"changelogs,omitempty"`
}

// run is one job on one repository.
type run struct {
	env     *work.Env
	origin  job.Origin
	app     string
	github  *gh.Repo
	items   store.Items
	files   fileCache
	project work.Project
	news    news
	state   state
	layout  release.Layout
	ledger  accept.Ledger
	// releases are the index's rows, by name.
	releases map[string]store.Release
	// inUse names the items that the next run may need.
	inUse map[string]bool
}

// Sync does a job of kind job.Drafts.
func Sync(ctx context.Context, env *work.Env, j queue.Job) error {
	hints, err := job.Hints[job.DraftsHint](j)
	if err != nil || len(hints) == 0 {
		return err
	}
	r := &run{env: env, origin: hints[len(hints)-1].Origin, inUse: map[string]bool{stateItem: true}}
	if r.app, err = env.App.Login(ctx); err != nil {
		return err
	}
	if r.project, err = env.Project(ctx, r.origin); err != nil {
		return err
	}
	if r.news = sift(hints, r.project, r.app); !r.news.matters {
		return nil
	}
	if r.github, err = env.Repo(r.origin); err != nil {
		return err
	}
	r.github.Strained(j.Attempts)
	r.items = env.Store.Items(r.origin.Repo.ID)
	r.files = fileCache{r.items, r.github}
	if r.state, _, err = store.Load[state](ctx, r.items, stateItem); err != nil {
		return err
	}
	snapshot, err := r.snapshot(ctx)
	if err != nil || snapshot.DefaultBranchRef == nil {
		return err
	}
	// What has been read is kept even if the rest fails.
	err = r.sync(ctx, snapshot)
	return errors.Join(err, store.Save(ctx, r.items, stateItem, r.state))
}

// snapshot reads the repository, and again if it turns out that another configuration is in force.
func (r *run) snapshot(ctx context.Context) (gh.Snapshot, error) {
	for {
		before, query := r.project, r.query()
		snapshot, err := r.github.Snapshot(ctx, query)
		if err != nil {
			return snapshot, err
		}
		if r.project, err = r.env.Observe(ctx, r.github.Client, r.origin, before, snapshot.Repository); err != nil {
			return snapshot, err
		}
		for i, content := range snapshot.Files {
			// A commit that GitHub does not show yet would seem to have no files.
			if content != nil {
				if err := r.files.put(ctx, query.Wanted[i], content); err != nil {
					return snapshot, err
				}
			}
		}
		if r.project.ValidConfig == before.ValidConfig || reflect.DeepEqual(r.query(), query) {
			return snapshot, r.noteAbsent(ctx, snapshot, query.Wanted)
		}
	}
}

// noteAbsent caches that a manifest does not exist at a tip that the snapshot shows.
func (r *run) noteAbsent(ctx context.Context, s gh.Snapshot, wanted []string) error {
	for _, tip := range append(s.Branches, s.DefaultBranch()) {
		for _, name := range history.ManifestsAt(r.project.Config, tip.Commit) {
			if i := slices.Index(wanted, name); i >= 0 && s.Files[i] == nil {
				if err := r.files.put(ctx, name, nil); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *run) query() gh.SnapshotQuery {
	// Beside those that the hints name, a few more show where the last run stopped.
	const overlap, most = 10, 100
	c := r.project.Config
	query := gh.SnapshotQuery{
		Detail: history.Detail(c), Refs: true, BranchSearches: release.SchemeOf(c).BranchSearches(),
		Folder: locationOf(c).folder(), Merged: min(most, len(r.news.merged)+overlap),
	}
	query.Edits = r.news.edited && query.Merged <= 2*overlap
	for _, ref := range slices.Sorted(maps.Keys(r.news.pushes)) {
		pushes := r.news.pushes[ref]
		if branch, ok := strings.CutPrefix(ref, headsPrefix); ok && r.project.IsLine(branch) && pushes[len(pushes)-1].After != "" {
			query.Wanted = append(query.Wanted, history.ManifestsAt(c, pushes[len(pushes)-1].After)...)
		}
	}
	return query
}

func (r *run) sync(ctx context.Context, snapshot gh.Snapshot) error {
	if !r.project.Config.Enabled {
		r.state.Seen, r.state.Checked = false, ""
		return nil
	}
	tags, err := r.readLayout(ctx, snapshot)
	if err != nil {
		return err
	}
	shelf, err := r.findDrafts(ctx, snapshot.Drafts)
	if err != nil {
		return err
	}
	newTags := r.newTags()
	if err := r.settlePast(ctx, shelf, newTags); err != nil {
		return err
	}
	r.noteChangelogs(newTags)
	r.state.Seen, r.state.Tags = true, tags

	spans, err := r.spans(ctx, r.layout.Covered(r.state.Past, slices.Collect(maps.Keys(shelf.drafts))))
	if err != nil {
		return err
	}
	if err := r.readMerged(ctx, snapshot.Merged, spans); err != nil {
		return err
	}
	if r.project.BrokenConfig != "" { // its mending makes the drafts due again
		return nil
	}
	assignment, err := r.assign(ctx, spans)
	if err != nil {
		return err
	}
	if err := r.write(ctx, shelf, r.wants(spans, assignment)); err != nil {
		return err
	}
	if err := r.mergeLagging(assignment); err != nil {
		return err
	}
	if err := r.publish(ctx); err != nil {
		return err
	}
	if err := r.items.Retain(ctx, r.inUse); err != nil {
		return err
	}
	return r.refLagging()
}

// readLayout returns the tags and works out the releases. It has the open pull requests
// looked over when the configuration or the name of an upcoming release has changed.
func (r *run) readLayout(ctx context.Context, snapshot gh.Snapshot) ([]gh.Ref, error) {
	c, scheme := r.project.Config, release.SchemeOf(r.project.Config)
	trusted := slices.DeleteFunc(slices.Clone(r.state.Tags), func(tag gh.Ref) bool { return r.news.pushes[tagsPrefix+tag.Name] != nil })
	tags, err := r.github.Tags(ctx, snapshot, trusted)
	if err != nil {
		return nil, err
	}
	r.layout = scheme.Layout(snapshot.DefaultBranch(), snapshot.Branches, tags)
	if r.state.TagPrefix != c.Release.TagPrefix {
		r.state.Seen, r.state.TagPrefix = false, c.Release.TagPrefix
	}
	r.noteReleases()

	upcoming := store.Upcoming(r.layout.Upcoming())
	if !maps.Equal(upcoming, r.project.Upcoming) {
		if err := r.env.Store.PutUpcoming(ctx, r.project.ID, upcoming); err != nil {
			return nil, err
		}
	}
	if inputs := digest([]string{digest(upcoming), r.project.ValidConfig, r.project.BrokenConfig}); inputs != r.state.Checked || r.news.sweep {
		if err := r.env.Queue.Mark(ctx, job.SweepOpenPulls(r.project.Origin())); err != nil {
			return nil, err
		}
		r.state.Checked = inputs
	}
	return tags, nil
}

// newTags returns the stable tags that the last run did not see; none at first sight.
func (r *run) newTags() []release.Release {
	known := map[string]bool{}
	for _, tag := range r.state.Tags {
		known[tag.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(r.layout.Tags), func(tag release.Release) bool { return !r.state.Seen || known[tag.Ref.Name] })
}
