// Package signin lets people sign in with GitHub.
//
// A session is an encrypted cookie whose keys derive from the App's secrets,
// so it holds on every replica and across restarts, and the server stores nothing.
package signin

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/oauth2"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/page"
	"relnote/internal/setup"
)

const (
	startPath = "/auth/sign-in"
	endPath   = "/auth/sign-out"

	// sessionLife is that of GitHub's token.
	sessionLife   = 8 * time.Hour
	attemptLife   = 15 * time.Minute
	gitHubTimeout = 15 * time.Second
	// maxNext keeps the cookie that holds the way back within browsers' limit.
	maxNext = 1000
)

// Visitor is whoever asks for a page. The zero value has not signed in.
type Visitor struct {
	Login string
	// Token acts for the visitor on GitHub. Never log or show it.
	Token string
}

// attempt is one trip to GitHub.
type attempt struct{ State, Verifier, Next string }

// Service signs visitors in and out.
type Service struct {
	settings config.Settings
	oauth    oauth2.Config
	sessions cookie[Visitor]
	attempts cookie[attempt]
}

// New makes no request.
func New(settings config.Settings) (*Service, error) {
	gitHub := settings.GitHub
	endpoints := strings.TrimSuffix(gitHub.WebURL, "/") + "/login/oauth/"
	s := &Service{settings: settings, oauth: oauth2.Config{
		ClientID: gitHub.OAuth.ClientID, ClientSecret: gitHub.OAuth.ClientSecret,
		Endpoint: oauth2.Endpoint{AuthURL: endpoints + "authorize", TokenURL: endpoints + "access_token", AuthStyle: oauth2.AuthStyleInParams},
	}}
	// Without one, GitHub returns to the App's first callback URL.
	if settings.PublicURL != "" {
		s.oauth.RedirectURL = settings.PublicURL + setup.SignInPath
	}
	var err error
	if s.sessions, err = newCookie[Visitor]("relnote-session", sessionLife, settings); err != nil {
		return nil, err
	}
	s.attempts, err = newCookie[attempt]("relnote-sign-in", attemptLife, settings)
	return s, err
}

// Mount adds the paths below /auth/. The caller must refuse cross-site posts.
func (s *Service) Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET "+startPath, s.start)
	mux.HandleFunc("GET "+setup.SignInPath, s.finish)
	mux.HandleFunc("POST "+endPath, s.signOut)
}

// Available reports whether the App's OAuth credentials are set.
func (s *Service) Available() bool { return s.oauth.ClientID != "" && s.oauth.ClientSecret != "" }

// Link is where to sign in and then come back to a path on this server.
func Link(next string) string { return startPath + "?next=" + url.QueryEscape(next) }

// Visitor returns who has signed in, if anyone.
func (s *Service) Visitor(r *http.Request) Visitor {
	if !s.Available() {
		return Visitor{}
	}
	return s.sessions.get(r)
}

// Forget ends the session in the visitor's browser.
func (s *Service) Forget(w http.ResponseWriter, r *http.Request) { s.sessions.clear(w, r) }

func (s *Service) start(w http.ResponseWriter, r *http.Request) {
	if !s.Available() {
		page.Message(w, r, http.StatusServiceUnavailable, "Sign-in is not set up",
			"Start the server with "+config.EnvClientID+" and "+config.EnvClientSecret+", both from the App's settings on GitHub.")
		return
	}
	next := localPath(r.URL.Query().Get("next"))
	// The cookie must be set on the host that GitHub returns to. The mark ends the loop where a proxy changes Host.
	if public := s.settings.PublicURL; public != "" && !strings.HasSuffix(public, "//"+r.Host) && !r.URL.Query().Has("moved") {
		http.Redirect(w, r, public+Link(next)+"&moved", http.StatusFound)
		return
	}
	a := attempt{State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next}
	if err := s.attempts.set(w, r, a); err != nil {
		fail(w, r, err)
		return
	}
	http.Redirect(w, r, s.oauth.AuthCodeURL(a.State, oauth2.S256ChallengeOption(a.Verifier)), http.StatusFound)
}

func (s *Service) finish(w http.ResponseWriter, r *http.Request) {
	a, query := s.attempts.get(r), r.URL.Query()
	if a.State == "" || subtle.ConstantTimeCompare([]byte(a.State), []byte(query.Get("state"))) != 1 {
		text := "This sign-in has expired, or was not started in this browser. Go to the overview and sign in again."
		if s.settings.PublicURL == "" {
			text += " If it keeps failing, set RELNOTE_PUBLIC_URL to the address in the App's callback URL."
		}
		page.Message(w, r, http.StatusBadRequest, "Not signed in", text)
		return
	}
	s.attempts.clear(w, r)
	switch query.Get("error") {
	case "":
	case "access_denied":
		http.Redirect(w, r, a.Next, http.StatusSeeOther)
		return
	default:
		page.Message(w, r, http.StatusBadGateway, "Not signed in", "GitHub says: "+query.Get("error")+". "+query.Get("error_description"))
		return
	}
	visitor, err := s.identify(r.Context(), query.Get("code"), a.Verifier)
	if err == nil {
		err = s.sessions.set(w, r, visitor)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	http.Redirect(w, r, a.Next, http.StatusSeeOther)
}

func (s *Service) identify(ctx context.Context, code, verifier string) (Visitor, error) {
	ctx, cancel := context.WithTimeout(ctx, gitHubTimeout)
	defer cancel()
	token, err := s.oauth.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return Visitor{}, err
	}
	client, err := gh.NewVisitor(s.settings.GitHub, token.AccessToken)
	if err != nil {
		return Visitor{}, err
	}
	login, err := client.Login(ctx)
	return Visitor{Login: login, Token: token.AccessToken}, err
}

func fail(w http.ResponseWriter, r *http.Request, err error) {
	zerolog.Ctx(r.Context()).Warn().Err(err).Msg("A sign-in failed")
	page.Message(w, r, http.StatusBadGateway, "Not signed in", "GitHub did not confirm the sign-in. Try again; if it keeps failing, the server's log says why.")
}

// signOut also revokes the token, which makes any copy of the cookie worthless.
func (s *Service) signOut(w http.ResponseWriter, r *http.Request) {
	if token := s.Visitor(r).Token; token != "" {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), gitHubTimeout)
		defer cancel()
		if err := gh.RevokeToken(ctx, s.settings.GitHub, token); err != nil {
			zerolog.Ctx(ctx).Info().Err(err).Msg("A visitor's token was not revoked, and is left to expire")
		}
	}
	s.Forget(w, r)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// localPath returns next if it stays on this server, and else the overview's path.
// Encoding it anew escapes backslashes, which browsers read as slashes.
func localPath(next string) string {
	u, err := url.Parse(next)
	if err != nil || u.Host != "" || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") || len(u.RequestURI()) > maxNext {
		return "/"
	}
	return (&url.URL{Path: u.Path, RawQuery: u.RawQuery}).RequestURI()
}
