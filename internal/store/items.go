package store

import (
	"context"
	"encoding/json"
)

// AppItems stands in for a repository where an item belongs to the App as a whole.
const AppItems int64 = 0

// Items are a repository's named values: its job's state, and cached files and ranges of commits.
type Items struct {
	store      *Store
	repository int64
}

// Items returns the items of a repository.
func (s *Store) Items(repository int64) Items { return Items{s, repository} }

// Bytes returns an item.
func (i Items) Bytes(ctx context.Context, name string) (data []byte, found bool, err error) {
	err = i.store.each(ctx, func(stored []byte) error {
		data, found = append([]byte{}, stored...), true
		return nil
	}, `SELECT data FROM items WHERE repository = $1 AND name = $2`, i.repository, name)
	return data, found, err
}

// PutBytes adds or replaces an item.
func (i Items) PutBytes(ctx context.Context, name string, data []byte) error {
	return i.store.write(ctx, sql(`INSERT INTO items (repository, name, data) VALUES ($1, $2, $3)
		ON CONFLICT (repository, name) DO UPDATE SET data = excluded.data`, i.repository, name, data))
}

// Load returns an item that Save stored.
func Load[T any](ctx context.Context, items Items, name string) (value T, found bool, err error) {
	data, found, err := items.Bytes(ctx, name)
	if found {
		err = json.Unmarshal(data, &value)
	}
	return value, found, err
}

// Save stores a value as an item.
func Save[T any](ctx context.Context, items Items, name string, value T) error {
	return items.PutBytes(ctx, name, encode(value))
}

// Retain forgets all items but the named ones.
func (i Items) Retain(ctx context.Context, names map[string]bool) error {
	var statements []statement
	err := i.store.each(ctx, func(name []byte) error {
		if !names[string(name)] {
			statements = append(statements, sql(`DELETE FROM items WHERE repository = $1 AND name = $2`, i.repository, string(name)))
		}
		return nil
	}, `SELECT name FROM items WHERE repository = $1`, i.repository)
	if err != nil {
		return err
	}
	return i.store.write(ctx, statements...)
}
