// Package dbtest gives tests fresh SQLite and PostgreSQL databases. A package
// that uses PostgreSQL calls Main from its TestMain.
package dbtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

var (
	started   atomic.Pointer[server]
	databases atomic.Int64
	startOnce = sync.OnceValues(func() (*server, error) {
		s, err := newServer()
		started.Store(s)
		return s, err
	})
)

// Main runs the tests, then stops and deletes the server if one was started.
func Main(m *testing.M) int {
	code := m.Run()
	if s := started.Load(); s != nil {
		if err := s.remove(); err != nil {
			fmt.Fprintln(os.Stderr, "remove the test's PostgreSQL:", err)
			return 1
		}
	}
	return code
}

// Each runs test as the subtests "sqlite" and "postgres", on a fresh database each.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// SQLite returns the path of a database that does not exist yet.
func SQLite(t testing.TB) string {
	return filepath.Join(t.TempDir(), "relnote.db")
}

// Postgres returns the URL of an empty database on the test binary's own
// server. Where PostgreSQL is not installed it skips the test, or fails it
// under CI=true.
func Postgres(t testing.TB) string {
	t.Helper()
	s, ctx := sharedServer(t), context.Background()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	require.NoError(t, err)
	defer conn.Close(ctx)
	name := fmt.Sprintf("test%d", databases.Add(1))
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	require.NoError(t, err)
	return s.url(name)
}

// StopPostgres crashes the server until restart is called or the test ends.
// All tests share the server, so the caller must not be a parallel test.
func StopPostgres(t testing.TB) (restart func()) {
	t.Helper()
	s := sharedServer(t)
	require.NoError(t, s.stop())
	restart = sync.OnceFunc(func() { require.NoError(t, s.start()) })
	t.Cleanup(restart)
	return restart
}

func sharedServer(t testing.TB) *server {
	t.Helper()
	s, err := startOnce()
	if errors.Is(err, errNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
	return s
}
