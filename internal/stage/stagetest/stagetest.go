// Package stagetest is package stage for tests: errors fail the test, the stage
// ends with it, and a failure shows the server's log.
package stagetest

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
)

const (
	// patience ends a test whose server never comes to rest.
	patience = time.Minute
	logShown = 6000
)

// Stage is a stage.Stage that belongs to a test.
type Stage struct {
	*stage.Stage
	// Log is all that the server has logged, as JSON lines.
	Log *Log

	t testing.TB
}

// Start starts a stage. When the test ends, it fails if the server asked the
// stand-in for something that it lacks.
func Start(t testing.TB, o stage.Options) *Stage {
	t.Helper()
	log := &Log{}
	o.Log = log
	s, err := stage.Start(t.Context(), o)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, s.Close())
		assert.Empty(t, s.Hub.Unserved(), "asked of the stand-in in vain")
		log.ShowIfFailed(t)
	})
	return &Stage{Stage: s, Log: log, t: t}
}

// Settle is stage.Stage's.
func (s *Stage) Settle() {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	require.NoError(s.t, s.Stage.Settle(ctx))
}

// Stop is stage.Stage's.
func (s *Stage) Stop() {
	s.t.Helper()
	require.NoError(s.t, s.Stage.Stop())
}

// Restart is stage.Stage's, and waits for the sweep.
func (s *Stage) Restart() {
	s.t.Helper()
	require.NoError(s.t, s.Stage.Restart(s.t.Context()))
	s.Settle()
}

// RestartOn is stage.Stage's, and waits for the sweep.
func (s *Stage) RestartOn(location string) {
	s.t.Helper()
	require.NoError(s.t, s.Stage.RestartOn(s.t.Context(), location))
	s.Settle()
}

// Log is a buffer that is safe for concurrent use.
type Log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// ShowIfFailed adds the log's end to the output of a test that has failed.
func (l *Log) ShowIfFailed(t testing.TB) {
	if text := l.String(); t.Failed() {
		t.Logf("the server's log ends:\n%s", text[max(0, len(text)-logShown):])
	}
}
