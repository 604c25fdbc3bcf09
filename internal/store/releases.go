package store

import (
	"context"

	"relnote/internal/accept"
	"relnote/internal/release"
	"relnote/notes"
)

// Release is a release that has a draft or is upcoming, as the pages show it.
type Release struct {
	Name    string          `json:"name"`
	Version release.Version `json:"version"`
	// Line is the branch of an upcoming release. A draft with neither Line nor Tagged is left over.
	Line   string `json:"line,omitempty"`
	Tagged bool   `json:"tagged,omitempty"`
	Blobs  Blobs  `json:"blobs"`
	// Digest stands for all that the draft was last made from.
	Digest string `json:"digest"`
	// Problem says why the draft cannot be read.
	Problem string `json:"problem,omitempty"`
	// Listed are the pull requests with an entry, and Reviewed counts those that are marked so.
	Listed    []int       `json:"listed,omitempty"`
	Reviewed  int         `json:"reviewed,omitempty"`
	Attention []Attention `json:"attention,omitempty"`
}

// Blobs are the ids of a draft's files; "" for one that is absent.
type Blobs struct {
	Markdown string `json:"markdown,omitempty"`
	JSON     string `json:"json,omitempty"`
}

// Attention is a merged pull request that the release team should look at.
type Attention struct {
	Number int         `json:"number"`
	Title  string      `json:"title"`
	Author string      `json:"author"`
	URL    string      `json:"url"`
	Lack   accept.Lack `json:"lack,omitempty"`
	// Late is the record with a note that LateBy wrote after the merge without the right to.
	Late   *notes.Record `json:"late,omitempty"`
	LateBy string        `json:"late_by,omitempty"`
}

// Releases returns a repository's releases.
func (s *Store) Releases(ctx context.Context, repository int64) ([]Release, error) {
	return list[Release](ctx, s, `SELECT data FROM releases WHERE repository = $1 ORDER BY name`, repository)
}

// Release returns one release, or nil.
func (s *Store) Release(ctx context.Context, repository int64, name string) (*Release, error) {
	return one[Release](ctx, s, `SELECT data FROM releases WHERE repository = $1 AND name = $2`, repository, name)
}

// PutReleases adds or replaces some releases and forgets others.
func (s *Store) PutReleases(ctx context.Context, repository int64, releases []Release, gone []string) error {
	var statements []statement
	for _, r := range releases {
		statements = append(statements, sql(`INSERT INTO releases (repository, name, data) VALUES ($1, $2, $3)
			ON CONFLICT (repository, name) DO UPDATE SET data = excluded.data`, repository, r.Name, encode(r)))
	}
	for _, name := range gone {
		statements = append(statements, sql(`DELETE FROM releases WHERE repository = $1 AND name = $2`, repository, name))
	}
	return s.write(ctx, statements...)
}
