package standin

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	heads  = "refs/heads/"
	tags   = "refs/tags/"
	noSHA  = "0000000000000000000000000000000000000000"
	minSHA = 7 // the shortest abbreviation that is looked up
)

type blob struct{ oid, data string }

// change is what a commit does to one path.
type change struct {
	path    string
	blob    *blob // nil: removed
	existed bool
}

// commit stores only its difference from its first parent, so that a long
// history is cheap to build.
type commit struct {
	index        int // in store.commits, hence above its parents'
	oid, message string
	author       *account
	at           time.Time
	parents      []*commit
	changes      []change
	pulls        []*Pull
	checks       []Check
}

type ref struct {
	name   string // in full
	commit *commit
	tagOID string // of an annotated tag
}

func (f *ref) oid() string { return choose(f.tagOID != "", f.tagOID, f.commit.oid) }

func (f *ref) shortName() string {
	return strings.TrimPrefix(strings.TrimPrefix(f.name, heads), tags)
}

// store is a repository's Git database.
type store struct {
	commits   []*commit
	commitIDs map[string]*commit // an annotated tag's id gives its commit
	blobs     map[string]*blob
	trees     map[string]tree // those whose id has been given out
	refs      map[string]*ref
	paths     map[string]bool // all that ever existed: spares a new file the walk through history
}

func newStore() store {
	return store{
		commitIDs: map[string]*commit{}, blobs: map[string]*blob{}, trees: map[string]tree{},
		refs: map[string]*ref{}, paths: map[string]bool{},
	}
}

func objectID(kind, data string) string {
	sum := sha1.New()
	fmt.Fprintf(sum, "%s %d\x00", kind, len(data))
	_, _ = io.WriteString(sum, data)
	return hex.EncodeToString(sum.Sum(nil))
}

func (s *store) putBlob(data string) *blob {
	oid := objectID("blob", data)
	if s.blobs[oid] == nil {
		s.blobs[oid] = &blob{oid, data}
	}
	return s.blobs[oid]
}

// putCommit records edits (a nil blob removes its path) on top of the first parent.
func (r *Repo) putCommit(by *account, message string, edits tree, parents ...*commit) *commit {
	c := &commit{
		index: len(r.commits), message: message, author: by, at: r.hub.clock,
		parents: filter(parents, func(p *commit) bool { return p != nil }),
	}
	for _, path := range edits.paths() {
		var old *blob
		if r.paths[path] {
			old = c.parent().file(path)
		}
		if old != edits[path] {
			c.changes = append(c.changes, change{path, edits[path], old != nil})
			r.paths[path] = true
		}
	}
	c.oid = objectID("commit", fmt.Sprint(r.ID, c.index, message))
	r.commits, r.commitIDs[c.oid] = append(r.commits, c), c
	return c
}

func (c *commit) parent() *commit {
	if c == nil || len(c.parents) == 0 {
		return nil
	}
	return c.parents[0]
}

func (c *commit) file(path string) *blob {
	for ; c != nil; c = c.parent() {
		if i, ok := slices.BinarySearchFunc(c.changes, path, func(ch change, path string) int { return strings.Compare(ch.path, path) }); ok {
			return c.changes[i].blob
		}
	}
	return nil
}

// tree returns the files below dir, which is "" for the root.
func (c *commit) tree(dir string) tree {
	t, prefix := tree{}, strings.TrimPrefix(strings.TrimSuffix(dir, "/")+"/", "/")
	for ; c != nil; c = c.parent() {
		for _, ch := range c.changes {
			if path, below := strings.CutPrefix(ch.path, prefix); below {
				if _, newer := t[path]; !newer {
					t[path] = ch.blob
				}
			}
		}
	}
	maps.DeleteFunc(t, func(_ string, b *blob) bool { return b == nil })
	return t
}

// between returns the commits that head has and base, which may be nil, lacks, oldest first.
func (s *store) between(base, head *commit) []*commit {
	const inHead, inBase = 1, 2
	marks, top, open := make([]uint8, len(s.commits)), 0, 0
	mark := func(c *commit, side uint8) {
		open -= choose(marks[c.index] == inHead, 1, 0)
		marks[c.index] |= side
		open += choose(marks[c.index] == inHead, 1, 0)
		top = max(top, c.index)
	}
	mark(head, inHead)
	if base != nil {
		mark(base, inBase)
	}
	var found []*commit
	for i := top; open > 0; i-- {
		if marks[i] == 0 {
			continue
		}
		if marks[i] == inHead {
			found = append(found, s.commits[i])
			open--
		}
		for _, parent := range s.commits[i].parents {
			mark(parent, marks[i])
		}
	}
	slices.Reverse(found)
	return found
}

func (s *store) contains(tip, c *commit) bool { return len(s.between(tip, c)) == 0 }

// netChanges sums up commits, oldest first. A merge only repeats what others did.
func netChanges(commits []*commit) []change {
	net := map[string]change{}
	for _, c := range filter(commits, isPlain) {
		for _, ch := range c.changes {
			if first, ok := net[ch.path]; ok {
				ch.existed = first.existed
			}
			net[ch.path] = ch
		}
	}
	changes := slices.SortedFunc(maps.Values(net), func(a, b change) int { return strings.Compare(a.path, b.path) })
	return filter(changes, func(ch change) bool { return ch.existed || ch.blob != nil })
}

func isPlain(c *commit) bool { return len(c.parents) < 2 }

func editsOf(changes []change) tree {
	edits := tree{}
	for _, ch := range changes {
		edits[ch.path] = ch.blob
	}
	return edits
}

func (ch change) status() string {
	return choose(ch.blob == nil, "removed", choose(ch.existed, "modified", "added"))
}

type comparison struct {
	ahead  []*commit
	behind int
}

func (s *store) compare(base, head *commit) comparison {
	return comparison{s.between(base, head), len(s.between(head, base))}
}

func (c comparison) status() string {
	if len(c.ahead) == 0 {
		return choose(c.behind == 0, "identical", "behind")
	}
	return choose(c.behind == 0, "ahead", "diverged")
}

// findRef takes a full or a short name.
func (s *store) findRef(name string) *ref {
	for _, prefix := range []string{"", "refs/", tags, heads} {
		if f := s.refs[prefix+name]; f != nil {
			return f
		}
	}
	return nil
}

func (s *store) refsUnder(prefix string) []*ref {
	found := filter(slices.Collect(maps.Values(s.refs)), func(f *ref) bool { return strings.HasPrefix(f.name, prefix) })
	slices.SortFunc(found, func(a, b *ref) int { return strings.Compare(a.name, b.name) })
	return found
}

func (s *store) tip(branch string) *commit {
	if f := s.refs[heads+branch]; f != nil {
		return f.commit
	}
	return nil
}

// resolve finds the commit that a ref, HEAD or a SHA names, also with ~N or ^ after it.
func (r *Repo) resolve(rev string) *commit {
	rev = strings.TrimSuffix(strings.TrimSuffix(rev, "^{commit}"), "^{}")
	if name, ok := strings.CutSuffix(rev, "^"); ok {
		return r.resolve(name).parent()
	}
	if name, steps, ok := strings.Cut(rev, "~"); ok {
		c := r.resolve(name)
		for n, _ := strconv.Atoi(steps); n > 0 && c != nil; n-- {
			c = c.parent()
		}
		return c
	}
	if rev == "HEAD" {
		return r.tip(r.defaultBranch)
	}
	if f := r.findRef(rev); f != nil {
		return f.commit
	}
	if c := r.commitIDs[rev]; c != nil || len(rev) < minSHA {
		return c
	}
	return find(r.commits, func(c *commit) bool { return strings.HasPrefix(c.oid, rev) })
}

// tree is every file below a folder, by relative path.
type tree map[string]*blob

// entry is a file or a folder directly in a tree.
type entry struct {
	name string
	blob *blob
	tree tree
}

func (t tree) paths() []string { return slices.Sorted(maps.Keys(t)) }

func (t tree) entries() []entry {
	var entries []entry
	for _, path := range t.paths() {
		name, rest, nested := strings.Cut(path, "/")
		if !nested {
			entries = append(entries, entry{name: name, blob: t[path]})
			continue
		}
		if len(entries) == 0 || entries[len(entries)-1].name != name || entries[len(entries)-1].tree == nil {
			entries = append(entries, entry{name: name, tree: tree{}})
		}
		entries[len(entries)-1].tree[rest] = t[path]
	}
	return entries
}

// entry finds a file or a folder in the commit.
func (c *commit) entry(path string) (e entry, ok bool) {
	e = entry{name: path[strings.LastIndex(path, "/")+1:], blob: c.file(path)}
	if e.blob == nil {
		e.tree = c.tree(path)
	}
	return e, e.blob != nil || len(e.tree) > 0
}

func (e entry) kind() string { return choose(e.blob != nil, "blob", "tree") }

func (s *store) entryID(e entry) string {
	if e.blob != nil {
		return e.blob.oid
	}
	return s.putTree(e.tree)
}

func (s *store) putTree(t tree) (oid string) {
	oid = objectID("tree", strings.Join(each(t.paths(), func(path string) string { return path + "\x00" + t[path].oid }), ""))
	s.trees[oid] = t
	return oid
}
