package bench

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"relnote/internal/setup"
)

const (
	largestBody = 25 << 20
	// memoryCap is RLIMIT_DATA, which counts all writable memory that is mapped, touched or not.
	memoryCap = 512 << 20
)

// BenchmarkFlood is the peak memory under unsigned bodies, after which the server must still take a delivery.
func BenchmarkFlood(b *testing.B) {
	for _, f := range []flood{
		{name: "64x25MB", senders: 64, announced: largestBody, sent: largestBody},
		{name: "64x25MB-chunked", senders: 64, sent: largestBody},
		{name: "64x50MB-chunked", senders: 64, sent: 2 * largestBody},
		{name: "600-stall-at-60KB", senders: 600, announced: largestBody, sent: 60 << 10},
		{name: "600-stall-at-1MB", senders: 600, announced: largestBody, sent: 1 << 20},
	} {
		b.Run(f.name, func(b *testing.B) {
			w := newWorld(b)
			w.serve(nil)
			require.NoError(b, unix.Prlimit(w.server.cmd.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryCap, Max: memoryCap}, nil))
			sample(b, 1, func() figures {
				var senders sync.WaitGroup
				for range f.senders {
					senders.Go(func() { f.send(w.server.address) })
				}
				senders.Wait()
				require.NoError(b, deliver(&http.Client{Timeout: 10 * time.Second}, w.server, w.hub.App().WebhookSecret, []byte("{}")))
				return figures{wallTime: 0, "peak-MB": w.server.peak()}
			})
		})
	}
}

type flood struct {
	name    string
	senders int
	// announced is the Content-Length, or 0 for chunks.
	announced, sent int
}

// send posts bodies for two seconds. It ignores errors, as the server is right to hang up.
func (f flood) send(address string) {
	block := make([]byte, 20<<10)
	for end := time.Now().Add(2 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		conn, err := net.DialTimeout("tcp", address, time.Second)
		if err != nil {
			return
		}
		_ = conn.SetDeadline(end)
		body, framing := io.Writer(conn), fmt.Sprint("Content-Length: ", f.announced)
		if f.announced == 0 {
			body, framing = httputil.NewChunkedWriter(conn), "Transfer-Encoding: chunked"
		}
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nX-GitHub-Event: push\r\n%s\r\n\r\n",
			setup.HookPath, address, framing)
		for sent := 0; sent < f.sent && err == nil; sent += len(block) {
			_, err = body.Write(block)
		}
		if f.announced == 0 {
			_, _ = io.WriteString(conn, "0\r\n\r\n")
		}
		_, _ = conn.Read(make([]byte, 1))
		conn.Close()
	}
}
