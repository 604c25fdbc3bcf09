// Package web serves the pages on which people read and review the drafts.
// They show the index and its cached files, and change a draft only through package drafts.
package web

import (
	"embed"
	"errors"
	"net/http"

	"github.com/rs/zerolog"

	"relnote/config"
	"relnote/internal/page"
	"relnote/internal/web/access"
	"relnote/internal/web/signin"
	"relnote/internal/work"
)

//go:embed pages
var templates embed.FS

func newPage(name string) page.Template {
	return page.New(templates, funcs, "pages/shared.html", "pages/"+name+".html")
}

var notFoundPage = newPage("not_found")

// Site is the pages. They need page.Assets beside them.
type Site struct {
	http.Handler

	env    *work.Env
	signIn *signin.Service
	guard  *access.Guard
	sheets *sheets
}

// New makes no request and reads nothing.
func New(env *work.Env, settings config.Settings) (*Site, error) {
	signIn, err := signin.New(settings)
	if err != nil {
		return nil, err
	}
	s := &Site{env: env, signIn: signIn, guard: access.New(env, settings.GitHub), sheets: newSheets(env)}
	const repository, release = "/repos/{owner}/{name}", "/repos/{owner}/{name}/releases/{release}"
	mux := http.NewServeMux()
	signIn.Mount(mux)
	mux.Handle("GET /{$}", s.handle(visit.overview))
	mux.Handle("GET /status", s.handle(visit.status))
	mux.Handle("GET "+repository, s.handle(visit.repository))
	mux.Handle("GET "+repository+"/{$}", s.handle(visit.repository))
	mux.Handle("GET "+repository+"/releases", s.handle(visit.repository))
	mux.Handle("GET "+repository+"/releases/{$}", s.handle(visit.repository))
	mux.Handle("GET "+repository+"/pulls/{number}", s.handle(visit.pull))
	mux.Handle("GET "+release, s.handle(visit.release))
	mux.Handle("GET "+release+"/entries/{number}", s.handle(visit.entry))
	mux.Handle("POST "+release+"/entries/{number}", s.handle(visit.change))
	mux.Handle("GET /", s.handle(func(visit) error { return access.ErrNotFound }))

	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page.Message(w, r, http.StatusForbidden, "Refused", "This form was sent from another site, so nothing was changed.")
	}))
	if settings.PublicURL != "" { // A proxy may have changed Host.
		err = protection.AddTrustedOrigin(settings.PublicURL)
	}
	s.Handler = protection.Handler(mux)
	return s, err
}

// visit is one request.
type visit struct {
	*Site
	w       http.ResponseWriter
	r       *http.Request
	visitor signin.Visitor
}

// handle serves a page. One that returns an error must not have written anything.
func (s *Site) handle(serve func(visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := visit{s, w, r, s.signIn.Visitor(r)}
		err := serve(v)
		if errors.Is(err, access.ErrSignedOut) {
			s.signIn.Forget(w, r)
			v.visitor = signin.Visitor{}
			err = serve(v)
		}
		if errors.Is(err, access.ErrNotFound) {
			notFoundPage.Render(w, r, http.StatusNotFound, v.frame())
		} else if err != nil {
			v.warn(err)
			page.Message(w, r, http.StatusServiceUnavailable, "Not available just now",
				"GitHub or the database did not answer. Try again in a minute; the server's log has the details.")
		}
	}
}

func (v visit) warn(err error) {
	if v.r.Context().Err() == nil {
		zerolog.Ctx(v.r.Context()).Warn().Err(err).Str("path", v.r.URL.Path).Msg("A page failed")
	}
}

// frame is what every page knows of its visitor.
type frame struct {
	Login string
	// SignIn is a link that leads back to this page, or "" where sign-in is not set up.
	SignIn string
}

func (v visit) frame() frame {
	f := frame{Login: v.visitor.Login}
	if v.signIn.Available() {
		f.SignIn = signin.Link(v.r.URL.RequestURI())
	}
	return f
}

// readable lists the visitor's repositories, and reports whether some may be missing.
func (v visit) readable() (repositories []access.Repository, partial bool, err error) {
	repositories, err = v.guard.Readable(v.r.Context(), v.visitor.Token)
	if errors.Is(err, access.ErrSignedOut) {
		return nil, false, err
	}
	if err != nil {
		v.warn(err)
	}
	return repositories, err != nil, nil
}
