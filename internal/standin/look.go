package standin

import (
	"slices"
	"time"
)

// Check is a check run.
type Check struct {
	ID                   int64
	Name, HeadSHA        string
	Status, Conclusion   string // in lower case
	Title, Summary, Text string
	ExternalID           string
	DetailsURL           string
	Annotations          []Annotation
	At                   time.Time // in real time, for measuring
}

// Annotation is a check run's remark on a line.
type Annotation struct {
	Path    string
	Line    int
	Message string
}

// Comment is a comment on a pull request.
type Comment struct {
	ID           int64
	Author, Body string
	Edited       bool
}

// Commit is an entry of a branch's log.
type Commit struct {
	SHA, Author, Message string
	Parents              []string
	Paths                []string // changed since the first parent
	At                   time.Time
}

func (c *commit) latestCheck() (check Check, ok bool) {
	if c == nil || len(c.checks) == 0 {
		return Check{}, false
	}
	return c.checks[len(c.checks)-1], true
}

// FullName returns the present "owner/name".
func (r *Repo) FullName() string {
	defer r.hub.lock()()
	return r.fullName()
}

// URL returns the repository's web address.
func (r *Repo) URL() string {
	defer r.hub.lock()()
	return r.url()
}

// Head returns the SHA of a revision's commit, or "" if there is none.
func (r *Repo) Head(rev string) string {
	defer r.hub.lock()()
	return shaOf(r.resolve(rev))
}

func shaOf(c *commit) string {
	if c == nil {
		return ""
	}
	return c.oid
}

// File returns a file's content at a revision.
func (r *Repo) File(rev, path string) (content string, ok bool) {
	defer r.hub.lock()()
	if b := r.resolve(rev).file(path); b != nil {
		return b.data, true
	}
	return "", false
}

// Files returns all files at a revision, and none if it does not exist.
func (r *Repo) Files(rev string) Files {
	defer r.hub.lock()()
	files := Files{}
	for path, b := range r.resolve(rev).tree("") {
		files[path] = b.data
	}
	return files
}

// Log returns a revision's history, newest first, and none if it does not exist.
func (r *Repo) Log(rev string) []Commit {
	defer r.hub.lock()()
	tip := r.resolve(rev)
	if tip == nil {
		return nil
	}
	return each(reversed(r.between(nil, tip)), func(c *commit) Commit {
		paths := each(c.changes, func(ch change) string { return ch.path })
		return Commit{c.oid, c.author.login, c.message, each(c.parents, shaOf), paths, c.at}
	})
}

// Check returns the latest check run on a revision.
func (r *Repo) Check(rev string) (check Check, ok bool) {
	defer r.hub.lock()()
	return r.resolve(rev).latestCheck()
}

// Labels returns the names of the repository's labels, sorted.
func (r *Repo) Labels() []string {
	defer r.hub.lock()()
	return labelNames(r.labels)
}

func labelNames(labels []*label) []string {
	return slices.Sorted(slices.Values(each(labels, func(l *label) string { return l.name })))
}

// Pull returns a pull request, or nil.
func (r *Repo) Pull(number int) *Pull {
	defer r.hub.lock()()
	return r.pull(number)
}

// Pulls returns all pull requests, the App's included, oldest first.
func (r *Repo) Pulls() []*Pull {
	defer r.hub.lock()()
	return slices.Clone(r.pulls)
}

// ReleaseBody returns the body of a tag's Release, or "".
func (r *Repo) ReleaseBody(tag string) string {
	defer r.hub.lock()()
	if rel := r.release(tag); rel != nil {
		return rel.Body
	}
	return ""
}

// ForcePushes counts the times that the API was used to drop commits from a ref.
func (r *Repo) ForcePushes() int {
	defer r.hub.lock()()
	return r.forcePushes
}

// EmptyCommits counts the commits that were added through the API and change nothing.
func (r *Repo) EmptyCommits() int {
	defer r.hub.lock()()
	return r.emptyCommits
}

func (p *Pull) now() pullState {
	defer p.repo.hub.lock()()
	return p.pullState
}

// Title returns the title.
func (p *Pull) Title() string { return p.now().title }

// Body returns the body.
func (p *Pull) Body() string { return p.now().body }

// State returns whether it is open, closed or merged.
func (p *Pull) State() State { return p.now().state }

// Author returns the login of whoever opened it.
func (p *Pull) Author() string { return p.author.login }

// Base returns the name of the base branch.
func (p *Pull) Base() string { return p.now().base }

// Head returns the SHA of the head commit.
func (p *Pull) Head() string { return p.now().head.oid }

// MergeCommit returns the SHA of the merge commit, or "".
func (p *Pull) MergeCommit() string { return shaOf(p.now().mergeCommit) }

// Labels returns the names of its labels, sorted.
func (p *Pull) Labels() []string { return labelNames(p.now().labels) }

// URL returns the pull request's web address.
func (p *Pull) URL() string {
	defer p.repo.hub.lock()()
	return p.url()
}

// Changes returns the files that it changes, as they will be.
func (p *Pull) Changes() Files {
	defer p.repo.hub.lock()()
	files := Files{}
	for _, ch := range netChanges(p.commits()) {
		files[ch.path] = Deleted
		if ch.blob != nil {
			files[ch.path] = ch.blob.data
		}
	}
	return files
}

// Check returns the latest check run on the head commit.
func (p *Pull) Check() (check Check, ok bool) {
	defer p.repo.hub.lock()()
	return p.head.latestCheck()
}

// Checks returns all check runs on the head commit, oldest first.
func (p *Pull) Checks() []Check {
	defer p.repo.hub.lock()()
	return slices.Clone(p.head.checks)
}

// Comments returns everyone's comments, oldest first.
func (p *Pull) Comments() []Comment {
	return each(p.now().comments, func(m comment) Comment { return Comment{m.id, m.author.login, m.body, m.editor != nil} })
}

// AppComments returns the App's comments, oldest first.
func (p *Pull) AppComments() []Comment {
	login := p.repo.hub.App().Slug + botSuffix
	return filter(p.Comments(), func(m Comment) bool { return m.Author == login })
}

// Requests returns the API requests that have been answered since the start or
// ResetRequests, without those for tokens.
func (h *Hub) Requests() []Request {
	defer h.lock()()
	return slices.Clone(h.requests)
}

// ResetRequests starts the count of requests anew.
func (h *Hub) ResetRequests() {
	defer h.lock()()
	h.requests = nil
}

// Unserved lists the GraphQL fields and REST paths that were asked for and that the stand-in lacks.
func (h *Hub) Unserved() []string {
	defer h.lock()()
	return slices.Clone(h.unserved)
}

func (h *Hub) noteUnserved(what string) {
	if !slices.Contains(h.unserved, what) {
		h.unserved = append(h.unserved, what)
	}
}
