// Package page gives every web page the same layout, stylesheet and security headers.
//
// A page is a template that defines "title" and "main", and may define "nav"
// (list items for the header) and "head". Pages run no script and have no
// inline style; their policy forbids both.
package page

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/rs/zerolog"
)

//go:embed layout.html message.html
var templates embed.FS

var message = New(templates, nil, "message.html")

// Template is one page inside the layout.
type Template struct {
	parsed func() *template.Template
}

// New returns the page that the named files define. They are parsed on first use.
func New(files fs.FS, funcs template.FuncMap, patterns ...string) Template {
	return Template{sync.OnceValue(func() *template.Template {
		layout := template.Must(template.ParseFS(templates, "layout.html"))
		return template.Must(layout.Funcs(funcs).ParseFS(files, patterns...))
	})}
}

// Render answers with the whole page, or with 500 and none of it. Its forms may
// lead only to this server and to formTargets, origins such as GitHub's.
func (t Template) Render(w http.ResponseWriter, r *http.Request, status int, data any, formTargets ...string) {
	var body bytes.Buffer
	if err := t.parsed().Execute(&body, data); err != nil {
		zerolog.Ctx(r.Context()).Error().Err(err).Msg("rendering a page")
		http.Error(w, "The page could not be shown.", http.StatusInternalServerError)
		return
	}
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Content-Security-Policy", policy(formTargets))
	h.Set("X-Content-Type-Options", "nosniff")
	// Not no-referrer, under which browsers send a form's Origin as "null".
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A visitor who has left needs no answer.
}

// policy allows data: images because Pico draws its form controls with them.
func policy(formTargets []string) string {
	return "default-src 'none'; style-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'; " +
		strings.Join(append([]string{"form-action 'self'"}, formTargets...), " ")
}

// Message answers with a page of one heading and one paragraph.
func Message(w http.ResponseWriter, r *http.Request, status int, title, text string) {
	message.Render(w, r, status, struct{ Title, Text string }{title, text})
}
