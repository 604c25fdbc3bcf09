package standin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	restRoot       = "/api/v3"
	maxRequestSize = 45 << 20
)

// call is one request to the API while it is served.
type call struct {
	caller
	hub       *Hub
	http      *http.Request
	header    http.Header // of the response
	request   Request
	repo      *Repo      // that a REST path names
	operation *operation // of a GraphQL request
}

// reply's body is sent as it is if it is bytes, and else as JSON.
type reply struct {
	status int
	body   any
}

func served(body any) reply  { return reply{http.StatusOK, body} }
func created(body any) reply { return reply{http.StatusCreated, body} }

// api wraps what REST and GraphQL share: credentials, faults, limits and the
// count. describe, which may be nil, runs without the lock, and serve with it.
func (h *Hub) api(describe func(*call), serve func(*call) reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestSize))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		c := &call{hub: h, http: r, header: w.Header(), request: Request{
			Method: r.Method, Path: strings.TrimPrefix(r.URL.Path, restRoot), Body: string(body),
			Write: r.Method != http.MethodGet, At: time.Now(),
		}}
		c.header.Set("Content-Type", "application/json; charset=utf-8")
		if describe != nil {
			describe(c)
		}
		known := c.identify()

		fault := h.faultFor(c.request)
		if fault.Before != nil {
			fault.Before()
		}
		// A client that gives up does not stop GitHub from going on.
		if !pause(h.life, fault.Delay) {
			panic(http.ErrAbortHandler)
		}
		status, data := c.answer(known, fault, serve)
		if fault.LoseReply {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
		_, _ = w.Write(data)
	}
}

func (c *call) identify() (known bool) {
	defer c.hub.lock()()
	c.caller, known = c.hub.authenticate(c.http.Header.Get("Authorization"))
	if c.installation != nil {
		c.request.Installation = c.installation.id
	}
	return known
}

func (c *call) answer(known bool, fault Fault, serve func(*call) reply) (status int, data []byte) {
	h := c.hub
	defer h.lock()()
	h.catchUp()
	r, throttled := c.throttled()
	switch {
	case throttled:
	case fault.Status != 0:
		r = reply{fault.Status, errorJSON{Message: cmp.Or(fault.Message, http.StatusText(fault.Status))}}
	case !known:
		r = unauthorized("Bad credentials").reply()
	case c.installation != nil && c.installation.suspended:
		r = suspended().reply()
	default:
		r = serve(c)
	}
	if !strings.HasSuffix(c.request.Path, "/access_tokens") {
		c.request.Body, c.request.Status = "", choose(fault.LoseReply, 0, r.status)
		h.requests = append(h.requests, c.request)
	}
	if raw, ok := r.body.([]byte); ok {
		return r.status, raw
	}
	return r.status, encode(r.body)
}

// actor is the account in whose name the call writes.
func (c *call) actor() *account {
	if c.user != nil {
		return c.user
	}
	return c.hub.bot()
}

// problem is a refusal, in the terms of both APIs.
type problem struct {
	status  int
	kind    string // GraphQL's error type
	message string
	code    string // of a REST validation error
}

type errorJSON struct {
	Message          string      `json:"message"`
	Code             string      `json:"code,omitempty"`
	Errors           []errorJSON `json:"errors,omitempty"`
	DocumentationURL string      `json:"documentation_url,omitempty"`
}

func unauthorized(message string) *problem {
	return &problem{status: http.StatusUnauthorized, message: message}
}

func forbidden(message string) *problem {
	return &problem{status: http.StatusForbidden, kind: "FORBIDDEN", message: message}
}

func suspended() *problem { return forbidden("This installation has been suspended") }

func notFound(format string, args ...any) *problem {
	return &problem{status: http.StatusNotFound, kind: "NOT_FOUND", message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) *problem {
	return &problem{status: http.StatusUnprocessableEntity, kind: "UNPROCESSABLE", message: fmt.Sprintf(format, args...)}
}

func tooLong(field, text string, limit int) *problem {
	if utf8.RuneCountInString(text) <= limit {
		return nil
	}
	return invalid("%s is too long (maximum is %d characters)", field, limit).coded("custom")
}

func (p *problem) coded(code string) *problem {
	p.code = code
	return p
}

func (p *problem) reply() reply {
	if p.code != "" {
		return reply{p.status, errorJSON{Message: "Validation Failed", Errors: []errorJSON{{Message: p.message, Code: p.code}}}}
	}
	return reply{p.status, errorJSON{Message: p.message}}
}

// forbid treats a refusal, if there is one, as a mistake in the script.
func (p *problem) forbid() {
	if p != nil {
		misuse("%s", p.message)
	}
}
