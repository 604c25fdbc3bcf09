package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"relnote/config"
	"relnote/internal/server"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the GitHub App",
		Long: `Run the GitHub App: the webhook, the workers and the web pages.

Without credentials it prints a link to a page that registers the App on GitHub.
All settings are environment variables; docs/install.md lists them.`,
		Example: `  bot serve
  RELNOTE_LISTEN=:8080 RELNOTE_PUBLIC_URL=https://relnote.example.com bot serve`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.LoadSettings(os.Getenv)
			if err != nil {
				return err
			}
			ctx := newLogger(cmd.ErrOrStderr()).Level(settings.LogLevel).WithContext(cmd.Context())
			listener, err := net.Listen("tcp", settings.Listen)
			if err != nil {
				return fmt.Errorf("RELNOTE_LISTEN: %w", err)
			}
			defer listener.Close()
			service, err := server.Open(ctx, settings)
			if err != nil {
				return err
			}
			return service.Run(ctx, listener)
		},
	}
}

// newLogger writes lines for people to a terminal, and JSON to anything else.
func newLogger(out io.Writer) zerolog.Logger {
	if isTerminal(out) {
		out = zerolog.ConsoleWriter{Out: out, TimeFormat: time.TimeOnly}
	}
	return zerolog.New(out).With().Timestamp().Logger()
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
