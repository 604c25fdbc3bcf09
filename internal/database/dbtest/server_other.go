//go:build !unix

package dbtest

// confine has nothing to do on Windows: pg_ctl drops its own privileges, and
// only Main stops the server.
func (s *server) confine() error { return nil }
