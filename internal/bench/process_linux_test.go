package bench

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
)

// process is a server that ends with the benchmark. Its log goes to a file.
type process struct {
	b       *testing.B
	cmd     *exec.Cmd
	address string
}

// startProcess runs a server, and tells it in the variable listen where to listen.
func startProcess(b *testing.B, cmd *exec.Cmd, listen string) *process {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(b, err)
	p := &process{b: b, cmd: cmd, address: free.Addr().String()}
	require.NoError(b, free.Close())
	log, err := os.Create(filepath.Join(b.TempDir(), "log"))
	require.NoError(b, err)
	defer log.Close()
	cmd.Env, cmd.Stderr = append(cmd.Env, listen+"="+p.address), log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(b, cmd.Start())
	b.Cleanup(func() {
		p.stop()
		if text, _ := os.ReadFile(log.Name()); b.Failed() {
			b.Logf("the log ends:\n%s", text[max(0, len(text)-2000):])
		}
	})
	await(b, "the server", func() bool { return stage.AwaitHealth(b.Context(), p.url()) == nil })
	return p
}

func (p *process) url() string { return "http://" + p.address }

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // both fail if it has ended
	_ = p.cmd.Wait()
}

// cpu is the time that all its threads have run.
func (p *process) cpu() (total time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))
	require.NoError(p.b, err)
	for _, thread := range threads {
		total += time.Duration(p.number(thread, ""))
	}
	return total
}

func (p *process) peak() float64 { return p.memory("VmHWM:") }

func (p *process) rested() float64 {
	time.Sleep(2 * time.Second)
	return p.memory("VmRSS:")
}

// memory is in MB. What is resident includes the binary's own pages.
func (p *process) memory(field string) float64 {
	return p.number(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid), field) / 1024
}

func (p *process) number(file, after string) (value float64) {
	text, err := os.ReadFile(file)
	require.NoError(p.b, err)
	_, rest, _ := strings.Cut(string(text), after)
	_, err = fmt.Sscan(rest, &value)
	require.NoError(p.b, err, "%s in %s", after, file)
	return value
}
