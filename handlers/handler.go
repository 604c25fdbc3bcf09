// Package handlers turns webhooks into work. It never calls GitHub: a delivery is
// verified, reduced to hints, and on disk before it is answered.
package handlers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/palantir/go-githubapp/githubapp"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
)

// Inbox stores the work of a delivery durably, once.
type Inbox interface {
	Deliver(ctx context.Context, deliveryID string, marks ...queue.Mark) error
}

// New returns the webhook endpoint. Work on drafts waits for draftDelay, so that merges share a commit.
func New(inbox Inbox, secret string, draftDelay time.Duration) (http.Handler, error) {
	if secret == "" { // the dispatcher would accept unsigned deliveries
		return nil, errors.New("the webhook secret is empty")
	}
	dispatcher := githubapp.NewEventDispatcher([]githubapp.EventHandler{handler{inbox, draftDelay}}, secret, githubapp.WithErrorCallback(refuse))
	return limitBodies(dispatcher), nil
}

var translators = map[string]func(delivery) []queue.Mark{
	"pull_request":              pullRequest,
	"issue_comment":             issueComment,
	"label":                     labelChange,
	"check_run":                 checkRun,
	"check_suite":               checkSuite,
	"merge_group":               mergeGroup,
	"push":                      push,
	"release":                   release,
	"repository":                repository,
	"installation":              installation,
	"installation_repositories": installation,
}

type handler struct {
	inbox      Inbox
	draftDelay time.Duration
}

func (handler) Handles() []string { return job.Events() }

// delivery is a decoded webhook.
type delivery struct {
	payload
	origin     job.Origin
	draftDelay time.Duration
}

func (h handler) Handle(ctx context.Context, event, id string, body []byte) error {
	d := delivery{draftDelay: h.draftDelay}
	err := d.decode(body)
	if err == nil && id == "" {
		err = errors.New("the delivery has no id")
	}
	if err != nil {
		return githubapp.ValidationError{EventType: event, DeliveryID: id, Cause: err}
	}
	if d.Installation.ID == 0 || !job.IsActedOn(event, d.Action) {
		return nil
	}
	repo := d.Repository
	d.origin = job.Origin{
		Repo:         gh.Address{ID: repo.ID, Node: repo.NodeID, Owner: repo.Owner.Login, Name: repo.Name},
		Installation: d.Installation.ID, Delivery: id, Received: time.Now(),
	}
	marks := translators[event](d)
	if len(marks) == 0 {
		return nil
	}
	if err := h.inbox.Deliver(ctx, id, marks...); err != nil {
		return fmt.Errorf("storing the delivery: %w", err)
	}
	return nil
}
