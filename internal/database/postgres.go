package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresWriters = 10
	postgresReaders = 4
	clockInterval   = 10 * time.Second
	// A slower reading of the clock is worth less than the one before it.
	clockTimeout = 500 * time.Millisecond
)

// postgres keeps two pools, so that writers waiting for a lock starve no reader.
type postgres struct {
	writers, readers *sql.DB
	clock            atomic.Pointer[clockReading]
	stopClock        context.CancelFunc
}

// clockReading pairs the database's time with the local monotonic clock.
type clockReading struct{ database, local time.Time }

// openPostgres takes a URL without its scheme.
func openPostgres(ctx context.Context, address string) (*postgres, error) {
	config, err := parsePostgres(address)
	if err != nil {
		return nil, err
	}
	p := &postgres{writers: postgresPool(config, postgresWriters), readers: postgresPool(config, postgresReaders)}
	clockCtx, stopClock := context.WithCancel(context.Background())
	p.stopClock = stopClock
	if err := p.start(ctx); err != nil {
		return nil, errors.Join(err, p.close())
	}
	go p.followClock(clockCtx)
	return p, nil
}

func parsePostgres(address string) (*pgx.ConnConfig, error) {
	malformed := errors.New("the URL is malformed: write postgres://user:password@host:port/name, " +
		"and percent-encode any of @ / ? # % in the password")
	// Such a URL may parse, with part of the password as the host or database
	// name, which errors do show.
	if at := strings.LastIndex(address, "@"); at >= 0 && strings.ContainsAny(address[:at], "@/?#") {
		return nil, malformed
	}
	config, err := pgx.ParseConfig("postgres://" + address)
	if err != nil {
		// The outer error quotes the URL; so may the inner, if its syntax is at fault.
		if _, syntax := url.Parse("postgres://" + address); syntax == nil && errors.Unwrap(err) != nil {
			return nil, fmt.Errorf("the URL is not usable: %w", errors.Unwrap(err))
		}
		return nil, malformed
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = writeTimeout
	}
	return config, nil
}

func postgresPool(config *pgx.ConnConfig, size int) *sql.DB {
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		// A replica that freezes or is cut off must not keep its row locks.
		_, err := conn.Exec(ctx, fmt.Sprintf(`SET idle_in_transaction_session_timeout = %d;
			SET default_transaction_isolation = 'read committed'`, writeTimeout.Milliseconds()))
		return err
	}))
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return pool
}

func (p *postgres) start(ctx context.Context) error {
	if err := p.readClock(ctx, writeTimeout); err != nil {
		return err
	}
	const everySecond, tries = 1, 300
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(everySecond, tries))
	if err != nil {
		return err
	}
	return migrate(ctx, p.writers, goose.DialectPostgres, goose.WithSessionLocker(locker))
}

func (p *postgres) write(ctx context.Context, fn func(Tx) error) error {
	tx, err := p.writers.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	if err := runUnit(ctx, tx, fn); err != nil {
		_ = tx.Rollback() // a connection that cannot roll back is closed, which does
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return nil
}

func (p *postgres) readClock(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var now time.Time
	if err := p.readers.QueryRowContext(ctx, `SELECT clock_timestamp()`).Scan(&now); err != nil {
		return err
	}
	p.clock.Store(&clockReading{database: now, local: time.Now()})
	return nil
}

func (p *postgres) followClock(ctx context.Context) {
	ticker := time.NewTicker(clockInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = p.readClock(ctx, clockTimeout) // the last reading serves meanwhile
		case <-ctx.Done():
			return
		}
	}
}

func (p *postgres) now() time.Time {
	reading := p.clock.Load()
	return reading.database.Add(time.Since(reading.local))
}

func (p *postgres) reader() querier { return p.readers }

func (p *postgres) close() error {
	p.stopClock()
	return errors.Join(p.readers.Close(), p.writers.Close())
}
