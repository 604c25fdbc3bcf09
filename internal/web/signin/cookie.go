package signin

import (
	"crypto/hkdf"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/securecookie"

	"relnote/config"
)

const keySize = 32

// cookie keeps a value in the browser, which can neither read nor change it.
type cookie[T any] struct {
	name      string
	life      time.Duration
	publicURL string
	codec     *securecookie.SecureCookie
}

func newCookie[T any](name string, life time.Duration, settings config.Settings) (cookie[T], error) {
	// Not the private key, whose line ends may differ between replicas.
	secret := settings.GitHub.OAuth.ClientSecret + "\x00" + settings.GitHub.App.WebhookSecret
	keys, err := hkdf.Key(sha256.New, []byte(secret), nil, name, 2*keySize)
	if err != nil {
		return cookie[T]{}, err
	}
	codec := securecookie.New(keys[:keySize], keys[keySize:]).MaxAge(int(life.Seconds())).SetSerializer(securecookie.JSONEncoder{})
	return cookie[T]{name, life, settings.PublicURL, codec}, nil
}

// blank returns the cookie without a value. Over HTTPS its name keeps other subdomains from setting it.
func (c cookie[T]) blank(r *http.Request) *http.Cookie {
	blank := &http.Cookie{Name: c.name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if strings.HasPrefix(c.publicURL, "https:") || c.publicURL == "" && r.Header.Get("X-Forwarded-Proto") == "https" {
		blank.Name, blank.Secure = "__Host-"+c.name, true
	}
	return blank
}

// get returns the zero value if the cookie is absent, expired or forged.
func (c cookie[T]) get(r *http.Request) (value T) {
	if sent, err := r.Cookie(c.blank(r).Name); err != nil || c.codec.Decode(c.name, sent.Value, &value) != nil {
		return *new(T)
	}
	return value
}

func (c cookie[T]) set(w http.ResponseWriter, r *http.Request, value T) (err error) {
	filled := c.blank(r)
	filled.MaxAge = int(c.life.Seconds())
	if filled.Value, err = c.codec.Encode(c.name, value); err == nil {
		w.Header().Set("Cache-Control", "no-store")
		http.SetCookie(w, filled)
	}
	return err
}

func (c cookie[T]) clear(w http.ResponseWriter, r *http.Request) {
	expired := c.blank(r)
	expired.MaxAge = -1
	http.SetCookie(w, expired)
}
