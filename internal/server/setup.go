package server

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/rs/zerolog"

	"relnote/config"
	"relnote/internal/setup"
	"relnote/internal/work"
)

// credentialsPoll is how often a server without credentials looks whether another replica has been given some.
const credentialsPoll = 2 * time.Second

func (s *Server) withStoredCredentials(ctx context.Context) (config.Settings, error) {
	credentials, found, err := setup.Load(ctx, s.db)
	if err != nil || !found {
		return s.settings, err
	}
	return credentials.Apply(s.settings), nil
}

func (s *Server) offerSetup(ctx context.Context, routes *http.ServeMux, address net.Addr, registered chan<- struct{}) {
	settings := s.settings
	settings.Listen = address.String()
	handler := setup.New(settings, func(ctx context.Context, credentials setup.Credentials) error {
		err := setup.Save(ctx, s.db, credentials)
		select {
		case registered <- struct{}{}:
		default:
		}
		return err
	})
	routes.Handle("/setup", handler)
	routes.Handle("/setup/", handler)
	// Without a level, as nothing works until someone has read it.
	zerolog.Ctx(ctx).Log().Str("link", handler.Link()).Msg("No GitHub App yet. Open this link to register one")
}

// awaitCredentials starts the App once set-up has stored its credentials. It returns nil if ctx ends first.
func (s *Server) awaitCredentials(ctx context.Context, registered <-chan struct{}) (*work.Env, error) {
	for {
		select {
		case <-ctx.Done():
			return nil, nil
		case <-registered:
		case <-time.After(credentialsPoll):
		}
		if settings, err := s.withStoredCredentials(ctx); err == nil && settings.GitHub.App.IntegrationID != 0 {
			zerolog.Ctx(ctx).Info().Msg("The App is registered")
			return s.start(ctx, settings)
		}
	}
}
