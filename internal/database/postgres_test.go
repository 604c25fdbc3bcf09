package database

import (
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database/dbtest"
)

func TestBadLocationsAreRefusedWithoutThePassword(t *testing.T) {
	t.Chdir(t.TempDir())
	for location, want := range map[string]string{
		"":                                       "file path or a postgres:// URL",
		"mysql://relnote:s3cret@127.0.0.1/db":    "file path or a postgres:// URL",
		"postgres:/relnote:s3cret@127.0.0.1/db":  "file path or a postgres:// URL",
		"user=relnote password=s3cret dbname=db": "file path or a postgres:// URL",
	} {
		_, err := Open(t.Context(), location)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "s3cret")
	}
	created, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, created)

	for address, want := range map[string]string{
		"relnote:12/s3cret@127.0.0.1/db":               "percent-encode",
		"relnote:x@s3cret@127.0.0.1/db":                "percent-encode",
		"relnote:12#s3cret@127.0.0.1/db":               "percent-encode",
		"relnote:%zzs3cret@127.0.0.1/db":               "percent-encode",
		"relnote:s3cret@127.0.0.1:port/db":             "malformed",
		"relnote:s3cret@127.0.0.1/db?sslmode=perhaps":  "sslmode",
		"127.0.0.1/db?password=s3cret&sslmode=perhaps": "sslmode",
	} {
		_, err := parsePostgres(address)
		require.ErrorContains(t, err, want, address)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func TestWrongPasswordIsNamedButNotShown(t *testing.T) {
	location, err := url.Parse(dbtest.Postgres(t))
	require.NoError(t, err)
	location.User = url.UserPassword("relnote", "s3cret")
	_, err = Open(t.Context(), " "+strings.Replace(location.String(), "postgres", "PostgreSQL", 1)+"\n")
	require.ErrorContains(t, err, "password authentication failed")
	assert.NotContains(t, err.Error(), "s3cret")
}

// gate passes bytes on unless it is locked.
type gate struct {
	*sync.RWMutex
	to io.Writer
}

func (g gate) Write(p []byte) (int, error) {
	g.RLock()
	defer g.RUnlock()
	return g.to.Write(p)
}

func TestSilentServerGivesAnErrorThenRecovers(t *testing.T) {
	t.Parallel()
	location, err := url.Parse(dbtest.Postgres(t))
	require.NoError(t, err)
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer proxy.Close()
	var silence sync.RWMutex
	forward := func(to, from net.Conn) {
		_, _ = io.Copy(gate{&silence, to}, from)
		_ = to.Close()
	}
	go func(address string) {
		for {
			client, err := proxy.Accept()
			if err != nil {
				return
			}
			if server, err := net.Dial("tcp", address); err == nil {
				go forward(server, client)
				go forward(client, server)
			}
		}
	}(location.Host)
	location.Host = proxy.Addr().String()
	db := open(t, location.String())

	silence.Lock()
	var callers sync.WaitGroup
	for range 2 * postgresWriters {
		callers.Go(func() { assert.Error(t, db.Ping(t.Context())) })
	}
	callers.Wait()
	silence.Unlock()
	assert.NoError(t, db.Ping(t.Context()))
}
