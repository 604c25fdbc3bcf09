// Package setup registers the App through GitHub's manifest flow, and stores its credentials.
//
// The first two pages take the token from the server's log. GitHub's redirect
// takes the state that the second page made. Once the credentials are saved,
// neither opens anything.
package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"relnote/config"
	"relnote/internal/page"
)

const (
	rootPath     = "/setup"
	callbackPath = rootPath + "/callback"
	downloadPath = rootPath + "/download"

	maxFormSize = 8 << 10
	stepTimeout = 30 * time.Second
)

//go:embed pages
var pages embed.FS

var (
	formPage       = page.New(pages, nil, "pages/form.html")
	confirmPage    = page.New(pages, nil, "pages/confirm.html")
	unfinishedPage = page.New(pages, nil, "pages/unfinished.html")
	donePage       = page.New(pages, nil, "pages/done.html")
)

// Handler serves /setup and the paths below it. Its pages need page.Assets beside it.
type Handler struct {
	settings config.Settings
	save     func(context.Context, Credentials) error
	token    string
	routes   *http.ServeMux

	mu     sync.Mutex // held through each step, so that only one App is ever saved
	closed bool
	// attempts are by the hash of their state. Each browser tab may have its own.
	attempts map[[sha256.Size]byte]*attempt
}

// attempt is one trip to GitHub.
type attempt struct {
	publicURL string
	// app is kept from the conversion until it is saved, because GitHub tells its secrets only once.
	app *registered
}

// New returns a set-up with a fresh token. If save fails, the visitor may have it called again.
func New(settings config.Settings, save func(context.Context, Credentials) error) *Handler {
	h := &Handler{
		settings: settings, save: save, token: rand.Text(),
		routes: http.NewServeMux(), attempts: map[[sha256.Size]byte]*attempt{},
	}
	h.routes.HandleFunc("GET "+rootPath, h.withToken(h.ask))
	h.routes.HandleFunc("POST "+rootPath, h.withToken(h.confirm))
	h.routes.HandleFunc("GET "+callbackPath, h.withState(h.finish))
	h.routes.HandleFunc("POST "+downloadPath, h.withState(download))
	h.routes.HandleFunc("/", refuse)
	return h
}

// Link is the address of the first page, token included.
func (h *Handler) Link() string {
	host, port, _ := net.SplitHostPort(h.settings.Listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return cmp.Or(h.settings.PublicURL, "http://"+net.JoinHostPort(host, port)) + rootPath + "?token=" + h.token
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The form is read before the lock is taken, so that a slow sender holds up nobody.
	r.Body = http.MaxBytesReader(w, r.Body, maxFormSize)
	if r.ParseForm() != nil {
		refuse(w, r)
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		refuse(w, r)
		return
	}
	h.routes.ServeHTTP(w, r)
}

func refuse(w http.ResponseWriter, r *http.Request) {
	page.Message(w, r, http.StatusNotFound, "Not found",
		"Set-up opens only from the link in the server's log. That link changes with each start, and closes once the App is registered.")
}

func (h *Handler) withToken(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Form.Get("token")), []byte(h.token)) != 1 {
			refuse(w, r)
			return
		}
		next(w, r)
	}
}

func (h *Handler) withState(next func(http.ResponseWriter, *http.Request, *attempt)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a, ok := h.attempts[sha256.Sum256([]byte(r.Form.Get("state")))]
		if !ok {
			refuse(w, r)
			return
		}
		next(w, r, a)
	}
}

func (h *Handler) ask(w http.ResponseWriter, r *http.Request) {
	h.showForm(w, r, http.StatusOK, answers{Organization: r.Form.Get("organization"), PublicURL: r.Form.Get("public_url")}, answers{})
}

func (h *Handler) showForm(w http.ResponseWriter, r *http.Request, status int, given, problems answers) {
	given.PublicURL = cmp.Or(h.settings.PublicURL, given.PublicURL)
	formPage.Render(w, r, status, struct {
		Token, GitHub   string
		Given, Problems answers
		FixedURL        bool
	}{h.token, hostOf(h.settings.GitHub.WebURL), given, problems, h.settings.PublicURL != ""})
}

func (h *Handler) confirm(w http.ResponseWriter, r *http.Request) {
	given, problems := answers{Organization: r.Form.Get("organization"), PublicURL: r.Form.Get("public_url")}.clean(h.settings)
	if problems != (answers{}) {
		h.showForm(w, r, http.StatusUnprocessableEntity, given, problems)
		return
	}
	// Only the Origin tells the scheme that the browser sees in front of a proxy.
	browserURL, err := config.PublicURL(r.Header.Get("Origin"))
	if err != nil {
		browserURL = given.PublicURL
	}
	manifest, _ := json.Marshal(NewManifest(given.appName(), given.PublicURL, browserURL)) // Plain data always encodes.
	state := rand.Text()
	h.attempts[sha256.Sum256([]byte(state))] = &attempt{publicURL: given.PublicURL}

	gitHub := h.settings.GitHub.WebURL
	confirmPage.Render(w, r, http.StatusOK, struct {
		Token, Action, Manifest, HookURL string
		Given                            answers
		Permissions                      []Permission
	}{h.token, gitHub + given.registrationPath() + "?state=" + state, string(manifest), given.PublicURL + HookPath, given, Permissions()},
		gitHub+"/")
}

// finish can be repeated until it succeeds.
func (h *Handler) finish(w http.ResponseWriter, r *http.Request, a *attempt) {
	err := h.register(r, a)
	if err == nil {
		h.closed, h.attempts = true, nil
		donePage.Render(w, r, http.StatusOK, a.app)
		return
	}
	zerolog.Ctx(r.Context()).Error().Err(err).Msg("set-up did not finish")
	unfinishedPage.Render(w, r, http.StatusServiceUnavailable, struct {
		Reason, State, Code string
		Held                bool
	}{err.Error(), r.Form.Get("state"), r.Form.Get("code"), a.app != nil})
}

func (h *Handler) register(r *http.Request, a *attempt) (err error) {
	// A closed tab must not cut off the only answer that holds the key.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), stepTimeout)
	defer cancel()
	if a.app == nil {
		if a.app, err = convert(ctx, h.settings.GitHub, r.Form.Get("code"), a.publicURL); err != nil {
			return err
		}
	}
	return h.save(ctx, a.app.Credentials)
}

// download hands over credentials that could not be saved.
func download(w http.ResponseWriter, r *http.Request, a *attempt) {
	if a.app == nil {
		refuse(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="relnote.env"`)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, a.app.envFile()) // It can be asked for again.
}
