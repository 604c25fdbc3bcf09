package pulls

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/work"
)

func TestLabelsGivenAtTheOpeningAreNoSignOfALaggingRead(t *testing.T) {
	project := work.Project{Config: config.Default()}
	bare := &gh.PullRequest{UpdatedAt: time.Now()}
	labeled := *bare
	labeled.Labels.Nodes = []gh.Label{{Name: "kind/bug"}}
	after := func(action string, told *gh.PullRequest) todo {
		return todo{latest: &job.PullEvent{PullFacts: factsOf(told), Action: action, UpdatedAt: told.UpdatedAt}, received: time.Now()}
	}
	assert.NoError(t, after("opened", bare).lagging(project, &labeled))
	assert.Error(t, after("opened", &labeled).lagging(project, bare))
	assert.Error(t, after("unlabeled", bare).lagging(project, &labeled))
}
