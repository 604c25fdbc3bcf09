package standin

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"path"
	"strings"

	"github.com/google/go-github/v56/github"
)

const (
	maxInlineContent  = 1 << 20
	maxUnpagedCommits = 250
)

func unlessEmpty(serve endpoint) endpoint {
	return func(c *call) reply {
		if len(c.repo.refs) == 0 {
			return reply{http.StatusConflict, errorJSON{Message: "Git Repository is empty."}}
		}
		return serve(c)
	}
}

// raw answers with the blob's bytes if the request asks for them.
func (c *call) raw(b *blob) (r reply, ok bool) {
	if !strings.Contains(c.http.Header.Get("Accept"), ".raw") {
		return reply{}, false
	}
	c.header.Set("Content-Type", "application/vnd.github.raw")
	return served([]byte(b.data)), true
}

func (b *blob) base64() *string { return new(base64.StdEncoding.EncodeToString([]byte(b.data))) }

func (c *call) getBlob() reply {
	b := c.repo.blobs[c.http.PathValue("sha")]
	if b == nil {
		return missing()
	}
	if r, ok := c.raw(b); ok {
		return r
	}
	return served(github.Blob{SHA: &b.oid, Size: new(len(b.data)), Encoding: new("base64"), Content: b.base64()})
}

func (c *call) postBlob(in github.Blob) reply {
	data := in.GetContent()
	if in.GetEncoding() == "base64" {
		decoded, err := base64.StdEncoding.DecodeString(data)
		if err != nil {
			return invalid("content is not valid Base64").reply()
		}
		data = string(decoded)
	}
	return created(github.Blob{SHA: &c.repo.putBlob(data).oid})
}

func (c *call) getContents() reply {
	name := c.http.PathValue("path")
	e, ok := c.repo.resolve(cmp.Or(c.parameter("ref"), "HEAD")).entry(name)
	describe := func(e entry, name string) *github.RepositoryContent {
		return &github.RepositoryContent{Name: &e.name, Path: &name, SHA: new(c.repo.entryID(e)), Type: new(choose(e.blob != nil, "file", "dir"))}
	}
	switch {
	case !ok:
		return missing()
	case e.blob == nil:
		return served(each(e.tree.entries(), func(e entry) *github.RepositoryContent { return describe(e, path.Join(name, e.name)) }))
	}
	if r, ok := c.raw(e.blob); ok {
		return r
	}
	file := describe(e, name)
	file.Size, file.Encoding, file.Content = new(len(e.blob.data)), new("none"), new("")
	if *file.Size <= maxInlineContent {
		file.Encoding, file.Content = new("base64"), e.blob.base64()
	}
	return served(file)
}

// findTree takes a tree's id or a revision.
func (r *Repo) findTree(rev string) (t tree, ok bool) {
	if k := r.resolve(rev); k != nil {
		return k.tree(""), true
	}
	t, ok = r.trees[rev]
	return t, ok
}

func (c *call) getTree() reply {
	t, ok := c.repo.findTree(c.http.PathValue("rev"))
	if !ok {
		return missing()
	}
	return served(c.repo.treeJSON(t, c.parameter("recursive") != ""))
}

func (r *Repo) treeJSON(t tree, recursive bool) *github.Tree {
	result := &github.Tree{SHA: new(r.putTree(t)), Truncated: new(false)}
	var list func(dir string, t tree)
	list = func(dir string, t tree) {
		for _, e := range t.entries() {
			result.Entries = append(result.Entries, &github.TreeEntry{
				Path: new(dir + e.name), SHA: new(r.entryID(e)), Type: new(e.kind()), Mode: new(choose(e.blob != nil, "100644", "040000")),
			})
			if recursive {
				list(dir+e.name+"/", e.tree)
			}
		}
	}
	list("", t)
	return result
}

type treeInput struct {
	Base    string             `json:"base_tree"`
	Entries []github.TreeEntry `json:"tree"`
}

func (c *call) postTree(in treeInput) reply {
	r, t := c.repo, tree{}
	base, ok := r.findTree(in.Base)
	if !ok && in.Base != "" || len(in.Entries) == 0 {
		return invalid("Invalid tree info").reply()
	}
	maps.Copy(t, base)
	for _, e := range in.Entries {
		switch {
		case e.Content != nil:
			t[e.GetPath()] = r.putBlob(*e.Content)
		case e.SHA == nil:
			delete(t, e.GetPath())
		case r.blobs[*e.SHA] != nil:
			t[e.GetPath()] = r.blobs[*e.SHA]
		default:
			return invalid("tree.sha %s is not a valid blob", *e.SHA).reply()
		}
	}
	return created(r.treeJSON(t, false))
}

func commitJSON(k *commit) *github.Commit {
	author := &github.CommitAuthor{Name: &k.author.login, Date: stamp(k.at)}
	parents := each(k.parents, func(p *commit) *github.Commit { return &github.Commit{SHA: &p.oid} })
	return &github.Commit{SHA: &k.oid, Message: &k.message, Author: author, Committer: author, Parents: parents}
}

func (r *Repo) commitWithTreeJSON(k *commit) *github.Commit {
	result := commitJSON(k)
	result.Tree = &github.Tree{SHA: new(r.putTree(k.tree("")))}
	return result
}

func (c *call) getCommit() reply {
	if k := c.repo.commitIDs[c.http.PathValue("sha")]; k != nil {
		return served(c.repo.commitWithTreeJSON(k))
	}
	return missing()
}

type commitInput struct {
	Message, Tree string
	Parents       []string
}

func (c *call) postCommit(in commitInput) reply {
	r, edits := c.repo, tree{}
	t, ok := r.trees[in.Tree]
	if !ok {
		return invalid("Tree SHA does not exist").reply()
	}
	var parents []*commit
	for _, sha := range in.Parents {
		if r.commitIDs[sha] == nil {
			return invalid("Parent SHA does not exist or is not a commit object").reply()
		}
		parents = append(parents, r.commitIDs[sha])
	}
	for path := range cmp.Or(parents...).tree("") {
		edits[path] = nil
	}
	maps.Copy(edits, t)
	return created(r.commitWithTreeJSON(r.putCommit(c.actor(), in.Message, edits, parents...)))
}

func refJSON(f *ref) *github.Reference {
	return &github.Reference{Ref: &f.name, Object: &github.GitObject{SHA: new(f.oid()), Type: new(choose(f.tagOID != "", "tag", "commit"))}}
}

func (c *call) namedRef() *ref { return c.repo.refs["refs/"+c.http.PathValue("ref")] }

func (c *call) getRef() reply {
	if f := c.namedRef(); f != nil {
		return served(refJSON(f))
	}
	return missing()
}

func (c *call) getBranch() reply {
	name := c.http.PathValue("branch")
	tip := c.repo.tip(name)
	if tip == nil {
		return notFound("Branch not found").reply()
	}
	return served(github.Branch{Name: &name, Commit: &github.RepositoryCommit{SHA: &tip.oid}, Protected: new(c.repo.protects(heads + name))})
}

type refInput struct {
	Ref, SHA string
	Force    bool
}

func (c *call) postRef(in refInput) reply {
	if refused := c.repo.createRef(c.actor(), in.Ref, in.SHA); refused != nil {
		return refused.reply()
	}
	return created(refJSON(c.repo.refs[in.Ref]))
}

func (c *call) patchRef(in refInput) reply {
	f, to := c.namedRef(), c.repo.commitIDs[in.SHA]
	switch {
	case f == nil:
		return invalid("Reference does not exist").reply()
	case to == nil:
		return invalid("Object does not exist").reply()
	case !in.Force && !c.repo.contains(to, f.commit):
		return invalid("Update is not a fast forward").reply()
	}
	if refused := c.repo.writeRef(c.actor(), f.name, to); refused != nil {
		return refused.reply()
	}
	return c.getRef()
}

func (c *call) getComparison() reply {
	from, to, _ := strings.Cut(c.http.PathValue("range"), "...")
	base, head := c.repo.resolve(from), c.repo.resolve(to)
	if base == nil || head == nil {
		return missing()
	}
	diff := c.repo.compare(base, head)
	total := len(diff.ahead)
	if total == len(c.repo.between(nil, head)) {
		return notFound("No common ancestor between %s and %s.", from, to).reply()
	}
	commits := diff.ahead[max(0, total-maxUnpagedCommits):]
	if c.parameter("page")+c.parameter("per_page") != "" {
		commits = restPage(c, diff.ahead)
	}
	return served(github.CommitsComparison{
		Status: new(diff.status()), AheadBy: &total, BehindBy: &diff.behind, TotalCommits: &total,
		Commits: each(commits, func(k *commit) *github.RepositoryCommit {
			return &github.RepositoryCommit{SHA: &k.oid, Commit: commitJSON(k)}
		}),
	})
}
