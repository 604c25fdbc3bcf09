package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// maxGroup bounds how many writes wait for one commit.
const maxGroup = 128

var errClosed = errors.New("the database is closed")

// committer owns SQLite's writing connection. Writes that arrive during one
// commit share the next, and so its fsync; a savepoint keeps each one apart.
type committer struct {
	conn     *statements
	requests chan *request
	stop     func() // returns once the connection is released
	stopped  chan struct{}
}

type request struct {
	ctx     context.Context
	fn      func(Tx) error
	running sync.Mutex // held while fn runs
	result  chan error
}

func startCommitter(ctx context.Context, pool *sql.DB) (*committer, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	c := &committer{conn: cacheStatements(conn), requests: make(chan *request, maxGroup), stopped: make(chan struct{})}
	quit := make(chan struct{})
	c.stop = sync.OnceFunc(func() {
		close(quit)
		<-c.stopped
	})
	go func() {
		defer close(c.stopped)
		defer conn.Close()
		defer c.conn.close()
		for {
			select {
			case first := <-c.requests:
				c.commitGroup(first)
			case <-quit:
				return
			}
		}
	}()
	return c, nil
}

func (c *committer) write(ctx context.Context, fn func(Tx) error) error {
	r := &request{ctx: ctx, fn: fn, result: make(chan error, 1)}
	for submit := c.requests; ; submit = nil {
		select {
		case submit <- r:
		case err := <-r.result:
			return err
		case <-c.stopped:
			return errClosed
		case <-ctx.Done():
			// fn uses the caller's variables: see it finished. It cannot start now.
			r.running.Lock()
			defer r.running.Unlock()
			return fmt.Errorf("write to the database: %w", ctx.Err())
		}
	}
}

func (c *committer) commitGroup(first *request) {
	if err := c.exec("BEGIN IMMEDIATE"); err != nil {
		first.result <- err
		return
	}
	var (
		applied []*request
		err     error
	)
	for r, taken := first, 1; r != nil; r, taken = c.next(taken), taken+1 {
		var failure error
		if failure, err = c.apply(r); failure != nil {
			r.result <- failure
		} else {
			applied = append(applied, r)
		}
		if err != nil {
			break
		}
	}
	if err == nil {
		err = c.exec("COMMIT")
	}
	if err != nil {
		_ = c.exec("ROLLBACK") // fails if SQLite has already rolled back
	}
	for _, r := range applied {
		r.result <- err
	}
}

// next returns another write for the group, or nil when it is time to commit.
func (c *committer) next(taken int) *request {
	if taken == maxGroup {
		return nil
	}
	if len(c.requests) == 0 {
		runtime.Gosched() // callers that are ready to run save an fsync each by joining now
	}
	select {
	case r := <-c.requests:
		return r
	default:
		return nil
	}
}

// apply runs one write. Its failure is its own; fatal means that the group's
// transaction is gone, as on a full disk.
func (c *committer) apply(r *request) (failure, fatal error) {
	r.running.Lock()
	defer r.running.Unlock()
	if err := r.ctx.Err(); err != nil {
		return err, nil
	}
	if err := c.exec("SAVEPOINT unit"); err != nil {
		return err, err
	}
	// Not r.ctx: interrupting a statement would roll the whole group back.
	if failure = runUnit(context.Background(), c.conn, r.fn); failure != nil {
		if err := c.exec("ROLLBACK TO unit"); err != nil {
			return failure, fmt.Errorf("the database undid a shared transaction: %s", failure.Error())
		}
	}
	return failure, c.exec("RELEASE unit")
}

func (c *committer) exec(statement string) error {
	if _, err := c.conn.ExecContext(context.Background(), statement); err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	return nil
}
