package standin

import (
	"bytes"
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pageSource)) })

// page is any of the web pages. Nobody is signed in to them, so they show private repositories too.
type page struct {
	status   int
	redirect string

	Title, Note string
	Sections    []section
	Links       []link
	Choices     []string // buttons that post "choice" back to the page's address
}

type section struct{ Heading, Text string }

type link struct{ Text, URL string }

func errorPage(status int, note string) page {
	return page{status: status, Title: http.StatusText(status), Note: note}
}

func (h *Hub) routeWeb(mux *http.ServeMux) {
	route := func(pattern string, build func(*http.Request) page) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := r.ParseForm(); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			build(r).send(w, r)
		})
	}
	route("POST /settings/apps/new", h.registerApp)
	route("POST /organizations/{org}/settings/apps/new", h.registerApp)
	route("/apps/{slug}/installations/new", h.installPage)
	route("/login/oauth/authorize", h.authorizePage)
	mux.HandleFunc("POST /login/oauth/access_token", h.exchangeCode)
	route("/", h.browse)
}

func (p page) send(w http.ResponseWriter, r *http.Request) {
	if p.redirect != "" {
		http.Redirect(w, r, p.redirect, http.StatusFound)
		return
	}
	var html bytes.Buffer
	if err := pageTemplate().Execute(&html, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(max(p.status, http.StatusOK))
	_, _ = html.WriteTo(w)
}

// redirectWith sends the browser to an address, with more parameters.
func redirectWith(address string, parameters url.Values) page {
	return page{redirect: address + choose(strings.Contains(address, "?"), "&", "?") + parameters.Encode()}
}

// browse serves /OWNER, /OWNER/REPO, and its pull/N, blob/REV/PATH and edit/REV/PATH.
func (h *Hub) browse(req *http.Request) page {
	defer h.lock()()
	parts := append(strings.SplitN(strings.Trim(req.URL.Path, "/"), "/", 4), "", "", "")
	owner, name, kind, rest := parts[0], parts[1], parts[2], parts[3]
	r := h.repoNamed(owner + "/" + name)
	switch {
	case name == "":
		owned := filter(h.repos, func(r *Repo) bool { return owner == "" || strings.EqualFold(r.owner.login, owner) })
		return page{Title: choose(owner == "", "Repositories", owner), Links: each(owned, func(r *Repo) link { return link{r.fullName(), r.url()} })}
	case r == nil || r.deleted:
	case kind == "":
		return page{Title: r.fullName(), Links: each(reversed(r.pulls), func(p *Pull) link { return link{p.heading(), p.url()} })}
	case kind == "pull":
		if number, _ := strconv.Atoi(rest); r.pull(number) != nil {
			return r.pull(number).page()
		}
	case kind == "blob" || kind == "edit":
		// A branch's name may hold slashes, so any of them may start the path.
		for i, char := range rest {
			if char != '/' {
				continue
			}
			if b := r.resolve(rest[:i]).file(rest[i+1:]); b != nil {
				return page{Title: rest[i+1:], Note: r.fullName() + " at " + rest[:i], Sections: []section{{Text: b.data}}}
			}
		}
	}
	return errorPage(http.StatusNotFound, "The stand-in has no such page.")
}

func (p *Pull) heading() string { return p.title + " #" + strconv.Itoa(p.Number) }

func (p *Pull) page() page {
	result := page{
		Title: p.heading(), Note: strings.ToLower(string(p.state)) + ", by " + p.author.login + " into " + p.base,
		Sections: []section{{"Description", p.body}, {"Labels", strings.Join(labelNames(p.labels), ", ")}},
	}
	if check, ok := p.head.latestCheck(); ok {
		result.Sections = append(result.Sections, section{"Check " + check.Name + ": " + check.Conclusion, check.Title + "\n\n" + check.Summary})
	}
	for _, m := range p.comments {
		result.Sections = append(result.Sections, section{"Comment by " + m.author.login, m.body})
	}
	return result
}
