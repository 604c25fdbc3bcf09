//go:build unix

package dbtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// nobody is the conventional id of the user and group that own nothing.
const nobody = 65534

// watchdog cleans up when its input ends, which is also when the test binary
// panics, times out or is killed.
const watchdog = `read -r _; "$1" stop -w -D "$2/data" -m immediate; rm -rf "$2"`

// confine hands the cluster to an unprivileged user, as PostgreSQL refuses to
// run as root, and makes sure that it does not outlive this process.
func (s *server) confine() error {
	s.owner = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C must not reach the watchdog
	if os.Geteuid() == 0 {
		s.owner.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(s.dir, nobody, nobody); err != nil {
			return err
		}
		if err := os.Chown(filepath.Join(s.dir, "password"), nobody, nobody); err != nil {
			return err
		}
	}
	cmd := exec.Command("sh", "-c", watchdog, "sh", filepath.Join(s.bin, "pg_ctl"), s.dir)
	cmd.Dir, cmd.SysProcAttr = s.dir, s.owner
	input, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.dismissWatchdog = func() {
		_ = input.Close()
		_ = cmd.Wait()
	}
	return nil
}
