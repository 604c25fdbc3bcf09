// Package stage runs the real server against the GitHub stand-in, in one process
// and on loopback, for the demo, the tests and the benchmarks.
//
//	s, err := stage.Start(ctx, stage.Options{})
//	defer s.Close()
//	repo := s.Hub.CreateRepo("example/widget")
//	s.Hub.Install("example")
//	pr := repo.Open(standin.Proposal{Body: body})
//	err = s.Settle(ctx)
//	check, ok := pr.Check()
package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"

	"relnote/config"
	"relnote/internal/database"
	"relnote/internal/server"
	"relnote/internal/setup"
	"relnote/internal/standin"
)

// Options describe a stage. Every field has a default.
type Options struct {
	// Env overrides settings. The process's own environment is never read. Unlike
	// in production, drafts have no delay and writes are not paced.
	Env map[string]string
	// Database is RELNOTE_DATABASE. The default is a SQLite file that Close removes.
	Database string
	// Listen is the server's address. The default is a free loopback port.
	Listen string
	// Unregistered starts the server without credentials, so that it offers set-up.
	Unregistered bool
	// Pages is server.Server's.
	Pages func(http.Handler) http.Handler
	// Log gets the server's log as JSON lines, from many goroutines.
	Log io.Writer
}

// Stage is a stand-in and a server that acts as its App. Starting and stopping
// must not overlap with other calls.
type Stage struct {
	Hub *standin.Hub
	// URL is the server's address, without a final slash. It outlasts restarts.
	URL string
	// Env holds the server's settings. A change takes effect at the next Restart.
	Env map[string]string
	// DB is a handle of the stage's own on the server's database.
	DB *database.DB

	options Options
	folder  string
	door    *door
	stop    func() error // nil while the server is stopped
}

// Start starts both, and returns once the server answers. The App is installed
// nowhere yet. ctx bounds only the start; Close ends the stage.
func Start(ctx context.Context, o Options) (*Stage, error) {
	s := &Stage{options: o}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Stage) open(ctx context.Context) (err error) {
	if s.folder, err = os.MkdirTemp("", "relnote-stage-"); err != nil {
		return err
	}
	if s.Hub, err = standin.Start(); err != nil {
		return err
	}
	if s.door, err = openDoor(cmp.Or(s.options.Listen, "127.0.0.1:0")); err != nil {
		return err
	}
	s.URL = s.door.url()
	s.Env = s.Hub.URLEnv()
	if !s.options.Unregistered {
		s.Env = s.Hub.Env()
		s.Hub.SetHookURL(s.URL + setup.HookPath)
	}
	s.Env["RELNOTE_PUBLIC_URL"] = s.URL
	s.Env["RELNOTE_DRAFT_DELAY"] = "0s"
	s.Env["RELNOTE_WRITES_PER_MINUTE"] = "0"
	maps.Copy(s.Env, s.options.Env)
	return s.RestartOn(ctx, s.options.Database)
}

// RestartOn is Restart with another database, as after the loss of the old one.
// An empty location stands for a new SQLite file.
func (s *Stage) RestartOn(ctx context.Context, location string) (err error) {
	if err := errors.Join(s.Stop(), s.closeDB()); err != nil {
		return err
	}
	if location == "" {
		folder, err := os.MkdirTemp(s.folder, "")
		if err != nil {
			return err
		}
		location = filepath.Join(folder, "relnote.db")
	}
	s.Env["RELNOTE_DATABASE"] = location
	if s.DB, err = database.Open(ctx, location); err != nil {
		return err
	}
	return s.Restart(ctx)
}

// Restart stops the server if it runs, and starts it, which begins a sweep.
func (s *Stage) Restart(ctx context.Context) error {
	if err := s.Stop(); err != nil {
		return err
	}
	settings, err := config.LoadSettings(func(name string) string { return s.Env[name] })
	if err != nil {
		return err
	}
	log := zerolog.New(cmp.Or(s.options.Log, io.Discard)).Level(settings.LogLevel).With().Timestamp().Logger()
	srv, err := server.Open(log.WithContext(ctx), settings)
	if err != nil {
		return err
	}
	srv.Pages = s.options.Pages

	life, end := context.WithCancel(log.WithContext(context.WithoutCancel(ctx)))
	listener, result := s.door.listener(), make(chan error, 1)
	go func() {
		result <- errors.Join(srv.Run(life, listener), listener.Close())
	}()
	s.stop = func() error {
		end()
		return <-result
	}
	if err := AwaitHealth(ctx, s.URL); err != nil {
		return errors.Join(s.Stop(), err)
	}
	return nil
}

// AwaitHealth returns once the server that listens at url has answered its health check.
func AwaitHealth(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/healthz", nil)
	if err != nil {
		return err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the server does not answer: %w", err)
	}
	return response.Body.Close()
}

// Stop shuts the server down gracefully. Until Restart, deliveries fail.
func (s *Stage) Stop() error {
	stop := s.stop
	if s.stop = nil; stop == nil {
		return nil
	}
	return stop()
}

// Close stops everything and removes the stage's files.
func (s *Stage) Close() error {
	err := errors.Join(s.Stop(), s.closeDB())
	if s.door != nil {
		err = errors.Join(err, s.door.Close())
	}
	if s.Hub != nil {
		s.Hub.Close()
	}
	return errors.Join(err, os.RemoveAll(s.folder))
}

func (s *Stage) closeDB() error {
	db := s.DB
	if s.DB = nil; db == nil {
		return nil
	}
	return db.Close()
}

// Settle waits until the server has done all that it can for now. See the function Settle.
func (s *Stage) Settle(ctx context.Context) error { return Settle(ctx, s.Hub, s.DB) }
