// Package store is the index of what relnote has read from GitHub.
// Losing it costs requests, never a note or an edit.
package store

import (
	"context"
	"encoding/json"
	"fmt"

	"relnote/internal/database"
)

// Store reads and writes the index.
type Store struct{ db *database.DB }

// New returns the index in a database.
func New(db *database.DB) *Store { return &Store{db} }

// list decodes the JSON in the only column of a query.
func list[T any](ctx context.Context, s *Store, query string, args ...any) ([]T, error) {
	var values []T
	err := s.each(ctx, func(data []byte) error {
		var value T
		err := json.Unmarshal(data, &value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

// one is list for at most one row; it returns nil for none.
func one[T any](ctx context.Context, s *Store, query string, args ...any) (*T, error) {
	values, err := list[T](ctx, s, query, args...)
	if err != nil || len(values) == 0 {
		return nil, err
	}
	return &values[0], nil
}

func (s *Store) each(ctx context.Context, use func([]byte) error, query string, args ...any) error {
	rows, err := s.db.Query(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("reading the index: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var data []byte
		if err = rows.Scan(&data); err == nil {
			err = use(data)
		}
		if err != nil {
			return fmt.Errorf("reading the index: %w", err)
		}
	}
	return rows.Err()
}

// statement is SQL with its arguments.
type statement struct {
	sql  string
	args []any
}

func sql(text string, args ...any) statement { return statement{text, args} }

// write runs the statements as one transaction.
func (s *Store) write(ctx context.Context, statements ...statement) error {
	if len(statements) == 0 {
		return nil
	}
	err := s.db.Write(ctx, func(tx database.Tx) error {
		for _, statement := range statements {
			if _, err := tx.Exec(statement.sql, statement.args...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("writing the index: %w", err)
	}
	return nil
}

// encode panics only on a type that JSON cannot hold, which is a mistake in the program.
func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
