package standin

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// State is where a pull request stands, as GraphQL spells it.
type State string

// The states of a pull request.
const (
	Open   State = "OPEN"
	Closed State = "CLOSED"
	Merged State = "MERGED"
)

// Pull is a pull request.
type Pull struct {
	// Number is the pull request's number in its repository.
	Number int

	identity
	pullState
	repo       *Repo
	author     *account
	headBranch string
	fork       bool
	createdAt  time.Time
	stale      []staleRead // oldest first
}

// pullState is all that changes. Its lists are appended to or replaced, never
// changed in place, so a plain copy is a snapshot.
type pullState struct {
	locked              bool
	title, body, base   string
	state               State
	draft               bool
	head, mergeCommit   *commit
	baseAtClose         *commit
	mergedBy            *account
	updatedAt, closedAt time.Time
	labels              []*label
	comments            []comment
	revisions           []revision // empty until the first edit, then from the original on
	timeline            []timelineEvent
}

// staleRead is what lagging reads show until a moment of real time.
type staleRead struct {
	until time.Time
	pull  *Pull // nil: not found
}

type revision struct {
	editor *account
	at     time.Time
	body   string
	erased bool
}

type timelineEvent struct {
	kind     string // its type in GraphQL
	actor    *account
	at       time.Time
	label    *label
	from, to string
}

// Proposal describes a pull request to open. Every field has a default.
type Proposal struct {
	Author      string // default: contributor
	Title, Body string
	Base        string // default: the default branch
	Head        string // a branch, which is created from Base if it does not exist
	Fork, Draft bool
	Labels      []string // created if need be
	Files       Files    // default: one new file, or no new commit where Head exists
}

// Open opens a pull request. A fork whose Head names a revision of this
// repository starts from that commit, so pull requests can share a head.
func (r *Repo) Open(spec Proposal) *Pull {
	defer r.hub.act()()
	number, author := len(r.pulls)+1, r.hub.account(cmp.Or(spec.Author, "contributor"))
	head := r.resolve(spec.Head)
	spec.Title = cmp.Or(spec.Title, fmt.Sprint("Change ", number))
	spec.Base = cmp.Or(spec.Base, r.defaultBranch)
	spec.Head = cmp.Or(spec.Head, fmt.Sprint("change-", number))
	base := r.mustResolve(heads + spec.Base)
	if head == nil || spec.Files != nil {
		head = r.putCommit(author, spec.Title, r.edits(r.orNewFile(spec.Files)), cmp.Or(head, base))
	}
	if !spec.Fork && r.tip(spec.Head) != head {
		r.moveRef(author, &ref{name: heads + spec.Head, commit: head})
	}
	return r.open(author, spec, head)
}

func (r *Repo) orNewFile(files Files) Files {
	if files != nil {
		return files
	}
	return Files{fmt.Sprintf("src/change-%d.txt", len(r.commits)): "A change.\n"}
}

func (r *Repo) open(author *account, spec Proposal, head *commit) *Pull {
	h := r.hub
	p := &Pull{
		Number: len(r.pulls) + 1, identity: h.identify("PR"), repo: r, author: author,
		headBranch: spec.Head, fork: spec.Fork, createdAt: h.clock,
		pullState: pullState{
			title: spec.Title, body: spec.Body, base: spec.Base, state: Open, draft: spec.Draft, head: head, updatedAt: h.clock,
		},
	}
	if h.faults.lag > 0 {
		p.stale = []staleRead{{until: time.Now().Add(h.faults.lag)}}
	}
	r.pulls, h.nodes[p.nodeID] = append(r.pulls, p), p
	if !p.fork {
		r.pullsFrom[p.headBranch] = append(r.pullsFrom[p.headBranch], p)
	}
	p.claim(p.commits())
	p.emit(author, "opened", event{})
	for _, name := range spec.Labels {
		p.setLabel(author, r.ensureLabel(author, name), true)
	}
	return p
}

func (r *Repo) pull(number int) *Pull {
	if number < 1 || number > len(r.pulls) {
		return nil
	}
	return r.pulls[number-1]
}

// touch precedes every change.
func (p *Pull) touch() {
	h := p.repo.hub
	if h.faults.lag > 0 {
		before := *p
		before.stale = nil
		p.stale = append(p.stale, staleRead{time.Now().Add(h.faults.lag), &before})
	}
	p.updatedAt = h.clock
}

// asRead returns the pull request as the API shows it now, or nil.
func (p *Pull) asRead() *Pull {
	if p == nil {
		return nil
	}
	for ; len(p.stale) > 0; p.stale = p.stale[1:] {
		if p.repo.hub.faults.lag > 0 && time.Now().Before(p.stale[0].until) {
			return p.stale[0].pull
		}
	}
	return p
}

func readable(pulls []*Pull) []*Pull {
	return filter(each(pulls, (*Pull).asRead), func(p *Pull) bool { return p != nil })
}

func (p *Pull) url() string { return fmt.Sprint(p.repo.url(), "/pull/", p.Number) }

func (p *Pull) baseCommit() *commit { return cmp.Or(p.baseAtClose, p.repo.tip(p.base), p.head) }
func (p *Pull) commits() []*commit  { return p.repo.between(p.baseCommit(), p.head) }

// claim associates commits with the pull request.
func (p *Pull) claim(commits []*commit) {
	for _, c := range commits {
		if !slices.Contains(c.pulls, p) {
			c.pulls = append(c.pulls, p)
		}
	}
}

// act begins a person's act on the pull request.
func (p *Pull) act(by string) (who *account, unlock func()) {
	unlock = p.repo.hub.act()
	return p.repo.hub.account(by), unlock
}

// Edit replaces the body.
func (p *Pull) Edit(by, body string) {
	who, unlock := p.act(by)
	defer unlock()
	p.edit(who, body)
}

func (p *Pull) edit(by *account, body string) {
	if body == p.body {
		return
	}
	p.touch()
	if len(p.revisions) == 0 {
		p.revisions = []revision{{editor: p.author, at: p.createdAt, body: p.body}}
	}
	changes := bodyChange(p.body)
	p.body, p.revisions = body, append(p.revisions, revision{editor: by, at: p.updatedAt, body: body})
	p.emit(by, "edited", event{Changes: changes})
}

// EraseHistory deletes the text of all earlier revisions of the body. Who edited, and when, stays.
func (p *Pull) EraseHistory() {
	defer p.repo.hub.act()()
	p.revisions = slices.Clone(p.revisions)
	for i := range len(p.revisions) - 1 {
		p.revisions[i].erased = true
	}
}

// Retitle changes the title.
func (p *Pull) Retitle(by, title string) {
	who, unlock := p.act(by)
	defer unlock()
	p.retitle(who, title)
}

func (p *Pull) retitle(by *account, title string) {
	p.touch()
	p.timeline = append(p.timeline, timelineEvent{kind: "RenamedTitleEvent", actor: by, at: p.updatedAt, from: p.title, to: title})
	changes := titleChange(p.title)
	p.title = title
	p.emit(by, "edited", event{Changes: changes})
}

// Retarget changes the base branch.
func (p *Pull) Retarget(by, base string) {
	who, unlock := p.act(by)
	defer unlock()
	p.repo.mustResolve(heads + base)
	p.touch()
	changes := baseChange(p.base, p.baseCommit().oid)
	p.base = base
	p.emit(who, "edited", event{Changes: changes})
}

// SetDraft converts the pull request to a draft, or marks it ready for review.
func (p *Pull) SetDraft(by string, draft bool) {
	who, unlock := p.act(by)
	defer unlock()
	p.touch()
	p.draft = draft
	p.emit(who, choose(draft, "converted_to_draft", "ready_for_review"), event{})
}

// Lock locks the conversation, so that the App cannot comment.
func (p *Pull) Lock(by string) {
	who, unlock := p.act(by)
	defer unlock()
	p.touch()
	p.locked = true
	p.emit(who, "locked", event{})
}

// Push adds a commit, by default of one new file, and returns its SHA.
func (p *Pull) Push(by string, files Files) string {
	who, unlock := p.act(by)
	defer unlock()
	p.mustBe(Open)
	r := p.repo
	c := r.putCommit(who, "Address review comments", r.edits(r.orNewFile(files)), p.head)
	if p.fork {
		p.synchronize(who, c)
	} else {
		r.moveRef(who, &ref{name: heads + p.headBranch, commit: c})
	}
	return c.oid
}

func (p *Pull) synchronize(by *account, head *commit) {
	p.touch()
	before := p.head
	p.head = head
	p.claim(p.commits())
	p.emit(by, "synchronize", event{Before: before.oid, After: head.oid})
}

// Label sets labels, and creates those that the repository lacks.
func (p *Pull) Label(by string, names ...string) {
	who, unlock := p.act(by)
	defer unlock()
	for _, name := range names {
		p.setLabel(who, p.repo.ensureLabel(who, name), true)
	}
}

// Unlabel removes labels.
func (p *Pull) Unlabel(by string, names ...string) {
	who, unlock := p.act(by)
	defer unlock()
	for _, name := range names {
		p.setLabel(who, p.repo.label(name), false)
	}
}

func (p *Pull) setLabel(by *account, l *label, on bool) {
	if slices.Contains(p.labels, l) == on {
		return
	}
	p.touch()
	p.labels = filter(p.labels, func(other *label) bool { return other != l })
	if on {
		p.labels = append(p.labels, l)
	}
	p.timeline = append(p.timeline, timelineEvent{kind: choose(on, "LabeledEvent", "UnlabeledEvent"), actor: by, at: p.updatedAt, label: l})
	p.emit(by, choose(on, "labeled", "unlabeled"), event{Label: labelJSON(l)})
}

func (p *Pull) mustBe(state State) {
	if p.state != state {
		misuse("#%d is %s, not %s", p.Number, p.state, state)
	}
}
