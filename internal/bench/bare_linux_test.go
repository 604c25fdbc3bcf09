package bench

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-github/v56/github"
	"github.com/palantir/go-githubapp/githubapp"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"
)

// With these variables the test binary is the yardstick for webhooks: a dispatcher that decodes and stores nothing.
const (
	bareListen = "BARE_LISTEN"
	bareSecret = "BARE_SECRET"
)

func startBare(b *testing.B, secret string) *process {
	self, err := os.Executable()
	require.NoError(b, err)
	cmd := exec.Command(self)
	cmd.Env = []string{bareSecret + "=" + secret}
	return startProcess(b, cmd, bareListen)
}

// serveBare logs as relnote does: a line of JSON for each delivery.
func serveBare(address string) error {
	ctx := zerolog.New(os.Stderr).Level(zerolog.InfoLevel).With().Timestamp().Logger().WithContext(context.Background())
	server := &http.Server{
		Addr: address, BaseContext: func(net.Listener) context.Context { return ctx },
		Handler: githubapp.NewEventDispatcher([]githubapp.EventHandler{decoder{}}, os.Getenv(bareSecret)),
	}
	return server.ListenAndServe()
}

type decoder struct{}

func (decoder) Handles() []string { return []string{"pull_request"} }

func (decoder) Handle(_ context.Context, _, _ string, payload []byte) error {
	return json.Unmarshal(payload, &github.PullRequestEvent{})
}
