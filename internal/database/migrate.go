package database

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, options ...goose.ProviderOption) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	// No lock covers SQLite, or the creation of goose's own table. A process
	// that loses such a race fails cleanly, and then finds the work done.
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = 20 * time.Millisecond
	up := func() ([]*goose.MigrationResult, error) { return provider.Up(ctx) }
	if _, err := backoff.Retry(ctx, up, backoff.WithBackOff(pauses), backoff.WithMaxTries(8)); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	found, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if found > known {
		return fmt.Errorf("its schema is version %d, newer than this relnote's %d: upgrade relnote or restore a backup", found, known)
	}
	return nil
}
