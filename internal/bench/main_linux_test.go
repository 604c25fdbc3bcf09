package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var buildFolder string

func TestMain(m *testing.M) {
	if address := os.Getenv(bareListen); address != "" {
		panic(serveBare(address))
	}
	m.Run()
	os.RemoveAll(buildFolder)
}

var build = sync.OnceValues(func() (path string, err error) {
	if path := os.Getenv("RELNOTE_BENCH_BOT"); path != "" {
		return path, nil
	}
	if buildFolder, err = os.MkdirTemp("", "relnote-bench-"); err != nil {
		return "", err
	}
	path = filepath.Join(buildFolder, "bot")
	cmd := exec.Command("go", "build", "-o", path, "relnote/cmd/bot")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// bot returns a command of the built binary whose only environment is env.
func bot(b *testing.B, env map[string]string, args ...string) *exec.Cmd {
	path, err := build()
	require.NoError(b, err)
	cmd := exec.Command(path, args...)
	cmd.Env = []string{}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// figures are one sample's measurements, by unit.
type figures map[string]float64

const wallTime = "ns/op"

// sample takes n samples an iteration and reports the median of each figure.
func sample(b *testing.B, n int, take func() figures) {
	taken := map[string][]float64{}
	for b.Loop() {
		for range n {
			for unit, value := range take() {
				taken[unit] = append(taken[unit], value)
			}
		}
	}
	for unit, values := range taken {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// await polls, so it adds up to a millisecond to what is timed.
func await(b *testing.B, what string, done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		require.True(b, time.Now().Before(deadline), "waited a minute for %s", what)
	}
}
