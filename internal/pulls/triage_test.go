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

func TestAReadThatDiffersWithinTheEventsSecondIsActedOnAndStillDoubted(t *testing.T) {
	project, read := work.Project{Config: config.Default()}, &gh.PullRequest{UpdatedAt: time.Now()}
	event := &job.PullEvent{PullFacts: factsOf(read), Action: "labeled", UpdatedAt: read.UpdatedAt}
	event.Labels = []string{"kind/bug"}
	hints := todo{latest: event, received: time.Now().Add(-3 * time.Second)}
	assert.NoError(t, hints.lagging(project, read))
	assert.True(t, hints.differs(project, read))
	assert.Error(t, work.LookAgain(hints.received))
	assert.NoError(t, work.LookAgain(time.Now().Add(-work.LagLimit)))
}
