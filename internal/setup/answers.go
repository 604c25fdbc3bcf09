package setup

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"relnote/config"
)

// maxNameLength is GitHub's limit on an App's name.
const maxNameLength = 34

// answers are the form's fields.
type answers struct {
	// Organization is empty for the visitor's own account.
	Organization, PublicURL string
}

// clean returns the answers in their one spelling, and what is wrong with each.
func (a answers) clean(s config.Settings) (cleaned, problems answers) {
	a.Organization = strings.Trim(strings.TrimPrefix(strings.TrimSpace(a.Organization), s.GitHub.WebURL), "@/")
	if len(a.Organization) > 39 || strings.ContainsFunc(strings.ToLower(a.Organization), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_", r)
	}) {
		problems.Organization = "Give the organization's login, as it stands in its address on GitHub."
	}

	// The environment's URL would win later, so the App must be registered with it.
	address, err := config.PublicURL(cmp.Or(s.PublicURL, a.PublicURL))
	if err != nil {
		problems.PublicURL = "Give " + err.Error() + "."
		return a, problems
	}
	a.PublicURL = address
	if !CanReach(s.GitHub.WebURL, address) {
		problems.PublicURL = "GitHub cannot send webhooks to a local or private address. Give that of a proxy or tunnel in front of this server."
	}
	return a, problems
}

func (a answers) appName() string {
	name := "relnote-" + a.Organization
	return strings.TrimRight(name[:min(len(name), maxNameLength)], "-")
}

func (a answers) registrationPath() string {
	if a.Organization == "" {
		return "/settings/apps/new"
	}
	return "/organizations/" + a.Organization + "/settings/apps/new"
}

// CanReach reports whether the GitHub at webURL could send webhooks to address, judging by the names alone.
// An Enterprise Server may share a private network with relnote.
func CanReach(webURL, address string) bool {
	switch host := hostOf(address); {
	case isLocal(host):
		return isLocal(hostOf(webURL))
	case isPrivate(host):
		return webURL != config.GitHubCom
	}
	return true
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
}

func isLocal(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+host, ".localhost")
}

func isPrivate(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsPrivate() || ip.IsLinkLocalUnicast()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
