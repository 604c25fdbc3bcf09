package standin

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

const (
	deliveryTimeout = 10 * time.Second
	reorderWindow   = 16
)

// Delivery is one attempt to deliver a webhook.
type Delivery struct {
	ID                       int64
	GUID                     string // the same for a redelivery
	Event, Action            string
	Installation, Repository int64
	Payload                  []byte
	Redelivery               bool
	At                       time.Time // in real time
	Took                     time.Duration
	Status                   int // 0: it never arrived, or got no answer
}

// OK reports whether the App answered 2xx.
func (d Delivery) OK() bool { return d.Status/100 == 2 }

// DeliveryFaults are the chances, from 0 to 1, of what can befall each delivery.
type DeliveryFaults struct {
	Seed    uint64
	Drop    float64 // it does not arrive, and is listed as failed
	Double  float64 // it arrives twice
	Reorder float64 // it overtakes some that are waiting
}

type outbox struct {
	client            *http.Client
	waiting           []Delivery
	log               []Delivery
	held              bool
	unheard           int // calls of Unheard in progress
	senders, parallel int
	targets           []string
	turn              int
	faults            DeliveryFaults
	dice              *mathrand.Rand
}

func newOutbox() outbox {
	return outbox{parallel: 1, dice: newDice(0), client: &http.Client{
		Timeout:       deliveryTimeout,
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func newDice(seed uint64) *mathrand.Rand { return mathrand.New(mathrand.NewPCG(seed, 0)) }

// DeliverTo sends deliveries to these URLs in turn, as a load balancer behind
// the hook URL would. With none, they go to the hook URL again.
func (h *Hub) DeliverTo(urls ...string) {
	defer h.lock()()
	h.outbox.targets = slices.Clone(urls)
}

// SetParallel allows n deliveries at once. By default they go one by one, in order.
func (h *Hub) SetParallel(n int) {
	defer h.lock()()
	h.outbox.parallel = max(n, 1)
}

// SetDeliveryFaults applies from now on. The zero value ends the faults.
func (h *Hub) SetDeliveryFaults(f DeliveryFaults) {
	defer h.lock()()
	h.outbox.faults, h.outbox.dice = f, newDice(f.Seed)
}

// Hold keeps deliveries back until Release.
func (h *Hub) Hold() {
	defer h.lock()()
	h.outbox.held = true
}

// Release sends what was held back.
func (h *Hub) Release() {
	defer h.lock()()
	h.outbox.held = false
	h.startSenders()
}

// ReleaseReversed sends what was held back, newest first.
func (h *Hub) ReleaseReversed() {
	h.mu.Lock()
	slices.Reverse(h.outbox.waiting)
	h.mu.Unlock()
	h.Release()
}

// Unheard runs acts whose events are neither sent nor listed for redelivery.
func (h *Hub) Unheard(acts func()) {
	count := func(n int) {
		defer h.lock()()
		h.outbox.unheard += n
	}
	count(1)
	defer count(-1)
	acts()
}

// Pending reports whether a delivery is on its way. Those held back do not count.
func (h *Hub) Pending() bool {
	defer h.lock()()
	return h.outbox.senders > 0
}

// Settle waits until no delivery is pending.
func (h *Hub) Settle(ctx context.Context) error {
	for h.Pending() {
		if !pause(ctx, time.Millisecond) {
			return ctx.Err()
		}
	}
	return nil
}

// Deliveries returns the finished attempts, oldest first.
func (h *Hub) Deliveries() []Delivery {
	defer h.lock()()
	return slices.Clone(h.outbox.log)
}

// Redeliver sends a delivery again, under the same GUID.
func (h *Hub) Redeliver(d Delivery) {
	defer h.lock()()
	h.redeliver(d)
}

func (h *Hub) redeliver(d Delivery) {
	d.Redelivery = true
	h.enqueue(d)
}

func (h *Hub) listening() bool {
	return h.outbox.unheard == 0 && (h.app.HookURL != "" || len(h.outbox.targets) > 0)
}

func (h *Hub) post(name string, e event) {
	h.enqueue(Delivery{
		GUID: rand.Text(), Event: name, Action: e.Action,
		Installation: e.Installation.ID, Repository: e.Repository.GetID(), Payload: encode(e),
	})
}

func (h *Hub) enqueue(d Delivery) {
	o := &h.outbox
	if o.dice.Float64() < o.faults.Drop {
		h.record(d, 0, 0)
		return
	}
	for range choose(o.dice.Float64() < o.faults.Double, 2, 1) {
		at := len(o.waiting)
		if o.dice.Float64() < o.faults.Reorder {
			at = max(0, at-1-o.dice.IntN(reorderWindow))
		}
		o.waiting = slices.Insert(o.waiting, at, d)
	}
	h.startSenders()
}

func (h *Hub) record(d Delivery, status int, took time.Duration) {
	d.ID, d.At, d.Status, d.Took = h.identify("D").id, time.Now(), status, took
	h.outbox.log = append(h.outbox.log, d)
}

func (h *Hub) startSenders() {
	o := &h.outbox
	for n := len(o.waiting); n > 0 && !o.held && o.senders < o.parallel; n-- {
		o.senders++
		go h.sendWaiting()
	}
}

func (h *Hub) sendWaiting() {
	defer h.lock()()
	o := &h.outbox
	for len(o.waiting) > 0 && !o.held && h.life.Err() == nil {
		d, app := o.waiting[0], h.app
		o.waiting = o.waiting[1:]
		if len(o.targets) > 0 {
			app.HookURL = o.targets[o.turn%len(o.targets)]
			o.turn++
		}
		h.mu.Unlock()
		start := time.Now()
		status := h.send(app, d)
		took := time.Since(start)
		h.mu.Lock()
		h.record(d, status, took)
	}
	o.senders--
}

func (h *Hub) send(app App, d Delivery) (status int) {
	req, err := http.NewRequestWithContext(h.life, http.MethodPost, app.HookURL, bytes.NewReader(d.Payload))
	if err != nil || !isLoopback(app.HookURL) {
		return 0
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "GitHub-Hookshot/standin")
	req.Header.Set("X-GitHub-Event", d.Event)
	req.Header.Set("X-GitHub-Delivery", d.GUID)
	req.Header.Set("X-GitHub-Hook-Installation-Target-ID", strconv.FormatInt(app.ID, 10))
	if app.WebhookSecret != "" {
		mac := hmac.New(sha256.New, []byte(app.WebhookSecret))
		mac.Write(d.Payload)
		req.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	}
	resp, err := h.outbox.client.Do(req)
	if err != nil {
		return 0
	}
	defer resp.Body.Close()
	_, _ = io.Copy(io.Discard, resp.Body) // lets the connection be used again
	return resp.StatusCode
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// encode marshals the stand-in's own values, which cannot fail.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// pause sleeps, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
	}
	return ctx.Err() == nil
}
