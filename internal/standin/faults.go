package standin

import (
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Request is a call to the API.
type Request struct {
	Method, Path string   // the path without /api/v3
	Operation    string   // the name of a GraphQL operation
	Fields       []string // its top-level fields, without those that it skips
	Document     string
	Body         string // only for Intercept; not kept
	Write        bool
	Installation int64     // 0 for other callers
	At           time.Time // in real time
	Status       int       // once answered; 0 where the reply was lost
	Throttled    bool
}

// String gives the request in short, such as "GET /app" or "mutation Report(addComment)".
func (r Request) String() string {
	if r.Document == "" {
		return r.Method + " " + r.Path
	}
	return choose(r.Write, "mutation ", "query ") + r.Operation + "(" + strings.Join(r.Fields, " ") + ")"
}

// Is reports whether String holds the text, such as "createCommitOnBranch", "query" or "/git/refs".
func (r Request) Is(text string) bool { return strings.Contains(r.String(), text) }

// Fault is what befalls a request, in the order of its fields. The zero value is nothing.
type Fault struct {
	Before    func() // may act on the hub
	Delay     time.Duration
	Status    int    // answers with this, and has no effect
	Message   string // goes with Status
	LoseReply bool   // takes effect, then drops the connection
}

// Limit is a kind of rate limit.
type Limit int

// GitHub's two kinds of rate limit.
const (
	Primary Limit = iota
	Secondary
)

type faults struct {
	intercept func(Request) Fault
	once      []plannedFault
	failRate  float64
	dice      *rand.Rand
	latency   time.Duration
	lag       time.Duration
	throttles map[int64]throttle
}

type plannedFault struct {
	Fault
	match string
}

type throttle struct {
	limit Limit
	until time.Time
}

// Intercept lets decide choose the fault of every request from now on, token
// requests included; nil ends that. It may call the hub, and is called concurrently.
func (h *Hub) Intercept(decide func(Request) Fault) {
	defer h.lock()()
	h.faults.intercept = decide
}

// Once gives a fault to the next request that Is match.
func (h *Hub) Once(match string, f Fault) {
	defer h.lock()()
	h.faults.once = append(h.faults.once, plannedFault{f, match})
}

// FailRandomly fails a share of the requests, from 0 to 1: most with a 5xx, and
// one in four by losing the reply.
func (h *Hub) FailRandomly(rate float64, seed uint64) {
	defer h.lock()()
	h.faults.failRate, h.faults.dice = rate, newDice(seed)
}

// SetLatency delays every request.
func (h *Hub) SetLatency(d time.Duration) {
	defer h.lock()()
	h.faults.latency = d
}

// SetLag makes each change to a pull request, the App's too, show in reads only
// after d. A new one is not found until then. Zero shows everything at once.
func (h *Hub) SetLag(d time.Duration) {
	defer h.lock()()
	h.faults.lag = d
}

// Throttle refuses an installation's requests for d, as over a rate limit.
// Installation 0 stands for users' and personal tokens.
func (h *Hub) Throttle(installation int64, limit Limit, d time.Duration) {
	defer h.lock()()
	if h.faults.throttles == nil {
		h.faults.throttles = map[int64]throttle{}
	}
	h.faults.throttles[installation] = throttle{limit, time.Now().Add(d)}
}

// faultFor is called without the lock.
func (h *Hub) faultFor(r Request) Fault {
	h.mu.Lock()
	f, chosen := h.faults.draw(r)
	intercept, latency := h.faults.intercept, h.faults.latency
	h.mu.Unlock()
	if !chosen && intercept != nil {
		f = intercept(r)
	}
	f.Delay += latency
	return f
}

func (f *faults) draw(r Request) (fault Fault, chosen bool) {
	if i := slices.IndexFunc(f.once, func(p plannedFault) bool { return r.Is(p.match) }); i >= 0 {
		fault = f.once[i].Fault
		f.once = slices.Delete(f.once, i, i+1)
		return fault, true
	}
	if f.failRate > 0 && f.dice.Float64() < f.failRate {
		status := [...]int{0, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable}[f.dice.IntN(4)]
		return Fault{Status: status, LoseReply: status == 0}, true
	}
	return Fault{}, false
}

// throttled sets the rate-limit headers, and returns the refusal if a limit applies.
func (c *call) throttled() (refusal reply, ok bool) {
	const quota = "5000"
	isGraphQL := c.request.Document != ""
	setReset := func(t time.Time) {
		c.header.Set("X-RateLimit-Reset", strconv.FormatInt(t.Add(time.Second-1).Unix(), 10))
	}
	c.header.Set("X-RateLimit-Limit", quota)
	c.header.Set("X-RateLimit-Remaining", quota)
	c.header.Set("X-RateLimit-Resource", choose(isGraphQL, "graphql", "core"))
	setReset(time.Now().Add(time.Hour))

	t := c.hub.faults.throttles[c.request.Installation]
	wait := time.Until(t.until)
	if wait <= 0 || c.installation == nil && c.user == nil {
		return reply{}, false
	}
	c.request.Throttled = true
	if t.limit == Secondary {
		c.header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
		return reply{http.StatusForbidden, errorJSON{
			Message:          "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.",
			DocumentationURL: "https://docs.github.com/rest/overview/rate-limits-for-the-rest-api#about-secondary-rate-limits",
		}}, true
	}
	c.header.Set("X-RateLimit-Remaining", "0")
	setReset(t.until)
	const message = "API rate limit exceeded"
	if isGraphQL {
		return rejected("RATE_LIMITED", message), true
	}
	return forbidden(message).reply(), true
}
