package sweep

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
)

const (
	// redeliveryWindow is how long GitHub can send a delivery again.
	redeliveryWindow = 3 * 24 * time.Hour
	// logLag is how late an attempt may appear in the App's log.
	logLag = 10 * time.Minute
	// maxDeliveries bounds one look at the App's log. What lies beyond is left to the other sweeps.
	maxDeliveries = 50_000
	lastSeenItem  = "last-delivery"
)

// Deliveries does a job of kind job.Deliveries: it asks for those again that failed since it last looked.
// Only this recovers commands, merge groups and Releases, which leave no state to compare.
func Deliveries(ctx context.Context, env *work.Env, _ queue.Job) error {
	items := env.Store.Items(store.AppItems)
	lastSeen, _, err := store.Load[time.Time](ctx, items, lastSeenItem)
	if err != nil {
		return err
	}
	since := slices.MaxFunc([]time.Time{lastSeen.Add(-logLag), time.Now().Add(-redeliveryWindow)}, time.Time.Compare)
	deliveries, err := env.App.Deliveries(ctx, since, maxDeliveries)
	if err != nil || len(deliveries) == 0 {
		return err
	}
	for _, delivery := range failed(deliveries) {
		stored, err := env.Queue.Delivered(ctx, delivery.GUID)
		if err == nil && !stored {
			zerolog.Ctx(ctx).Info().Str(job.LogDelivery, delivery.GUID).Msg("Asking for a failed delivery again")
			err = env.App.Redeliver(ctx, delivery.ID)
		}
		// GitHub refuses one that has become too old or whose installation is gone.
		if err != nil && !gh.IsRefusal(err) && !gh.IsNotFound(err) {
			return err
		}
	}
	return store.Save(ctx, items, lastSeenItem, deliveries[0].At)
}

// failed returns, oldest first, the deliveries that matter and of which no attempt succeeded.
func failed(attempts []gh.Delivery) []gh.Delivery {
	settled := map[string]bool{}
	for _, attempt := range attempts {
		settled[attempt.GUID] = settled[attempt.GUID] || attempt.Status/100 == 2 || attempt.Status == http.StatusRequestEntityTooLarge
	}
	var failed []gh.Delivery
	for _, attempt := range slices.Backward(attempts) {
		if !settled[attempt.GUID] && job.IsActedOn(attempt.Event, attempt.Action) {
			failed, settled[attempt.GUID] = append(failed, attempt), true
		}
	}
	return failed
}
