package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

const (
	sqliteReaders = 4
	// A negative cache_size is in KiB.
	readerOptions = "_pragma=busy_timeout(4000)&_pragma=query_only(1)&_pragma=cache_size(-256)"
	writerOptions = "_pragma=busy_timeout(4000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(1)&_pragma=cache_size(-2048)&_pragma=temp_store(MEMORY)" +
		"&_pragma=journal_size_limit(8388608)&_txlock=immediate"
)

// sqlite has one connection that writes and a few that read.
type sqlite struct {
	*committer
	writers, readers *sql.DB
	reads            *statements
}

func openSQLite(ctx context.Context, path string) (*sqlite, error) {
	uri, err := createFile(path)
	if err != nil {
		return nil, err
	}
	s := &sqlite{}
	if s.writers, err = sql.Open("sqlite", uri+"?"+writerOptions); err != nil {
		return nil, err
	}
	if s.readers, err = sql.Open("sqlite", uri+"?"+readerOptions); err != nil {
		return nil, errors.Join(err, s.writers.Close())
	}
	s.readers.SetMaxOpenConns(sqliteReaders)
	s.readers.SetMaxIdleConns(sqliteReaders)
	s.reads = cacheStatements(s.readers)
	if err = migrate(ctx, s.writers, goose.DialectSQLite3); err == nil {
		s.committer, err = startCommitter(ctx, s.writers)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.readers.Close(), s.writers.Close())
	}
	return s, nil
}

// createFile makes the file, for its owner alone, and returns its URI. SQLite
// gives the write-ahead log the same mode.
func createFile(path string) (uri string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// Never open an existing file: closing it would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: rooted}).String(), nil
}

func (s *sqlite) reader() querier { return s.reads }

func (s *sqlite) now() time.Time { return time.Now() }

func (s *sqlite) close() error {
	s.stop()
	return errors.Join(s.readers.Close(), s.writers.Close())
}
