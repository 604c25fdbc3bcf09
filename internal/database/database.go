// Package database opens and migrates relnote's SQLite file or PostgreSQL
// database, and gives both one interface that takes the same SQL.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

// writeTimeout bounds a Write, so that a stalled database shows as an error.
const writeTimeout = 5 * time.Second

// DB is an open, migrated database. It is safe for concurrent use.
type DB struct{ engine engine }

// engine is what differs between SQLite and PostgreSQL.
type engine interface {
	reader() querier
	write(ctx context.Context, fn func(Tx) error) error
	now() time.Time
	close() error
}

// Open opens the SQLite file at a path, creating it and its folders if need
// be, or connects to a postgres:// URL, and brings the schema up to date.
// Its errors never hold the password.
func Open(ctx context.Context, location string) (*DB, error) {
	var (
		opened engine
		err    error
	)
	location = strings.TrimSpace(location)
	scheme, rest, isURL := strings.Cut(location, "://")
	switch {
	case isURL && (strings.EqualFold(scheme, "postgres") || strings.EqualFold(scheme, "postgresql")):
		opened, err = openPostgres(ctx, rest)
	case isURL || location == "" || looksLikeConnectionString(location):
		err = errors.New("its location must be a file path or a postgres:// URL")
	default:
		opened, err = openSQLite(ctx, location)
	}
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	return &DB{opened}, nil
}

// looksLikeConnectionString keeps a mistyped URL or libpq's keyword form, and
// the password in it, from becoming the name of a file.
func looksLikeConnectionString(location string) bool {
	lower := strings.ToLower(location)
	return strings.HasPrefix(lower, "postgres:") || strings.HasPrefix(lower, "postgresql:") ||
		strings.HasPrefix(lower, "host=") || strings.Contains(lower, "password=")
}

// Write runs fn once, as one atomic unit, and returns nil once that is on
// disk. It gives up after five seconds or when ctx ends; the unit may then
// still have been committed. It never returns while fn runs.
//
// On SQLite concurrent units share a commit, so fn must be quick and must not
// call Write. On PostgreSQL units run side by side at READ COMMITTED: those
// that change several rows must take them in one order.
func (db *DB) Write(ctx context.Context, fn func(Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return db.engine.write(ctx, fn)
}

// Query reads committed rows and is never blocked by writers. Connections are
// few: close the rows before the next query.
func (db *DB) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.engine.reader().QueryContext(ctx, query, args...)
}

// QueryRow is Query for at most one row.
func (db *DB) QueryRow(ctx context.Context, query string, args ...any) *sql.Row {
	return db.engine.reader().QueryRowContext(ctx, query, args...)
}

// Now is the time on the database's clock, on which all replicas agree. It
// makes no request.
func (db *DB) Now() time.Time { return db.engine.now() }

// Ping reports whether the database can be written.
func (db *DB) Ping(ctx context.Context) error {
	return db.Write(ctx, func(tx Tx) error {
		// Several pages, because a full database can still change a row in place.
		if _, err := tx.Exec(`INSERT INTO write_probe (filler) VALUES ($1)`, make([]byte, 32<<10)); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM write_probe`)
		return err
	})
}

// Close waits for writes in progress and closes every connection.
func (db *DB) Close() error { return db.engine.close() }
