package standin

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func (c *call) query(name string, a args) value {
	switch name {
	case "viewer":
		// Only here does GraphQL show a bot's suffix.
		return object{typeName: "User", fields: fields{"login": c.actor().login}}
	case "repository":
		return c.repository(a.text("owner") + "/" + a.text("name"))
	case "node":
		return c.node(a.text("id"))
	case "nodes":
		if len(a.list("ids")) > maxPage {
			return &problem{kind: "ARGUMENT_LIMIT", message: "You may not provide more than 100 node ids."}
		}
		return each(a.texts("ids"), c.node)
	}
	return unknownField{}
}

func (c *call) repository(fullName string) value {
	if r := c.hub.repoNamed(fullName); c.sees(r) {
		return r.view(c)
	}
	return noRepository(fullName)
}

func noRepository(fullName string) *problem {
	return notFound("Could not resolve to a Repository with the name '%s'.", fullName)
}

func noNode(id string) *problem {
	return notFound("Could not resolve to a node with the global id of '%s'", id)
}

func (c *call) node(id string) value {
	if n := c.hub.nodes[id]; n != nil {
		if v := n.view(c); v != nil {
			return v
		}
	}
	return noNode(id)
}

func (c *call) actorView(a *account) value {
	if a == nil || a.deleted {
		return nil
	}
	f := fields{"id": a.nodeID, "login": strings.TrimSuffix(a.login, botSuffix), "url": c.hub.profileURL(a)}
	return object{a.kind, f, func(name string, arguments args) value {
		if name != "repository" {
			return unknownField{}
		}
		return c.repository(a.login + "/" + arguments.text("name"))
	}}
}

func (r *Repo) view(c *call) value {
	if !c.sees(r) {
		return nil
	}
	f := fields{
		"id": r.NodeID, "databaseId": r.ID, "name": r.name, "nameWithOwner": r.fullName(), "url": r.url(),
		"isArchived": r.archived, "isPrivate": r.private, "isEmpty": len(r.refs) == 0,
	}
	return object{"Repository", f, func(name string, a args) value {
		switch name {
		case "owner":
			return c.actorView(r.owner)
		case "label":
			return r.label(a.text("name")).view(c)
		case "labels":
			return paged(a, filter(r.labels, func(l *label) bool { return mentions(l.name, a.text("query")) }), c.labelView)
		case "collaborators":
			return c.collaborators(r, a)
		case "pullRequest", "pullRequests":
			return c.guarded(r, readPulls, func() value { return c.pullField(r, name, a) })
		}
		return c.guarded(r, readContents, func() value { return c.gitField(r, name, a) })
	}}
}

func (c *call) guarded(r *Repo, p permission, resolve func() value) value {
	if refused := c.refusal(r, p); refused != nil {
		return refused
	}
	return resolve()
}

func mentions(text, search string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(search))
}

func (l *label) view(c *call) value {
	if l == nil || !c.sees(l.repo) {
		return nil
	}
	return c.labelView(l)
}

func (*call) labelView(l *label) value {
	return object{typeName: "Label", fields: fields{"id": l.nodeID, "name": l.name, "color": l.color, "description": l.description}}
}

func (c *call) collaborators(r *Repo, a args) value {
	if c.installation == nil && r.role(c.user) < Write {
		return forbidden("Must have push access to view repository collaborators.")
	}
	people := filter(slices.Collect(maps.Values(c.hub.accounts)), func(p *account) bool {
		return p.kind == "User" && r.role(p) > NoRole && mentions(p.login, a.text("query")) &&
			(!a.has("login") || strings.EqualFold(p.login, a.text("login")))
	})
	slices.SortFunc(people, func(a, b *account) int { return cmp.Compare(a.id, b.id) })
	return connection[*account]{items: people, view: c.actorView, edge: func(p *account) fields {
		return fields{"permission": strings.ToUpper(r.role(p).String())}
	}}.page(a)
}
