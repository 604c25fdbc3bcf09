package standin

import (
	"slices"
	"time"
)

type comment struct {
	identity
	author, editor      *account
	body                string
	createdAt, editedAt time.Time
}

// commentNode is how a comment is found by its node id.
type commentNode struct {
	pull *Pull
	id   int64
}

// Comment adds a comment and returns its id.
func (p *Pull) Comment(by, body string) int64 {
	who, unlock := p.act(by)
	defer unlock()
	return p.addComment(who, body).id
}

// EditComment replaces a comment's text.
func (p *Pull) EditComment(by string, id int64, body string) {
	who, unlock := p.act(by)
	defer unlock()
	p.editComment(who, id, body)
}

// DeleteComment deletes a comment.
func (p *Pull) DeleteComment(by string, id int64) {
	who, unlock := p.act(by)
	defer unlock()
	p.deleteComment(who, id)
}

func (p *Pull) addComment(by *account, body string) comment {
	p.touch()
	h := p.repo.hub
	m := comment{identity: h.identify("IC"), author: by, body: body, createdAt: p.updatedAt}
	p.comments, h.nodes[m.nodeID] = append(p.comments, m), commentNode{p, m.id}
	p.emitComment(by, "created", m, nil)
	return m
}

func (p *Pull) editComment(by *account, id int64, body string) comment {
	i := p.mustComment(id)
	p.touch()
	p.comments = slices.Clone(p.comments)
	m := &p.comments[i]
	changes := bodyChange(m.body)
	m.body, m.editor, m.editedAt = body, by, p.updatedAt
	p.emitComment(by, "edited", *m, changes)
	return *m
}

func (p *Pull) deleteComment(by *account, id int64) {
	m := p.comments[p.mustComment(id)]
	p.touch()
	p.comments = filter(p.comments, func(other comment) bool { return other.id != id })
	delete(p.repo.hub.nodes, m.nodeID)
	p.emitComment(by, "deleted", m, nil)
}

func (p *Pull) mustComment(id int64) (index int) {
	index = slices.IndexFunc(p.comments, func(m comment) bool { return m.id == id })
	if index < 0 {
		misuse("#%d has no comment %d", p.Number, id)
	}
	return index
}

func (m comment) updatedAt() time.Time { return choose(m.editedAt.IsZero(), m.createdAt, m.editedAt) }
