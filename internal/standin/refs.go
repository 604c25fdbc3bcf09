package standin

import (
	"path"
	"slices"
	"strings"
)

// Files maps paths to their content, or to Deleted.
type Files map[string]string

// Deleted is the content that removes a file.
const Deleted = "\x00deleted"

func (r *Repo) edits(files Files) tree {
	edits := tree{}
	for path, data := range files {
		edits[path] = nil
		if data != Deleted {
			edits[path] = r.putBlob(data)
		}
	}
	return edits
}

// Commit pushes a commit to a branch and returns its SHA. A branch that does
// not exist is created without history.
func (r *Repo) Commit(by, branch, message string, files Files) string {
	defer r.hub.act()()
	author := r.hub.account(by)
	c := r.putCommit(author, message, r.edits(files), r.tip(branch))
	r.moveRef(author, &ref{name: heads + branch, commit: c})
	return c.oid
}

// Branch creates a branch at a revision: a branch, a tag or a SHA.
func (r *Repo) Branch(by, name, rev string) { r.pushNew(by, heads+name, rev, "") }

// Tag creates a lightweight tag at a revision.
func (r *Repo) Tag(by, name, rev string) { r.pushNew(by, tags+name, rev, "") }

// AnnotatedTag creates a tag whose ref points to a tag object.
func (r *Repo) AnnotatedTag(by, name, rev string) {
	r.pushNew(by, tags+name, rev, objectID("tag", r.NodeID+name+r.Head(rev)))
}

func (r *Repo) pushNew(by, name, rev, tagOID string) {
	defer r.hub.act()()
	if r.refs[name] != nil {
		misuse("%s exists already", name)
	}
	r.moveRef(r.hub.account(by), &ref{name, r.mustResolve(rev), tagOID})
}

// ForcePush points a branch at any revision.
func (r *Repo) ForcePush(by, branch, rev string) {
	defer r.hub.act()()
	r.moveRef(r.hub.account(by), &ref{name: heads + branch, commit: r.mustResolve(rev)})
}

// DeleteBranch deletes a branch, which closes the pull requests from it and into it.
func (r *Repo) DeleteBranch(by, name string) { r.pushDeletion(by, heads+name) }

// DeleteTag deletes a tag.
func (r *Repo) DeleteTag(by, name string) { r.pushDeletion(by, tags+name) }

func (r *Repo) pushDeletion(by, name string) {
	defer r.hub.act()()
	r.mustResolve(name)
	r.deleteRef(r.hub.account(by), r.refs[name])
}

// Protect makes a ruleset refuse the API's writes to the branches that match
// a glob, or to all for "*". People bypass it.
func (r *Repo) Protect(pattern string) {
	defer r.hub.act()()
	r.protected = append(r.protected, pattern)
}

// Unprotect undoes Protect.
func (r *Repo) Unprotect(pattern string) {
	defer r.hub.act()()
	r.protected = filter(r.protected, func(other string) bool { return other != pattern })
}

func (r *Repo) protects(refName string) bool {
	branch, isBranch := strings.CutPrefix(refName, heads)
	return isBranch && slices.ContainsFunc(r.protected, func(pattern string) bool {
		matches, _ := path.Match(pattern, branch)
		return matches || pattern == "*"
	})
}

func (r *Repo) mustResolve(rev string) *commit {
	c := r.resolve(rev)
	if c == nil {
		misuse("%s has no revision %q", r.fullName(), rev)
	}
	return c
}

func (r *Repo) moveRef(by *account, to *ref) {
	from := r.refs[to.name]
	r.refs[to.name] = to
	if to.tagOID != "" {
		r.commitIDs[to.tagOID] = to.commit
	}
	r.emitPush(by, from, to)
	for _, p := range r.pullsFrom[strings.TrimPrefix(to.name, heads)] {
		if p.state == Open {
			p.synchronize(by, to.commit)
		}
	}
}

func (r *Repo) deleteRef(by *account, f *ref) {
	for _, p := range r.pulls {
		if p.state == Open && (heads+p.base == f.name || !p.fork && heads+p.headBranch == f.name) {
			p.close(by, nil)
		}
	}
	delete(r.refs, f.name)
	r.emitPush(by, f, nil)
}

// createRef is the API's way to a new ref.
func (r *Repo) createRef(by *account, name, oid string) *problem {
	switch {
	case !strings.HasPrefix(name, "refs/") || strings.Count(name, "/") < 2:
		return invalid("Reference name must start with 'refs/' and have at least two slashes.")
	case r.refs[name] != nil:
		return invalid("Reference already exists")
	case r.commitIDs[oid] == nil:
		return invalid("Object does not exist")
	}
	for other := range r.refs {
		if strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/") {
			return invalid("Reference update failed")
		}
	}
	return r.writeRef(by, name, r.commitIDs[oid])
}

// writeRef moves a ref for the API, which rulesets bind, and counts bad manners.
func (r *Repo) writeRef(by *account, name string, to *commit) *problem {
	if r.protects(name) {
		refused := invalid("Repository rule violations found\n\nChanges must be made through a pull request.\n\n")
		refused.kind = "FORBIDDEN"
		return refused
	}
	if from := r.refs[name]; from != nil {
		r.forcePushes += choose(r.contains(to, from.commit), 0, 1)
		r.emptyCommits += choose(len(to.changes) == 0, 1, 0)
	}
	r.moveRef(by, &ref{name: name, commit: to})
	return nil
}
