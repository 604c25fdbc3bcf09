package setup

// The paths that an App's registration names, below the server's public URL.
const (
	HookPath   = "/api/github/hook"
	SignInPath = "/auth/callback"
)

// Permission is one kind of access to a repository.
type Permission struct {
	// Scope is the API's name for it, and Title the one on GitHub's settings page.
	Scope, Title  string
	Level, Reason string
}

// Permissions lists the least access that relnote works with.
func Permissions() []Permission {
	return []Permission{
		{"checks", "Checks", "write", "To report on each pull request."},
		{"contents", "Contents", "write", "To commit drafts and fill in releases."},
		{"pull_requests", "Pull requests", "write", "To comment, set labels and propose the changelog."},
		{"issues", "Issues", "read", "To hear of comments on pull requests."},
		{"merge_queues", "Merge queues", "read", "To check queued commits."},
		{"metadata", "Metadata", "read", "To learn who is a maintainer."},
	}
}

// Events lists the webhooks that the App subscribes to. GitHub sends those on checks and installations unasked.
func Events() []string {
	return []string{"issue_comment", "label", "merge_group", "pull_request", "push", "release", "repository"}
}

// Manifest is the registration of an App, as GitHub's manifest flow takes it.
type Manifest struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	URL         string `json:"url"`
	Hook        struct {
		URL string `json:"url"`
	} `json:"hook_attributes"`
	RedirectURL  string            `json:"redirect_url"`
	CallbackURLs []string          `json:"callback_urls"`
	Public       bool              `json:"public"`
	Permissions  map[string]string `json:"default_permissions"`
	Events       []string          `json:"default_events"`
}

// NewManifest describes a private App for the server at publicURL. GitHub sends
// the browser back to browserURL, which differs when set-up runs through a tunnel.
func NewManifest(name, publicURL, browserURL string) Manifest {
	m := Manifest{
		Name:         name,
		Description:  "Checks each pull request's release note and keeps a draft of each release.",
		URL:          publicURL,
		RedirectURL:  browserURL + callbackPath,
		CallbackURLs: []string{publicURL + SignInPath},
		Permissions:  map[string]string{},
		Events:       Events(),
	}
	m.Hook.URL = publicURL + HookPath
	for _, p := range Permissions() {
		m.Permissions[p.Scope] = p.Level
	}
	return m
}
