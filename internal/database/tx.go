package database

import (
	"context"
	"database/sql"
	"fmt"
	"runtime/debug"
)

// Tx runs the statements of one Write. Placeholders are $1, $2 and so on.
// Close a query's rows before the next statement. A statement that fails
// fails the whole unit, even if its error is ignored.
type Tx interface {
	// Exec returns the number of rows that the statement changed.
	Exec(query string, args ...any) (rows int64, err error)
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// querier is what pools, connections and transactions of database/sql share.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// unit is a Tx that stops at its first error. PostgreSQL does so anyway;
// SQLite may have rolled back, and would commit each later statement alone.
type unit struct {
	ctx     context.Context
	on      querier
	err     error
	rows    []*sql.Rows
	singles []*sql.Row
}

// runUnit calls fn inside a transaction that is already open. A panic becomes
// an error, since fn may be running on a goroutine that all writers share.
func runUnit(ctx context.Context, on querier, fn func(Tx) error) (err error) {
	u := &unit{ctx: ctx, on: on}
	defer func() {
		// A result left open would make every later commit fail.
		for _, row := range u.singles {
			_ = row.Scan() // the only way to close it
		}
		for _, rows := range u.rows {
			u.note(rows.Close())
			u.note(rows.Err())
		}
		if p := recover(); p != nil {
			err = fmt.Errorf("panic in a database write: %v\n%s", p, debug.Stack())
		}
		if err == nil {
			err = u.err
		}
	}()
	return fn(u)
}

// note keeps the first error and ends the context, so no later statement runs.
func (u *unit) note(err error) {
	if err == nil || u.err != nil {
		return
	}
	ended, cancel := context.WithCancel(u.ctx)
	cancel()
	u.ctx, u.err = ended, err
}

func (u *unit) Exec(query string, args ...any) (int64, error) {
	result, err := u.on.ExecContext(u.ctx, query, args...)
	if u.note(err); err != nil {
		return 0, u.err
	}
	return result.RowsAffected()
}

func (u *unit) Query(query string, args ...any) (*sql.Rows, error) {
	rows, err := u.on.QueryContext(u.ctx, query, args...) //nolint:rowserrcheck // runUnit does
	if u.note(err); err != nil {
		return nil, u.err
	}
	u.rows = append(u.rows, rows)
	return rows, nil
}

func (u *unit) QueryRow(query string, args ...any) *sql.Row {
	row := u.on.QueryRowContext(u.ctx, query, args...)
	u.note(row.Err())
	u.singles = append(u.singles, row)
	return row
}
