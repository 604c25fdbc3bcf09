package stage_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/stage"
	"relnote/internal/stage/stagetest"
	"relnote/internal/standin"
)

func TestTheAddressOutlastsARestartOnAnotherDatabase(t *testing.T) {
	s := stagetest.Start(t, stage.Options{})
	first := s.Env["RELNOTE_DATABASE"]
	s.Stop()
	require.Error(t, stage.AwaitHealth(t.Context(), s.URL))

	s.RestartOn("")
	require.NoError(t, stage.AwaitHealth(t.Context(), s.URL))
	assert.NotEqual(t, first, s.Env["RELNOTE_DATABASE"])
}

func TestAWrongSettingStopsTheStart(t *testing.T) {
	_, err := stage.Start(t.Context(), stage.Options{Env: map[string]string{"RELNOTE_DRAFT_DELAY": "soon"}})
	assert.ErrorContains(t, err, "RELNOTE_DRAFT_DELAY")
}

func TestWithoutCredentialsTheServerOffersSetUp(t *testing.T) {
	s := stagetest.Start(t, stage.Options{Unregistered: true})
	assert.Contains(t, s.Log.String(), s.URL+"/setup")
}

func TestSettleWaitsOutARetryUnlessItsContextEnds(t *testing.T) {
	s := stagetest.Start(t, stage.Options{})
	repo := s.Hub.CreateRepo("example/widget")
	s.Hub.Install("example")
	s.Settle()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.Hub.Once("mutation", standin.Fault{Before: cancel, Status: http.StatusBadGateway})
	pr := repo.Open(standin.Proposal{})
	require.ErrorIs(t, s.Stage.Settle(ctx), context.Canceled)

	s.Settle()
	assert.Len(t, pr.Checks(), 1)
}
