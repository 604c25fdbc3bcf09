package standin

import (
	"crypto/rand"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// Role is a person's access to a repository.
type Role int

// The roles, least first.
const (
	NoRole Role = iota
	Read
	Triage
	Write
	Maintain
	Admin
)

func (r Role) String() string {
	return [...]string{"none", "read", "triage", "write", "maintain", "admin"}[r]
}

// caller is whoever a request's credentials name. The zero value is anonymous.
type caller struct {
	app          bool // the App itself, by its JWT
	installation *Installation
	user         *account
	throughApp   bool // a signed-in user reaches only what the App does too
	readsAll     bool
	expires      time.Time
}

// PersonalToken returns a personal access token that reads every repository.
func (h *Hub) PersonalToken() string { return h.personalToken }

// UserToken returns the token that signing in to the App as login gives.
func (h *Hub) UserToken(login string) string {
	defer h.lock()()
	return h.userToken(h.account(login))
}

// RevokeTokens makes the tokens of installations and signed-in users invalid before their time.
func (h *Hub) RevokeTokens() {
	defer h.lock()()
	h.revokeTokens()
}

func (h *Hub) revokeTokens() {
	maps.DeleteFunc(h.tokens, func(_ string, c caller) bool { return !c.readsAll })
}

const userTokenLife = 8 * time.Hour

func (h *Hub) userToken(user *account) string {
	return h.issue("ghu_", caller{user: user, throughApp: true, expires: time.Now().Add(userTokenLife)})
}

func (h *Hub) issue(prefix string, c caller) string {
	token := prefix + rand.Text()
	h.tokens[token] = c
	return token
}

func (h *Hub) authenticate(header string) (c caller, ok bool) {
	if header == "" {
		return caller{}, !h.privateMode
	}
	_, token, _ := strings.Cut(header, " ")
	if c, ok := h.tokens[token]; ok {
		return c, c.expires.IsZero() || time.Now().Before(c.expires)
	}
	claims := jwt.MapClaims{}
	parser := jwt.NewParser(jwt.WithValidMethods([]string{"RS256"}), jwt.WithJSONNumber())
	_, err := parser.ParseWithClaims(token, claims, func(*jwt.Token) (any, error) { return h.app.publicKey, nil })
	issuer := fmt.Sprint(claims["iss"])
	shortLived := !claims.VerifyExpiresAt(time.Now().Add(10*time.Minute+time.Second).Unix(), false)
	return caller{app: true}, err == nil && shortLived && (issuer == fmt.Sprint(h.app.ID) || issuer == h.app.ClientID)
}

// SetPrivateMode refuses every request without a token, as an Enterprise Server may.
func (h *Hub) SetPrivateMode(on bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.privateMode = on
}

func (c caller) sees(r *Repo) bool {
	switch {
	case r == nil || r.deleted:
		return false
	case !r.private || c.readsAll:
		return true
	case c.installation != nil:
		return c.installation.covers(r)
	}
	return r.role(c.user) >= Read && (!c.throughApp || r.installation() != nil)
}

// refusal says why the caller may not do something in a repository that it sees, or is nil.
func (c caller) refusal(r *Repo, p permission) *problem {
	writing := p.level == "write"
	if !writing && (!r.private || c.readsAll) {
		return nil
	}
	in := r.installation()
	appMay := in != nil && !in.suspended && in.allows(p)
	switch {
	case writing && r.archived:
		return forbidden("Repository was archived so is read-only.")
	case c.installation != nil && c.installation == in && appMay:
		return nil
	case c.throughApp && appMay && (!writing || r.role(c.user) >= Write):
		return nil
	}
	return forbidden("Resource not accessible by integration")
}
