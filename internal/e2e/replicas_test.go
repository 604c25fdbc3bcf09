package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"relnote/internal/stage/stagetest"
	"relnote/internal/standin"
)

// fleet is three "bot serve" processes on one database, behind a load balancer
// that goes on sending to a dead one.
type fleet struct {
	t        *testing.T
	program  string
	env      []string
	log      *stagetest.Log
	replicas [3]replica
	turn     atomic.Uint64
}

type replica struct {
	process *exec.Cmd
	address atomic.Pointer[url.URL] // nil while it is down
}

func startFleet(t *testing.T, hub *standin.Hub, database string) *fleet {
	f := &fleet{t: t, program: filepath.Join(t.TempDir(), "bot"), log: &stagetest.Log{}}
	output, err := exec.Command("go", "build", "-o", f.program, "relnote/cmd/bot").CombinedOutput()
	require.NoError(t, err, "%s", output)

	f.env = []string{"RELNOTE_LISTEN=127.0.0.1:0", "RELNOTE_DATABASE=" + database, "RELNOTE_DRAFT_DELAY=200ms", "RELNOTE_WRITES_PER_MINUTE=0"}
	for name, value := range hub.Env() {
		f.env = append(f.env, name+"="+value)
	}
	balancer := httptest.NewServer(f)
	t.Cleanup(func() {
		for i := range f.replicas {
			f.kill(i)
		}
		balancer.Close()
		f.log.ShowIfFailed(t)
	})
	hub.SetHookURL(balancer.URL + "/api/github/hook")
	for i := range f.replicas {
		f.start(i)
	}
	return f
}

func (f *fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fail := func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	address := f.replicas[f.turn.Add(1)%uint64(len(f.replicas))].address.Load()
	if address == nil {
		fail(w, r, nil)
		return
	}
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.ErrorHandler = fail
	proxy.ServeHTTP(w, r)
}

// start returns once the replica has logged its address.
func (f *fleet) start(i int) {
	r := &f.replicas[i]
	process := exec.Command(f.program, "serve")
	process.Env = f.env
	stderr, err := process.StderrPipe()
	require.NoError(f.t, err)
	require.NoError(f.t, process.Start())
	r.process = process

	for lines := bufio.NewScanner(io.TeeReader(stderr, f.log)); lines.Scan(); {
		var line struct{ Address string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Address != "" {
			r.address.Store(&url.URL{Scheme: "http", Host: line.Address})
			go func() { _, _ = io.Copy(f.log, stderr) }()
			return
		}
	}
	require.FailNow(f.t, "a replica did not start")
}

// kill is kill -9.
func (f *fleet) kill(i int) {
	if r := &f.replicas[i]; r.process != nil {
		r.address.Store(nil)
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		if r.process.ProcessState.Exited() {
			f.t.Errorf("a replica had ended by itself: %s", r.process.ProcessState)
		}
		r.process = nil
	}
}
