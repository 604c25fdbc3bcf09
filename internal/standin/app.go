package standin

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Access is what an App asks for, or what an installation has accepted.
type Access struct {
	Permissions map[string]string // such as "checks": "write"
	Events      []string
}

func (a Access) clone() Access { return Access{maps.Clone(a.Permissions), slices.Clone(a.Events)} }

// permission is a level of access to one scope.
type permission struct{ scope, level string }

var (
	readMetadata  = permission{"metadata", "read"}
	readContents  = permission{"contents", "read"}
	writeContents = permission{"contents", "write"}
	readPulls     = permission{"pull_requests", "read"}
	writePulls    = permission{"pull_requests", "write"}
	writeChecks   = permission{"checks", "write"}
)

func (a Access) allows(p permission) bool {
	level := a.Permissions[p.scope]
	return p == readMetadata || level == p.level || level == "write"
}

func (a Access) hears(event string) bool {
	switch event {
	case "installation", "installation_repositories":
		return true
	case "check_run", "check_suite":
		return a.allows(writeChecks)
	}
	return slices.Contains(a.Events, event)
}

// App is the App's registration.
type App struct {
	Access
	ID                     int64
	Slug, Name, Owner      string
	HookURL, WebhookSecret string
	HookContentType        string
	ClientID, ClientSecret string
	CallbackURLs           []string // with none, sign-in may return to any loopback address
	SetupURL               string
	PrivateKey             string // PEM

	publicKey *rsa.PublicKey
}

// sharedKey spares every hub but the first the time that a key takes.
var sharedKey = sync.OnceValues(newKey)

func newKey() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) }

func newApp(id int64, name string, makeKey func() (*rsa.PrivateKey, error)) (App, error) {
	key, err := makeKey()
	if err != nil {
		return App{}, fmt.Errorf("make the App's key: %w", err)
	}
	return App{
		ID: id, Name: name, Slug: strings.Join(strings.Fields(strings.ToLower(name)), "-"), Owner: "example",
		WebhookSecret: rand.Text(), HookContentType: "json", ClientID: "Iv1." + rand.Text(), ClientSecret: rand.Text(),
		PrivateKey: string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		publicKey:  &key.PublicKey,
	}, nil
}

func defaultApp() (App, error) {
	app, err := newApp(1001, "relnote", sharedKey)
	app.Permissions = map[string]string{
		"checks": "write", "contents": "write", "pull_requests": "write",
		"issues": "read", "merge_queues": "read", "metadata": "read",
	}
	app.Events = []string{"pull_request", "issue_comment", "push", "release", "merge_group", "repository", "label"}
	return app, err
}

// App returns the registration in force.
func (h *Hub) App() App {
	defer h.lock()()
	app := h.app
	app.Access, app.CallbackURLs = app.clone(), slices.Clone(app.CallbackURLs)
	return app
}

// EditApp changes the registration. Installations keep the access that they
// accepted. The function must not call the hub.
func (h *Hub) EditApp(edit func(*App)) {
	defer h.lock()()
	edit(&h.app)
}

// SetHookURL sets the App's hook URL. Events that happen without one are lost.
func (h *Hub) SetHookURL(url string) { h.EditApp(func(a *App) { a.HookURL = url }) }

// Installation is the App as installed on one account.
type Installation struct {
	Access

	id        int64
	owner     *account
	selected  map[*Repo]bool // nil: all of the owner's
	suspended bool
}

func (in *Installation) covers(r *Repo) bool {
	return r.owner == in.owner && (in.selected == nil || in.selected[r])
}

// Install installs the App on the given repositories of owner, or else on all
// that it has and will have. It returns the installation's id.
func (h *Hub) Install(owner string, only ...*Repo) int64 {
	defer h.act()()
	return h.install(h.accountOf(owner, "Organization"), only).id
}

func (h *Hub) install(owner *account, only []*Repo) *Installation {
	if h.installationOn(owner) != nil {
		misuse("the App is installed on %s already", owner.login)
	}
	in := &Installation{Access: h.app.clone(), id: h.identify("I").id, owner: owner}
	if len(only) > 0 {
		in.selected = map[*Repo]bool{}
		for _, r := range only {
			in.selected[r] = true
		}
	}
	h.installations = append(h.installations, in)
	h.emitInstallation(in, "created")
	return in
}

// Uninstall removes the App from owner, and with it the installation's tokens.
func (h *Hub) Uninstall(owner string) {
	defer h.act()()
	in := h.mustInstallation(owner)
	h.emitInstallation(in, "deleted")
	h.installations = slices.DeleteFunc(h.installations, func(other *Installation) bool { return other == in })
	maps.DeleteFunc(h.tokens, func(_ string, c caller) bool { return c.installation == in })
}

// Suspend stops or resumes the App's access to owner.
func (h *Hub) Suspend(owner string, suspended bool) {
	defer h.act()()
	in := h.mustInstallation(owner)
	in.suspended = suspended
	h.emitInstallation(in, choose(suspended, "suspend", "unsuspend"))
}

// EditInstallation changes what owner has accepted. The function must not call the hub.
func (h *Hub) EditInstallation(owner string, edit func(*Installation)) {
	defer h.act()()
	in := h.mustInstallation(owner)
	edit(in)
	h.emitInstallation(in, "new_permissions_accepted")
}

// SetInstalled adds the repository to its owner's installation, or takes it out.
func (r *Repo) SetInstalled(installed bool) {
	defer r.hub.act()()
	in := r.hub.mustInstallation(r.owner.login)
	selected := map[*Repo]bool{}
	for _, other := range r.hub.reposOf(in) {
		selected[other] = true
	}
	selected[r] = installed
	in.selected = selected
	r.emitSelection(in, installed)
}

func (h *Hub) installationOn(owner *account) *Installation {
	return find(h.installations, func(in *Installation) bool { return in.owner == owner })
}

func (h *Hub) mustInstallation(owner string) *Installation {
	in := h.installationOn(h.account(owner))
	if in == nil {
		misuse("the App is not installed on %s", owner)
	}
	return in
}

func (h *Hub) reposOf(in *Installation) []*Repo { return filter(h.repos, in.covers) }

// installation is the one that covers the repository, or nil.
func (r *Repo) installation() *Installation {
	return find(r.hub.installations, func(in *Installation) bool { return in.covers(r) })
}
