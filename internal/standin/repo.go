package standin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v56/github"
)

// Repo is a repository.
type Repo struct {
	// ID is the repository's id in REST and webhooks, NodeID that in GraphQL.
	ID     int64
	NodeID string

	store
	hub                        *Hub
	owner                      *account
	name, defaultBranch        string
	private, archived, deleted bool
	roles                      map[*account]Role
	labels                     []*label
	pulls                      []*Pull            // by number, from 1
	pullsFrom                  map[string][]*Pull // by head branch, forks aside
	releases                   []*release
	protected                  []string
	forcePushes, emptyCommits  int
}

// RepoOptions describe a new repository.
type RepoOptions struct {
	Private       bool
	Empty         bool   // no commit at all
	DefaultBranch string // default: main
	Files         Files  // of the first commit; default: a README
}

// CreateRepo creates a public repository "owner/name" with one commit on main
// and the labels bug, documentation, enhancement and question.
func (h *Hub) CreateRepo(fullName string) *Repo { return h.CreateRepoWith(fullName, RepoOptions{}) }

// CreateRepoWith is CreateRepo with options.
func (h *Hub) CreateRepoWith(fullName string, o RepoOptions) *Repo {
	defer h.act()()
	owner, name, _ := strings.Cut(fullName, "/")
	id := h.identify("R")
	r := &Repo{
		ID: id.id, NodeID: id.nodeID, store: newStore(), hub: h, private: o.Private,
		defaultBranch: cmp.Or(o.DefaultBranch, "main"), roles: map[*account]Role{}, pullsFrom: map[string][]*Pull{},
	}
	r.place(h.accountOf(owner, "Organization"), name)
	h.repos, h.nodes[r.NodeID] = append(h.repos, r), r
	for _, name := range []string{"bug", "documentation", "enhancement", "question"} {
		r.putLabel(name, defaultColor, "")
	}
	if !o.Empty {
		files := choose(o.Files != nil, o.Files, Files{"README.md": "# " + name + "\n"})
		branch := heads + r.defaultBranch
		r.refs[branch] = &ref{name: branch, commit: r.putCommit(r.owner, "Initial commit", r.edits(files))}
	}
	if in := r.installation(); in != nil {
		r.emitSelection(in, true)
		r.emitRepository("created", nil)
	}
	return r
}

// place gives the repository a name. Its former names lead to it until they are reused.
func (r *Repo) place(owner *account, name string) {
	fullName := owner.login + "/" + name
	other := r.hub.repoNamed(fullName)
	if name == "" || other != nil && other != r && !other.deleted && strings.EqualFold(other.fullName(), fullName) {
		misuse("%q is not a free owner/name", fullName)
	}
	r.owner, r.name = owner, name
	r.hub.repoNames[strings.ToLower(fullName)] = r
}

func (h *Hub) repoNamed(fullName string) *Repo { return h.repoNames[strings.ToLower(fullName)] }

func (r *Repo) fullName() string { return r.owner.login + "/" + r.name }
func (r *Repo) url() string      { return r.hub.URL + "/" + r.fullName() }

// Grant gives a person a role.
func (r *Repo) Grant(login string, role Role) {
	defer r.hub.act()()
	r.roles[r.hub.account(login)] = role
}

// Revoke takes a person's role away.
func (r *Repo) Revoke(login string) { r.Grant(login, NoRole) }

// role is what was granted, without the reading that a public repository allows everyone.
func (r *Repo) role(a *account) Role { return choose(a == r.owner, Admin, r.roles[a]) }

// Rename changes the name, without the owner.
func (r *Repo) Rename(name string) {
	defer r.hub.act()()
	changes := &github.EditChange{Repo: &github.EditRepo{Name: &github.RepoName{From: new(r.name)}}}
	r.place(r.owner, name)
	r.emitRepository("renamed", &eventChanges{EditChange: changes})
}

// Transfer changes the owner. Only the new owner's installation is told.
func (r *Repo) Transfer(owner string) {
	defer r.hub.act()()
	changes := &github.EditChange{Owner: &github.EditOwner{OwnerInfo: &github.OwnerInfo{User: r.hub.userJSON(r.owner)}}}
	r.place(r.hub.accountOf(owner, "Organization"), r.name)
	r.emitRepository("transferred", &eventChanges{EditChange: changes})
}

// SetArchived makes the repository read-only for the API, or writable again.
func (r *Repo) SetArchived(archived bool) {
	defer r.hub.act()()
	r.archived = archived
	r.emitRepository(choose(archived, "archived", "unarchived"), nil)
}

// SetPrivate changes the visibility.
func (r *Repo) SetPrivate(private bool) {
	defer r.hub.act()()
	r.private = private
	r.emitRepository(choose(private, "privatized", "publicized"), nil)
}

// SetDefaultBranch makes an existing branch the default.
func (r *Repo) SetDefaultBranch(branch string) {
	defer r.hub.act()()
	r.mustResolve(heads + branch)
	changes := &eventChanges{DefaultBranch: &formerly{r.defaultBranch}}
	r.defaultBranch = branch
	r.emitRepository("edited", changes)
}

// Delete deletes the repository.
func (r *Repo) Delete() {
	defer r.hub.act()()
	r.emitRepository("deleted", nil)
	if in := r.installation(); in != nil {
		r.emitSelection(in, false)
	}
	r.deleted = true
	r.hub.repos = slices.DeleteFunc(r.hub.repos, func(other *Repo) bool { return other == r })
}

const (
	defaultColor = "ededed"
	maxLabelName = 50
)

type label struct {
	identity
	repo                     *Repo
	name, color, description string
}

// CreateLabel adds the labels that the repository lacks.
func (r *Repo) CreateLabel(names ...string) {
	defer r.hub.act()()
	for _, name := range names {
		r.ensureLabel(r.owner, name)
	}
}

// DeleteLabel deletes a label, also from every pull request.
func (r *Repo) DeleteLabel(name string) {
	defer r.hub.act()()
	l := r.label(name)
	if l == nil {
		misuse("%s has no label %q", r.fullName(), name)
	}
	for _, p := range r.pulls {
		p.setLabel(r.owner, l, false)
	}
	r.labels = filter(r.labels, func(other *label) bool { return other != l })
	delete(r.hub.nodes, l.nodeID)
	r.emitLabel(r.owner, "deleted", l)
}

func (r *Repo) label(name string) *label {
	return find(r.labels, func(l *label) bool { return strings.EqualFold(l.name, name) })
}

func (r *Repo) putLabel(name, color, description string) *label {
	l := &label{r.hub.identify("LA"), r, name, color, description}
	r.labels, r.hub.nodes[l.nodeID] = append(r.labels, l), l
	return l
}

func (r *Repo) ensureLabel(by *account, name string) *label {
	if l := r.label(name); l != nil {
		return l
	}
	l, refused := r.createLabel(by, name, defaultColor, "")
	refused.forbid()
	return l
}

func (r *Repo) createLabel(by *account, name, color, description string) (*label, *problem) {
	if r.label(name) != nil {
		return nil, invalid("Name has already been taken").coded("already_exists")
	}
	if refused := tooLong("Name", name, maxLabelName); refused != nil {
		return nil, refused
	}
	l := r.putLabel(name, color, description)
	r.emitLabel(by, "created", l)
	return l, nil
}

// Release is a GitHub Release to publish.
type Release struct {
	Tag               string // is put on the default branch if it does not exist
	Body              string
	Prerelease, Draft bool
}

type release struct {
	Release
	identity
	at time.Time
}

// Publish publishes a Release, or saves a draft of one, and returns its id.
// It replaces an earlier draft for the same tag.
func (r *Repo) Publish(by string, spec Release) int64 {
	defer r.hub.act()()
	sender := r.hub.account(by)
	if !spec.Draft && r.refs[tags+spec.Tag] == nil {
		r.moveRef(sender, &ref{name: tags + spec.Tag, commit: r.mustResolve("HEAD")})
	}
	rel := r.release(spec.Tag)
	if rel == nil {
		rel = &release{Release: spec, identity: r.hub.identify("RE"), at: r.hub.clock}
		r.releases = append(r.releases, rel)
		r.emitRelease(sender, "created", rel, nil)
	}
	rel.Release = spec
	if !spec.Draft {
		r.emitRelease(sender, "published", rel, nil)
		r.emitRelease(sender, choose(spec.Prerelease, "prereleased", "released"), rel, nil)
	}
	return rel.id
}

// EditRelease replaces the body of a tag's Release.
func (r *Repo) EditRelease(by, tag, body string) {
	defer r.hub.act()()
	rel := r.release(tag)
	if rel == nil {
		misuse("%s has no Release %s", r.fullName(), tag)
	}
	r.editRelease(r.hub.account(by), rel, body)
}

func (r *Repo) editRelease(by *account, rel *release, body string) {
	changes := bodyChange(rel.Body)
	rel.Body = body
	r.emitRelease(by, "edited", rel, changes)
}

func (r *Repo) release(tag string) *release {
	return find(r.releases, func(rel *release) bool { return rel.Tag == tag })
}
