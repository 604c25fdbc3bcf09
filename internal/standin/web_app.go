package standin

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/oauth2"
)

type manifest struct {
	Name, URL    string
	Hook         struct{ URL string } `json:"hook_attributes"`
	RedirectURL  string               `json:"redirect_url"`
	CallbackURLs []string             `json:"callback_urls"`
	SetupURL     string               `json:"setup_url"`
	Permissions  map[string]string    `json:"default_permissions"`
	Events       []string             `json:"default_events"`
}

// registerApp skips GitHub's confirmation page and, unlike GitHub, takes a loopback hook URL.
func (h *Hub) registerApp(r *http.Request) page {
	var m manifest
	if err := json.Unmarshal([]byte(r.PostFormValue("manifest")), &m); err != nil || m.URL == "" || m.RedirectURL == "" {
		return errorPage(http.StatusUnprocessableEntity, "The manifest must be JSON with url and redirect_url.")
	}
	app, err := newApp(h.App().ID+1, cmp.Or(m.Name, "relnote"), newKey)
	if err != nil {
		return errorPage(http.StatusInternalServerError, err.Error())
	}
	app.Owner = cmp.Or(r.PathValue("org"), app.Owner)
	app.HookURL, app.CallbackURLs, app.SetupURL, app.Access = m.Hook.URL, m.CallbackURLs, m.SetupURL, Access{m.Permissions, m.Events}
	defer h.lock()()
	code := rand.Text()
	h.manifests[code] = app
	return redirectWith(m.RedirectURL, url.Values{"code": {code}, "state": {r.FormValue("state")}})
}

func (h *Hub) installPage(r *http.Request) page {
	defer h.act()()
	if r.PathValue("slug") != h.app.Slug {
		return errorPage(http.StatusNotFound, "No App has that name.")
	}
	owner := h.accounts[strings.ToLower(r.PostFormValue("choice"))]
	if owner == nil {
		owners := slices.Sorted(slices.Values(each(h.repos, func(r *Repo) string { return r.owner.login })))
		return page{Title: "Install " + h.app.Name, Note: "Choose an account.", Choices: slices.Compact(owners)}
	}
	in := h.installationOn(owner)
	if in == nil {
		in = h.install(owner, nil)
	}
	if h.app.SetupURL == "" {
		return page{Title: h.app.Name + " is installed on " + owner.login}
	}
	return redirectWith(h.app.SetupURL, url.Values{"installation_id": {strconv.FormatInt(in.id, 10)}, "setup_action": {"install"}})
}

// signIn is an authorization that waits to be exchanged for a token.
type signIn struct {
	user                   *account
	redirectURI, challenge string
}

// authorizePage asks who signs in, unless "choice" is posted or "login" is given.
func (h *Hub) authorizePage(r *http.Request) page {
	defer h.lock()()
	callbacks, challenge := h.app.CallbackURLs, r.FormValue("code_challenge")
	redirectURI := cmp.Or(r.FormValue("redirect_uri"), cmp.Or(callbacks...))
	switch {
	case r.FormValue("client_id") != h.app.ClientID:
		return errorPage(http.StatusNotFound, "No App has that client_id.")
	case !choose(len(callbacks) == 0, isLoopback(redirectURI), slices.Contains(callbacks, redirectURI)):
		return errorPage(http.StatusBadRequest, "The redirect_uri is not associated with this application.")
	case challenge != "" && r.FormValue("code_challenge_method") != "S256":
		return errorPage(http.StatusBadRequest, "The code_challenge_method must be S256.")
	}
	login := cmp.Or(r.PostFormValue("choice"), r.FormValue("login"))
	if login == "" {
		return page{Title: "Sign in to " + h.app.Name, Note: "Choose who you are.", Choices: h.people()}
	}
	code := rand.Text()
	h.signIns[code] = signIn{h.account(login), redirectURI, challenge}
	return redirectWith(redirectURI, url.Values{"code": {code}, "state": {r.FormValue("state")}})
}

func (h *Hub) people() []string {
	var logins []string
	for _, a := range h.accounts {
		if a.kind == "User" && a.login != "ghost" {
			logins = append(logins, a.login)
		}
	}
	slices.Sort(logins)
	return logins
}

// exchangeCode answers 200 also to refuse, and with a form unless asked for JSON, as GitHub does.
func (h *Hub) exchangeCode(w http.ResponseWriter, r *http.Request) {
	id, secret, basic := r.BasicAuth()
	code := r.FormValue("code")
	if !basic {
		id, secret = r.FormValue("client_id"), r.FormValue("client_secret")
	}
	writeGrant(w, r, h.redeem(code, id, secret, r.Form))
}

type grant struct {
	Token     string `json:"access_token,omitempty"`
	TokenType string `json:"token_type,omitempty"`
	ExpiresIn int    `json:"expires_in,omitempty"`
	Error     string `json:"error,omitempty"`
}

func (h *Hub) redeem(code, clientID, secret string, form url.Values) grant {
	defer h.lock()()
	if clientID != h.app.ClientID || secret != h.app.ClientSecret {
		return grant{Error: "incorrect_client_credentials"}
	}
	s, ok := h.signIns[code]
	delete(h.signIns, code)
	switch {
	case !ok || s.challenge != "" && oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) != s.challenge:
		return grant{Error: "bad_verification_code"}
	case form.Has("redirect_uri") && form.Get("redirect_uri") != s.redirectURI:
		return grant{Error: "redirect_uri_mismatch"}
	}
	return grant{Token: h.userToken(s.user), TokenType: "bearer", ExpiresIn: int(userTokenLife.Seconds())}
}

func writeGrant(w http.ResponseWriter, r *http.Request, g grant) {
	if strings.Contains(r.Header.Get("Accept"), "json") {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(encode(g))
		return
	}
	form := url.Values{"error": {g.Error}}
	if g.Error == "" {
		form = url.Values{"access_token": {g.Token}, "token_type": {g.TokenType}, "expires_in": {strconv.Itoa(g.ExpiresIn)}}
	}
	w.Header().Set("Content-Type", "application/x-www-form-urlencoded")
	_, _ = w.Write([]byte(form.Encode()))
}
