package standin

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	firstID         = 5_000_000_000 // past 32 bits, as GitHub's ids are
	cachedDocuments = 512
)

// Hub is one GitHub with one App.
type Hub struct {
	// URL is the address of the web pages, without a final slash.
	URL string

	server    *http.Server
	life      context.Context
	end       context.CancelFunc
	documents *lru.Cache[string, *ast.QueryDocument]

	mu            sync.Mutex // guards what follows, and every Repo and Pull
	clock         time.Time
	backdated     bool
	lastID        int64
	app           App
	accounts      map[string]*account // by lower-case login
	repos         []*Repo
	repoNames     map[string]*Repo // by lower-case name, former ones included
	nodes         map[string]node
	installations []*Installation
	privateMode   bool
	tokens        map[string]caller
	personalToken string
	manifests     map[string]App    // by conversion code
	signIns       map[string]signIn // by authorization code
	requests      []Request
	unserved      []string
	faults        faults
	outbox        outbox
}

// Start serves an empty GitHub on a free loopback port. Its App is registered,
// but installed nowhere and without a hook URL.
func Start() (*Hub, error) {
	app, err := defaultApp()
	if err != nil {
		return nil, err
	}
	documents, err := lru.New[string, *ast.QueryDocument](cachedDocuments)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the GitHub stand-in: %w", err)
	}
	h := &Hub{
		URL:       "http://" + listener.Addr().String(),
		documents: documents,
		lastID:    firstID,
		app:       app,
		accounts:  map[string]*account{},
		repoNames: map[string]*Repo{},
		nodes:     map[string]node{},
		tokens:    map[string]caller{},
		manifests: map[string]App{},
		signIns:   map[string]signIn{},
		outbox:    newOutbox(),
	}
	h.life, h.end = context.WithCancel(context.Background())
	h.personalToken = h.issue("ghp_", caller{user: h.account("operator"), readsAll: true})

	mux := http.NewServeMux()
	mux.Handle("POST /api/graphql", h.api(h.describeGraphQL, (*call).graphQL))
	h.routeREST(mux)
	h.routeWeb(mux)
	h.server = &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = h.server.Serve(listener) }() // ends only through Close
	return h, nil
}

// Close stops serving and delivering.
func (h *Hub) Close() {
	h.end()
	_ = h.server.Close()
	h.outbox.client.CloseIdleConnections()
}

// Env returns the GITHUB_* settings with which a server acts as the App.
func (h *Hub) Env() map[string]string {
	env, app := h.URLEnv(), h.App()
	env["GITHUB_APP_INTEGRATION_ID"] = strconv.FormatInt(app.ID, 10)
	env["GITHUB_APP_PRIVATE_KEY"] = app.PrivateKey
	env["GITHUB_APP_WEBHOOK_SECRET"] = app.WebhookSecret
	env["GITHUB_OAUTH_CLIENT_ID"] = app.ClientID
	env["GITHUB_OAUTH_CLIENT_SECRET"] = app.ClientSecret
	return env
}

// URLEnv returns the three URLs of Env, without credentials.
func (h *Hub) URLEnv() map[string]string {
	return map[string]string{
		"GITHUB_WEB_URL":    h.URL,
		"GITHUB_V3_API_URL": h.URL + restRoot + "/",
		"GITHUB_V4_API_URL": h.URL + "/api/graphql",
	}
}

// At runs acts with the clock set to t, to make up a past.
func (h *Hub) At(t time.Time, acts func()) {
	h.mu.Lock()
	present := h.clock
	h.clock, h.backdated = t.UTC().Truncate(time.Second), true
	h.mu.Unlock()
	defer func() {
		defer h.lock()()
		h.backdated = false
		if present.After(h.clock) {
			h.clock = present
		}
	}()
	acts()
}

func (h *Hub) lock() (unlock func()) {
	h.mu.Lock()
	return h.mu.Unlock
}

// act locks the hub for a person's act, which takes a second.
func (h *Hub) act() (unlock func()) {
	h.mu.Lock()
	h.clock = h.clock.Add(time.Second)
	h.catchUp()
	return h.mu.Unlock
}

// catchUp keeps the clock from falling behind the real one.
func (h *Hub) catchUp() {
	if now := time.Now().UTC().Truncate(time.Second); !h.backdated && now.After(h.clock) {
		h.clock = now
	}
}

// identity is a thing's id in REST and in GraphQL.
type identity struct {
	id     int64
	nodeID string
}

func (h *Hub) identify(prefix string) identity {
	h.lastID++
	return identity{h.lastID, prefix + "_" + strconv.FormatInt(h.lastID, 36)}
}

type account struct {
	identity
	login   string // a bot's ends in [bot]
	kind    string // User, Organization or Bot
	deleted bool
}

const botSuffix = "[bot]"

func (h *Hub) account(login string) *account { return h.accountOf(login, "User") }

// accountOf finds an account, or creates it as the given kind.
func (h *Hub) accountOf(login, kind string) *account {
	key := strings.ToLower(login)
	if h.accounts[key] == nil {
		if strings.HasSuffix(login, botSuffix) {
			kind = "Bot"
		}
		h.accounts[key] = &account{identity: h.identify("U"), login: login, kind: kind}
	}
	return h.accounts[key]
}

func (h *Hub) bot() *account { return h.account(h.app.Slug + botSuffix) }

func (h *Hub) profileURL(a *account) string {
	if slug, ok := strings.CutSuffix(a.login, botSuffix); ok {
		return h.URL + "/apps/" + slug
	}
	return h.URL + "/" + a.login
}

// DeleteAccount leaves what the account wrote to "ghost", and frees its login.
func (h *Hub) DeleteAccount(login string) {
	defer h.act()()
	h.account(login).deleted = true
	delete(h.accounts, strings.ToLower(login))
}

// misuse reports an act that no person could do.
func misuse(format string, args ...any) {
	panic("standin: " + fmt.Sprintf(format, args...))
}
