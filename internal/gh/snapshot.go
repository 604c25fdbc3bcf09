package gh

import (
	"context"
)

// SnapshotQuery chooses what a Snapshot holds beside the Repository.
type SnapshotQuery struct {
	Detail
	// Refs asks for the newest tags, and BranchSearches for the branches whose names hold one of these texts.
	Refs           bool     `json:"-"`
	BranchSearches []string `json:"-"`
	Folder         *Folder  `json:"-"`
	// Merged is how many of the most recently updated merged pull requests to read.
	Merged int `json:"-"`
	// Wanted are files, as for Files.
	Wanted []string `json:"-"`
}

// Snapshot is a repository's state, read in one request unless it has very many release branches.
type Snapshot struct {
	Repository
	NewestTags []Ref
	TagCount   int
	Branches   []Ref
	Drafts     Listing
	Merged     List[PullRequest]
	Files      [][]byte
}

// Snapshot reads the repository.
func (r *Repo) Snapshot(ctx context.Context, q SnapshotQuery) (Snapshot, error) {
	q.Merged = r.Lightened(q.Merged)
	reply, err := query[struct {
		Repository struct {
			Repository
			Tags   List[ref]
			Drafts folderReply
			Merged List[PullRequest]
		}
		Branches aliased[List[ref]]
		Files    aliased[*Blob]
	}](ctx, r.Client, "snapshot", struct {
		repoInput
		SnapshotQuery
	}{r.input(), q})
	if err != nil {
		return Snapshot{}, err
	}
	got := reply.Repository
	r.Address = got.Address()
	snapshot := Snapshot{Repository: got.Repository, NewestTags: peel(got.Tags.Nodes), TagCount: got.Tags.TotalCount, Merged: got.Merged}
	if q.Folder != nil {
		snapshot.Drafts = got.Drafts.listing(q.Folder.Dir)
	}
	for i, search := range q.BranchSearches {
		branches := reply.Branches.at(i)
		if err := branches.complete(r.refPages(ctx, "refs/heads/", search)); err != nil {
			return Snapshot{}, err
		}
		snapshot.Branches = append(snapshot.Branches, peel(branches.Nodes)...)
	}
	for i := range q.Wanted {
		content, err := r.content(ctx, reply.Files.at(i))
		if err != nil {
			return Snapshot{}, err
		}
		snapshot.Files = append(snapshot.Files, content)
	}
	return snapshot, nil
}
