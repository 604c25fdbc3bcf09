// Package server puts the running App together: database, queue, workers, webhook and pages.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"relnote/config"
	"relnote/handlers"
	"relnote/internal/database"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/page"
	"relnote/internal/queue"
	"relnote/internal/setup"
	"relnote/internal/store"
	"relnote/internal/web"
	"relnote/internal/work"
)

const (
	// maxConnections and the time-outs bound what slow clients can hold. GitHub gives up after 10 s itself.
	maxConnections = 512
	headerTimeout  = 5 * time.Second
	readTimeout    = 15 * time.Second
	writeTimeout   = time.Minute
	idleTimeout    = 30 * time.Second
	maxHeaderBytes = 32 << 10
	shutdownGrace  = 5 * time.Second
)

// Server is relnote's service.
type Server struct {
	// Pages may replace the handler of the web pages, for example to add some. Set it before Run.
	Pages func(http.Handler) http.Handler

	settings config.Settings
	db       *database.DB
	registry *prometheus.Registry
	queue    *queue.Queue
	// app is the webhook and the pages; nil until there are credentials.
	app atomic.Pointer[http.ServeMux]
}

// Open opens and migrates the database.
func Open(ctx context.Context, settings config.Settings) (*Server, error) {
	db, err := database.Open(ctx, settings.Database)
	if err != nil {
		return nil, fmt.Errorf("RELNOTE_DATABASE: %w", err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &Server{settings: settings, db: db, registry: registry, queue: queue.New(db, registry)}, nil
}

// Run serves until ctx ends, lets requests and jobs finish, and closes the database. It logs to ctx's logger.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	defer s.db.Close()
	group, ctx := errgroup.WithContext(ctx)
	routes, registered := s.routes(), make(chan struct{}, 1)
	settings, err := s.withStoredCredentials(ctx)
	if err != nil {
		return err
	}
	var env *work.Env
	if settings.GitHub.App.IntegrationID == 0 {
		s.offerSetup(ctx, routes, listener.Addr(), registered)
	} else if env, err = s.start(ctx, settings); err != nil {
		return err
	}
	group.Go(func() error { return serve(ctx, listener, routes) })
	group.Go(func() (err error) {
		if env == nil {
			if env, err = s.awaitCredentials(ctx, registered); env == nil {
				return err
			}
		}
		return s.queue.Run(ctx, dispatch(env))
	})
	zerolog.Ctx(ctx).Info().Stringer("address", listener.Addr()).Msg("Listening")
	return group.Wait()
}

// start opens the webhook and the pages, and makes the first sweep due.
func (s *Server) start(ctx context.Context, settings config.Settings) (*work.Env, error) {
	app, err := gh.NewApp(settings.GitHub, s.registry)
	if err != nil {
		return nil, err
	}
	env := &work.Env{
		App: app, Queue: s.queue, Store: store.New(s.db),
		PublicURL: settings.PublicURL, DraftDelay: settings.DraftDelay, SweepInterval: settings.SweepInterval, WritesPerMinute: settings.WritesPerMinute,
	}
	hook, err := handlers.New(s.queue, settings.GitHub.App.WebhookSecret, settings.DraftDelay)
	if err != nil {
		return nil, err
	}
	deliveries := promauto.With(s.registry).NewCounterVec(prometheus.CounterOpts{
		Name: "relnote_deliveries_total", Help: "Webhook deliveries by the HTTP status of the answer.",
	}, []string{"code"})
	var pages http.Handler
	if pages, err = web.New(env, settings); err != nil {
		return nil, err
	}
	if s.Pages != nil {
		pages = s.Pages(pages)
	}
	mux := http.NewServeMux()
	mux.Handle("/", pages)
	mux.Handle("POST "+setup.HookPath, promhttp.InstrumentHandlerCounter(deliveries, hook))
	s.app.Store(mux)
	return env, s.queue.Mark(ctx, job.SweepApp(0)...)
}

func (s *Server) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := s.db.Ping(r.Context()); err != nil {
			zerolog.Ctx(r.Context()).Warn().Err(err).Msg("Not ready")
			http.Error(w, "The database cannot be written", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{DisableCompression: true}))
	mux.Handle("/assets/", page.Assets())
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if app := s.app.Load(); app != nil {
			app.ServeHTTP(w, r)
			return
		}
		page.Message(w, r, http.StatusServiceUnavailable, "Not set up yet", "To register the GitHub App, open the link in this server's log.")
	})
	return mux
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return context.WithoutCancel(ctx) },
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
