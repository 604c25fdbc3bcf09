package config

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/palantir/go-githubapp/githubapp"
)

// GitHubCom is the default of GITHUB_WEB_URL.
const GitHubCom = "https://github.com"

// LoadURLs reads only where GitHub is. A URL that is not set follows those
// that are, so that a token for an Enterprise Server never goes to github.com.
// WebURL and V4APIURL have no final slash; V3APIURL has one.
func LoadURLs(getenv func(string) string) (githubapp.Config, error) {
	env := environment{getenv: getenv}
	c := env.gitHubURLs()
	return c, errors.Join(env.errs...)
}

func (e *environment) gitHubURLs() githubapp.Config {
	web, v3, v4 := e.url("GITHUB_WEB_URL"), e.url("GITHUB_V3_API_URL"), e.url("GITHUB_V4_API_URL")
	web = cmp.Or(web, webOf(cmp.Or(v3, v4)), GitHubCom)
	usualV3, usualV4 := web+"/api/v3", web+"/api/graphql"
	if scheme, host, _ := strings.Cut(web, "://"); hasAPIHost(host) {
		usualV3 = scheme + "://api." + host
		usualV4 = usualV3 + "/graphql"
	}
	return githubapp.Config{WebURL: web, V3APIURL: cmp.Or(v3, usualV3) + "/", V4APIURL: cmp.Or(v4, usualV4)}
}

// hasAPIHost tells GitHub's own hosts from an Enterprise Server, whose API lies under /api.
func hasAPIHost(host string) bool {
	return host == "github.com" || strings.HasSuffix(host, ".ghe.com")
}

func webOf(api string) string {
	u, ok := webAddress(api)
	if !ok {
		return ""
	}
	if host := strings.TrimPrefix(u.Host, "api."); hasAPIHost(host) {
		u.Host = host
	}
	return u.Scheme + "://" + u.Host
}

func (e *environment) url(name string) string {
	value := e.get(name)
	if value == "" {
		return ""
	}
	u, ok := webAddress(value)
	if !ok {
		e.refuse(name, "an http:// or https:// URL without a user, query or fragment")
		return ""
	}
	return u.String()
}

// PublicURL returns the address of a relnote server in its one spelling: a scheme and a host.
func PublicURL(value string) (string, error) {
	u, ok := webAddress(strings.TrimSpace(value))
	if !ok || u.Path != "" {
		return "", errors.New("an http:// or https:// URL without a path, such as https://relnote.example.com")
	}
	return u.String(), nil
}

func webAddress(value string) (*url.URL, bool) {
	u, err := url.Parse(strings.TrimRight(value, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return nil, false
	}
	u.Host = strings.ToLower(u.Host)
	return u, !strings.ContainsAny(value, "?#") && !strings.ContainsAny(u.Host, `;,'"*<>`) && isPort(cmp.Or(u.Port(), "443"))
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}
