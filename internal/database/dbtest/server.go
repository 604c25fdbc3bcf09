package dbtest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

var errNotInstalled = errors.New("PostgreSQL is not installed: no initdb on PATH or in /usr/lib/postgresql/*/bin")

// server is a throwaway PostgreSQL cluster on loopback.
type server struct {
	bin, dir, password string
	port               int
	owner              *syscall.SysProcAttr // runs a program as the cluster's user
	dismissWatchdog    func()
}

func findBinaries() (dir string, err error) {
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
		if len(installed) == 0 {
			return "", errNotInstalled
		}
		initdb = installed[len(installed)-1]
	}
	initdb, err = filepath.EvalSymlinks(initdb)
	return filepath.Dir(initdb), err
}

func newServer() (*server, error) {
	bin, err := findBinaries()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "relnote-postgres-")
	if err != nil {
		return nil, err
	}
	s := &server{bin: bin, dir: dir, password: rand.Text(), dismissWatchdog: func() {}}
	if err := s.create(); err != nil {
		s.dismissWatchdog()
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return s, nil
}

func (s *server) create() (err error) {
	if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.password), 0o600); err != nil {
		return err
	}
	if err := s.confine(); err != nil {
		return err
	}
	if err := s.run("initdb", "-D", "data", "-U", "relnote", "--pwfile", "password", "-A", "scram-sha-256",
		"-E", "UTF8", "--no-locale", "--no-sync"); err != nil {
		return err
	}
	if s.port, err = freePort(); err != nil {
		return err
	}
	settings := fmt.Sprintf(`listen_addresses = '127.0.0.1'
port = %d
unix_socket_directories = ''
fsync = off
full_page_writes = off
shared_buffers = 32MB
max_connections = 300
`, s.port)
	if err := os.WriteFile(filepath.Join(s.dir, "data", "postgresql.conf"), []byte(settings), 0o600); err != nil {
		return err
	}
	return s.start()
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *server) url(database string) string {
	return fmt.Sprintf("postgres://relnote:%s@127.0.0.1:%d/%s?sslmode=disable", s.password, s.port, database)
}

func (s *server) start() error { return s.run("pg_ctl", "start", "-w", "-D", "data") }

func (s *server) stop() error { return s.run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate") }

func (s *server) remove() error {
	err := s.stop()
	s.dismissWatchdog()
	return errors.Join(err, os.RemoveAll(s.dir))
}

// run logs to a file, because the server would hold a pipe open.
func (s *server) run(program string, args ...string) error {
	log, err := os.OpenFile(filepath.Join(s.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir, cmd.SysProcAttr, cmd.Stdout, cmd.Stderr = s.dir, s.owner, log, log
	if err := cmd.Run(); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
