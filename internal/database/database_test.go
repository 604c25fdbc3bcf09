package database

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database/dbtest"
)

func TestMain(m *testing.M) { os.Exit(dbtest.Main(m)) }

func open(t *testing.T, location string) *DB {
	t.Helper()
	db, err := Open(t.Context(), location)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	require.NoError(t, db.Write(t.Context(), exec(`CREATE TABLE IF NOT EXISTS things (id bigint PRIMARY KEY, body bytea)`)))
	return db
}

func exec(query string, args ...any) func(Tx) error {
	return func(tx Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	}
}

func insert(id int) func(Tx) error { return exec(`INSERT INTO things (id) VALUES ($1)`, id) }

func count(t *testing.T, db *DB, where string) (n int) {
	t.Helper()
	require.NoError(t, db.QueryRow(t.Context(), `SELECT count(*) FROM things WHERE `+where).Scan(&n))
	return n
}

func TestDataSurvivesReopening(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		db := open(t, location)
		require.NoError(t, db.Write(t.Context(), exec(`INSERT INTO things (body, id) VALUES ($2, $1)`, int64(1)<<60, []byte("\x0012"))))
		require.NoError(t, db.Close())
		require.Error(t, db.Ping(t.Context()))

		var id int64
		var body []byte
		require.NoError(t, open(t, location).QueryRow(t.Context(), `SELECT id, body FROM things`).Scan(&id, &body))
		assert.Equal(t, int64(1)<<60, id)
		assert.Equal(t, []byte("\x0012"), body)
	})
}

func TestOneFailingWriteFailsNoOther(t *testing.T) {
	endings := []func(tx Tx, id int) error{
		func(Tx, int) error { return nil },
		func(tx Tx, id int) error { // leaves its result open
			tx.QueryRow(`UPDATE things SET body = NULL WHERE id = $1 RETURNING id`, id)
			return nil
		},
		func(Tx, int) error { return errors.New("changed my mind") },
		func(Tx, int) error { panic("bug") },
		func(tx Tx, _ int) error { return exec(`NOT SQL`)(tx) },
		func(tx Tx, id int) error { // ignores an error
			_ = insert(id)(tx)
			_ = insert(-id)(tx)
			return nil
		},
	}
	dbtest.Each(t, func(t *testing.T, location string) {
		db := open(t, location)
		var writers sync.WaitGroup
		for id := range 120 {
			writers.Go(func() {
				err := db.Write(t.Context(), func(tx Tx) error {
					return errors.Join(insert(id)(tx), endings[id%6](tx, id))
				})
				assert.Equal(t, id%6 < 2, err == nil, "write %d: %v", id, err)
			})
		}
		writers.Wait()
		assert.Equal(t, 40, count(t, db, "id % 6 IN (0, 1)"))
		assert.Equal(t, 40, count(t, db, "TRUE"))
	})
}

func TestWriterBlocksNoReaderAndNoCallerForEver(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		db := open(t, location)
		require.NoError(t, db.Write(t.Context(), func(tx Tx) error {
			err := insert(1)(tx)
			assert.Zero(t, count(t, db, "TRUE"))
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			assert.Error(t, db.Write(ctx, func(tx Tx) error { return errors.Join(insert(2)(tx), insert(1)(tx)) }))
			return err
		}))
		require.NoError(t, db.Ping(t.Context()))
		assert.Equal(t, 1, count(t, db, "TRUE"))
	})
}

func TestReplicasMayStartAtOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		var replicas sync.WaitGroup
		for range 3 {
			replicas.Go(func() {
				if db, err := Open(t.Context(), location); assert.NoError(t, err) {
					assert.NoError(t, db.Ping(t.Context()))
					assert.WithinDuration(t, time.Now(), db.Now(), time.Minute)
					assert.NoError(t, db.Close())
				}
			})
		}
		replicas.Wait()
	})
}

func TestNewerSchemaIsRefused(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, location string) {
		require.NoError(t, open(t, location).Write(t.Context(), exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)`)))
		_, err := Open(t.Context(), location)
		assert.ErrorContains(t, err, "version 999, newer than this relnote's")
	})
}

func TestSQLiteFileIsPrivateAndDurable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "a#b%20c.db")
	var journal string
	var synchronous int
	require.NoError(t, open(t, path).Write(t.Context(), func(tx Tx) error {
		return errors.Join(tx.QueryRow(`PRAGMA journal_mode`).Scan(&journal), tx.QueryRow(`PRAGMA synchronous`).Scan(&synchronous))
	}))
	assert.Equal(t, "wal", journal)
	assert.Equal(t, 2, synchronous, "FULL")
	for _, file := range []string{path, path + "-wal"} {
		info, err := os.Stat(file)
		require.NoError(t, err)
		if runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
		}
	}
}

func TestOtherFileIsRefusedAndKept(t *testing.T) {
	path, text := dbtest.SQLite(t), []byte("These are somebody's notes, not a database.\n")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	_, err := Open(t.Context(), path)
	require.ErrorContains(t, err, "not a database")
	require.ErrorContains(t, err, path)
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, kept)
}

func TestFullSQLiteAcknowledgesOnlyWhatItStored(t *testing.T) {
	db := open(t, dbtest.SQLite(t))
	require.NoError(t, db.Write(t.Context(), exec(`PRAGMA max_page_count = 100`)))
	stored := make([]bool, 200)
	var writers sync.WaitGroup
	for id := range stored {
		writers.Go(func() {
			stored[id] = db.Write(t.Context(), exec(`INSERT INTO things VALUES ($1, $2)`, id, make([]byte, 20_000))) == nil
		})
	}
	writers.Wait()
	require.Contains(t, stored, false)
	for id, want := range stored {
		var found bool
		require.NoError(t, db.QueryRow(t.Context(), `SELECT EXISTS (SELECT 1 FROM things WHERE id = $1)`, id).Scan(&found))
		assert.Equal(t, want, found, "write %d", id)
	}
}
