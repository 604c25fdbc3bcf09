package store

import (
	"context"
	"encoding/json"
	"fmt"

	"relnote/internal/gh"
)

// Repository is an installed repository as it was last read.
type Repository struct {
	gh.Address
	Installation  int64  `json:"installation"`
	URL           string `json:"url"`
	Private       bool   `json:"private"`
	DefaultBranch string `json:"default_branch"`
	// ValidConfig is the text of the last valid configuration, and BrokenConfig that of the one in force if it is not.
	ValidConfig  string `json:"valid_config,omitempty"`
	BrokenConfig string `json:"broken_config,omitempty"`
}

// Upcoming maps each line's branch to the name of its upcoming release.
type Upcoming map[string]string

// Repository returns a repository, or nil. Upcoming is nil until its refs have been read.
func (s *Store) Repository(ctx context.Context, id int64) (*Repository, Upcoming, error) {
	rows, err := s.db.Query(ctx, `SELECT data, upcoming FROM repositories WHERE id = $1`, id)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the index: %w", err)
	}
	defer rows.Close()
	if !rows.Next() {
		return nil, nil, rows.Err()
	}
	var data, lines []byte
	var repository Repository
	var upcoming Upcoming
	if err = rows.Scan(&data, &lines); err == nil {
		err = json.Unmarshal(data, &repository)
	}
	if err == nil && lines != nil {
		err = json.Unmarshal(lines, &upcoming)
	}
	return &repository, upcoming, err
}

// Repositories returns all repositories.
func (s *Store) Repositories(ctx context.Context) ([]Repository, error) {
	return list[Repository](ctx, s, `SELECT data FROM repositories ORDER BY id`)
}

// RepositoriesOf returns an installation's repositories.
func (s *Store) RepositoriesOf(ctx context.Context, installation int64) ([]Repository, error) {
	return list[Repository](ctx, s, `SELECT data FROM repositories WHERE installation = $1 ORDER BY id`, installation)
}

// PutRepository adds or replaces a repository.
func (s *Store) PutRepository(ctx context.Context, r Repository) error {
	return s.write(ctx, sql(`INSERT INTO repositories (id, installation, data) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET installation = excluded.installation, data = excluded.data`, r.ID, r.Installation, encode(r)))
}

// PutUpcoming records a repository's upcoming releases.
func (s *Store) PutUpcoming(ctx context.Context, repository int64, upcoming Upcoming) error {
	return s.write(ctx, sql(`UPDATE repositories SET upcoming = $1 WHERE id = $2`, encode(upcoming), repository))
}

var tablesByRepository = []string{"checked_pulls", "merged_pulls", "releases", "items"}

// DropRepository forgets all about a repository.
func (s *Store) DropRepository(ctx context.Context, id int64) error {
	statements := []statement{sql(`DELETE FROM repositories WHERE id = $1`, id)}
	for _, table := range tablesByRepository {
		statements = append(statements, sql(`DELETE FROM `+table+` WHERE repository = $1`, id))
	}
	return s.write(ctx, statements...)
}

// DropStrays forgets what jobs wrote about a repository while it was being dropped.
func (s *Store) DropStrays(ctx context.Context) error {
	var statements []statement
	for _, table := range tablesByRepository {
		statements = append(statements, sql(`DELETE FROM `+table+` WHERE repository <> $1 AND repository NOT IN (SELECT id FROM repositories)`, AppItems))
	}
	return s.write(ctx, statements...)
}
