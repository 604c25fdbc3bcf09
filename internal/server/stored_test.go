package server_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database"
	"relnote/internal/history"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/setup"
	"relnote/internal/store"
)

const sampleRepository, sampleInstallation = 5000000004, 5000000013

// sample is testdata/v1.db, which the first version's server left when it was stopped during a
// rate limit. Its credentials are made up. Later versions must still read it, so never change it.
type sample struct {
	*testing.T
	// original is a copy as it was written, and db one that this version has opened.
	original *sql.DB
	db       *database.DB
}

func openSample(t *testing.T) sample {
	copyOf := func() string {
		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, os.DirFS("testdata")))
		return filepath.Join(folder, "v1.db")
	}
	original, err := sql.Open("sqlite", copyOf())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, original.Close()) })
	db, err := database.Open(t.Context(), copyOf())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return sample{t, original, db}
}

// whole asserts that a list holds every value of the JSON rows that a query finds in the original.
// It may have more fields than they.
func whole[T any](s sample, list []T, query string, args ...any) {
	s.Helper()
	var stored []byte
	require.NoError(s, s.original.QueryRowContext(s.Context(),
		`WITH found(data) AS (`+query+`) SELECT json_group_array(json(CAST(data AS text))) FROM found`, args...).Scan(&stored))
	read, err := json.Marshal(list)
	require.NoError(s, err)
	require.NotEmpty(s, list, query)
	assert.Subset(s, s.values(read), s.values(stored), query)
}

// values lists a JSON text's values, each with its path.
func (s sample) values(text []byte) []string {
	rows, err := s.original.QueryContext(s.Context(), `SELECT fullkey, atom FROM json_tree($1) WHERE atom IS NOT NULL`, string(text))
	require.NoError(s, err)
	defer rows.Close()
	var values []string
	for rows.Next() {
		var path, value string
		require.NoError(s, rows.Scan(&path, &value))
		values = append(values, fmt.Sprintf("%s = %q", path, value))
	}
	require.NoError(s, rows.Err())
	return values
}

func TestTheSampleDatabaseKeepsItsCredentials(t *testing.T) {
	s := openSample(t)
	credentials, _, err := setup.Load(t.Context(), s.db)
	require.NoError(t, err)
	assert.Equal(t, "not a key\n", credentials.PrivateKey)
	whole(s, []setup.Credentials{credentials}, `SELECT value FROM credentials`)
}

func TestTheSampleDatabaseKeepsItsIndex(t *testing.T) {
	s := openSample(t)
	ctx, index := t.Context(), store.New(s.db)

	repository, upcoming, err := index.Repository(ctx, sampleRepository)
	require.NoError(t, err)
	whole(s, []*store.Repository{repository}, `SELECT data FROM repositories`)
	assert.Equal(t, store.Upcoming{"main": "v1.6.0"}, upcoming)

	checked, err := index.CheckedPulls(ctx, sampleRepository)
	require.NoError(t, err)
	whole(s, checked, `SELECT data FROM checked_pulls ORDER BY number`)

	for _, number := range []int{1, 2} {
		merged, err := index.MergedPull(ctx, sampleRepository, number)
		require.NoError(t, err)
		whole(s, []any{merged}, `SELECT data FROM merged_pulls WHERE number = $1`, number)
	}
	for _, name := range []string{"v1.5.0", "v1.6.0"} {
		release, err := index.Release(ctx, sampleRepository, name)
		require.NoError(t, err)
		whole(s, []*store.Release{release}, `SELECT data FROM releases WHERE name = $1`, name)
	}

	const commits = "span/aca13b2f4f348bfd98fc6c4e72a782de0943d331..2e3ba2e0a5847177e300901189d8f65a93722c89"
	span, _, err := store.Load[history.Span](ctx, index.Items(sampleRepository), commits)
	require.NoError(t, err)
	whole(s, []history.Span{span}, `SELECT data FROM items WHERE name = $1`, commits)

	draft, _, err := index.Items(sampleRepository).Bytes(ctx, "file/c0c5a1d0bcfbb8248ff18492e0f64d6ff134dfb9")
	require.NoError(t, err)
	assert.Contains(t, string(draft), "- Fixed a crash on start. ([#1]")
}

func TestTheSampleDatabaseKeepsItsWork(t *testing.T) {
	s := openSample(t)
	jobs := s.runJobs(8)
	hintsByKey := map[string]func(sample, queue.Job){
		"app/0/":                        noHints,
		"deliveries/0/":                 noHints,
		"pull/5000000004/3":             wholeHints[job.PullHint],
		"pull/5000000004/4":             wholeHints[job.PullHint],
		"drafts/5000000004/":            wholeHints[job.DraftsHint],
		"changelog/5000000004/v1.5.0":   wholeHints[job.PublishHint],
		"release/5000000004/5000000049": wholeHints[job.PublishHint],
		"rerun/5000000004/3279eb219c0252b4b0e5f2e2fcb9138f5d53ccce": wholeHints[job.Origin],
	}
	require.ElementsMatch(t, slices.Collect(maps.Keys(hintsByKey)), slices.Collect(maps.Keys(jobs)))
	for key, check := range hintsByKey {
		check(s, jobs[key])
	}
}

func noHints(s sample, j queue.Job) { assert.Empty(s, j.Hints, j.Key) }

func wholeHints[T any](s sample, j queue.Job) {
	assert.Contains(s, job.InRepository, job.ParseKey(j.Key).Kind)
	assert.EqualValues(s, sampleInstallation, j.Installation)
	hints, err := job.Hints[T](j)
	require.NoError(s, err)
	whole(s, hints, `SELECT body FROM queue_hints WHERE key = $1 ORDER BY gen`, j.Key)
}

// runJobs makes all work due, whatever the date, and returns the first n jobs that the queue hands out.
func (s sample) runJobs(n int) map[string]queue.Job {
	for _, statement := range []string{`DELETE FROM queue_pauses`, `UPDATE queue_jobs SET run_at = 0`} {
		require.NoError(s, s.db.Write(s.Context(), func(tx database.Tx) error {
			_, err := tx.Exec(statement)
			return err
		}))
	}
	ctx, stop := context.WithTimeout(s.Context(), time.Minute)
	defer stop()
	handed, stopped := make(chan queue.Job, n), make(chan error)
	go func() {
		stopped <- queue.New(s.db, nil).Run(ctx, func(_ context.Context, j queue.Job) error {
			handed <- j
			return nil
		})
	}()
	jobs := map[string]queue.Job{}
	for len(jobs) < n && ctx.Err() == nil {
		select {
		case j := <-handed:
			jobs[j.Key] = j
		case <-ctx.Done():
		}
	}
	stop()
	require.NoError(s, <-stopped)
	return jobs
}
