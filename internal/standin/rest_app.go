package standin

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/google/go-github/v56/github"
)

func asApp(serve endpoint) endpoint {
	return func(c *call) reply {
		if !c.app {
			return unauthorized("A JSON web token could not be decoded").reply()
		}
		return serve(c)
	}
}

func asUser(serve endpoint) endpoint {
	return func(c *call) reply {
		if c.user == nil {
			return unauthorized("Requires authentication").reply()
		}
		return serve(c)
	}
}

type appJSON struct {
	ID            int64             `json:"id"`
	Slug          string            `json:"slug"`
	Name          string            `json:"name"`
	Owner         *github.User      `json:"owner"`
	HTMLURL       string            `json:"html_url"`
	ClientID      string            `json:"client_id"`
	Permissions   map[string]string `json:"permissions"`
	Events        []string          `json:"events"`
	Installations int               `json:"installations_count"`
	ClientSecret  string            `json:"client_secret,omitempty"`
	WebhookSecret string            `json:"webhook_secret,omitempty"`
	PEM           string            `json:"pem,omitempty"`
}

func (h *Hub) appJSON() appJSON {
	a := h.app
	return appJSON{
		ID: a.ID, Slug: a.Slug, Name: a.Name, Owner: h.userJSON(h.accountOf(a.Owner, "Organization")), HTMLURL: h.profileURL(h.bot()),
		ClientID: a.ClientID, Permissions: a.Permissions, Events: a.Events, Installations: len(h.installations),
	}
}

func (c *call) getApp() reply { return served(c.hub.appJSON()) }

// convertManifest puts the new App in the old one's place, without its installations.
func (c *call) convertManifest() reply {
	h, code := c.hub, c.http.PathValue("code")
	app, ok := h.manifests[code]
	if !ok {
		return missing()
	}
	delete(h.manifests, code)
	h.app, h.installations = app, nil
	h.revokeTokens()
	body := h.appJSON()
	body.ClientSecret, body.WebhookSecret, body.PEM = app.ClientSecret, app.WebhookSecret, app.PrivateKey
	return created(body)
}

func (c *call) listInstallations() reply {
	return served(each(restPage(c, c.hub.installations), c.hub.installationJSON))
}

func (c *call) namedInstallation() *Installation {
	return find(c.hub.installations, func(in *Installation) bool { return in.id == c.pathID("id") })
}

func (c *call) getInstallation() reply { return c.showInstallation(c.namedInstallation()) }

func (c *call) getRepoInstallation() reply {
	if r := c.namedRepo(); r != nil && !r.deleted {
		return c.showInstallation(r.installation())
	}
	return missing()
}

func (c *call) showInstallation(in *Installation) reply {
	if in == nil {
		return missing()
	}
	return served(c.hub.installationJSON(in))
}

func (c *call) createToken() reply {
	in := c.namedInstallation()
	switch {
	case in == nil:
		return missing()
	case in.suspended:
		return suspended().reply()
	}
	expires := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	return created(struct {
		Token       string            `json:"token"`
		ExpiresAt   time.Time         `json:"expires_at"`
		Permissions map[string]string `json:"permissions"`
	}{c.hub.issue("ghs_", caller{installation: in, expires: expires}), expires, in.Permissions})
}

func (c *call) getHookConfig() reply {
	a := &c.hub.app
	return served(github.HookConfig{
		URL: &a.HookURL, ContentType: &a.HookContentType, InsecureSSL: new("0"), Secret: choose(a.WebhookSecret == "", nil, new("********")),
	})
}

// listDeliveries goes newest first. A cursor is the id that the page lies below.
func (c *call) listDeliveries() reply {
	log := c.hub.outbox.log
	if below, err := strconv.ParseInt(c.parameter("cursor"), 10, 64); err == nil {
		end, _ := slices.BinarySearchFunc(log, below, compareDeliveryID)
		log = log[:end]
	}
	if status := c.parameter("status"); status != "" {
		log = filter(log, func(d Delivery) bool { return choose(status == "failure", d.Status >= http.StatusBadRequest, d.OK()) })
	}
	if older := len(log) - c.pageSize(); older > 0 {
		log = log[older:]
		c.linkNext("cursor", strconv.FormatInt(log[0].ID, 10))
	}
	return served(each(reversed(log), deliveryJSON))
}

func compareDeliveryID(d Delivery, id int64) int { return cmp.Compare(d.ID, id) }

func deliveryJSON(d Delivery) *github.HookDelivery {
	status := choose(d.Status == 0, "failed to connect to host", "Invalid HTTP Response: "+strconv.Itoa(d.Status))
	return &github.HookDelivery{
		ID: &d.ID, GUID: &d.GUID, DeliveredAt: stamp(d.At.UTC().Truncate(time.Second)), Redelivery: &d.Redelivery,
		Duration: new(d.Took.Seconds()), Status: new(choose(d.OK(), "OK", status)), StatusCode: &d.Status,
		Event: &d.Event, Action: choose(d.Action == "", nil, &d.Action),
		InstallationID: &d.Installation, RepositoryID: choose(d.Repository == 0, nil, &d.Repository),
	}
}

func (c *call) redeliver() reply {
	i, ok := slices.BinarySearchFunc(c.hub.outbox.log, c.pathID("id"), compareDeliveryID)
	if !ok {
		return missing()
	}
	c.hub.redeliver(c.hub.outbox.log[i])
	return reply{http.StatusAccepted, json.RawMessage("{}")}
}

func (c *call) listRepos(repos []*Repo) reply {
	return served(github.ListRepositories{TotalCount: new(len(repos)), Repositories: each(restPage(c, repos), c.repoJSON)})
}

func (c *call) listInstalledRepos() reply {
	if c.installation == nil {
		return forbidden("You must authenticate with an installation access token.").reply()
	}
	return c.listRepos(c.hub.reposOf(c.installation))
}

func (c *call) getUser() reply { return served(c.hub.userJSON(c.user)) }

// userRepos are those on which the user has a role; being public is not enough.
func (c *call) userRepos(in *Installation) []*Repo {
	return filter(c.hub.reposOf(in), func(r *Repo) bool { return r.role(c.user) >= Read })
}

func (c *call) reaches(in *Installation) bool {
	return in != nil && (in.owner == c.user || len(c.userRepos(in)) > 0)
}

func (c *call) listUserInstallations() reply {
	all := filter(c.hub.installations, c.reaches)
	return served(struct {
		Total         int                `json:"total_count"`
		Installations []installationJSON `json:"installations"`
	}{len(all), each(restPage(c, all), c.hub.installationJSON)})
}

func (c *call) listUserRepos() reply {
	if in := c.namedInstallation(); c.reaches(in) {
		return c.listRepos(c.userRepos(in))
	}
	return missing()
}
