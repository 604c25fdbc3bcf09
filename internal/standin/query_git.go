package standin

import (
	"slices"
	"strings"
)

const (
	maxBlobText        = 512_000
	maxComparedCommits = 1000
)

func (c *call) gitField(r *Repo, name string, a args) value {
	switch name {
	case "defaultBranchRef":
		return c.refView(r, r.refs[heads+r.defaultBranch], "")
	case "ref":
		return c.refView(r, r.findRef(a.text("qualifiedName")), "")
	case "refs":
		prefix, order := a.text("refPrefix"), a.input("orderBy")
		refs := filter(r.refsUnder(prefix), func(f *ref) bool { return mentions(f.name[len(prefix):], a.text("query")) })
		if order.text("field") == "TAG_COMMIT_DATE" {
			slices.SortStableFunc(refs, func(a, b *ref) int { return a.commit.at.Compare(b.commit.at) })
		}
		if order.text("direction") == "DESC" {
			slices.Reverse(refs)
		}
		return paged(a, refs, func(f *ref) value { return c.refView(r, f, prefix) })
	case "object":
		return c.objectView(r, a.text("expression")+a.text("oid"))
	}
	return unknownField{}
}

// refView names the ref without the prefix that it was listed under.
func (c *call) refView(r *Repo, f *ref, prefix string) value {
	if f == nil {
		return nil
	}
	shown := choose(prefix == "", f.shortName(), f.name[len(prefix):])
	return object{"Ref", fields{"name": shown, "prefix": strings.TrimSuffix(f.name, shown)}, func(name string, a args) value {
		switch name {
		case "target":
			return c.targetView(r, f)
		case "compare":
			if head := r.resolve(a.text("headRef")); head != nil {
				return c.comparisonView(r, r.compare(f.commit, head))
			}
			return notFound("Could not resolve head ref '%s'.", a.text("headRef"))
		}
		return unknownField{}
	}}
}

func (c *call) targetView(r *Repo, f *ref) value {
	if f.tagOID == "" {
		return c.commitView(r, f.commit)
	}
	return object{typeName: "Tag", fields: fields{"oid": f.tagOID, "name": f.shortName(), "target": c.commitView(r, f.commit)}}
}

func (c *call) comparisonView(r *Repo, diff comparison) value {
	f := fields{"status": strings.ToUpper(diff.status()), "aheadBy": len(diff.ahead), "behindBy": diff.behind}
	return object{"Comparison", f, func(name string, a args) value {
		if name != "commits" {
			return unknownField{}
		}
		return c.commitList(r, diff.ahead[:min(len(diff.ahead), maxComparedCommits)], len(diff.ahead), a)
	}}
}

func (c *call) commitList(r *Repo, commits []*commit, total int, a args) value {
	return connection[*commit]{items: commits, total: total, view: func(k *commit) value { return c.commitView(r, k) }}.page(a)
}

// objectView takes an id, a revision, or "revision:path".
func (c *call) objectView(r *Repo, expression string) value {
	rev, path, hasPath := strings.Cut(expression, ":")
	if hasPath {
		if e, ok := r.resolve(rev).entry(path); ok {
			return r.contentView(e)
		}
		return nil
	}
	if e := (entry{blob: r.blobs[rev], tree: r.trees[rev]}); e.blob != nil || e.tree != nil {
		return r.contentView(e)
	}
	if f := r.findRef(rev); f != nil {
		return c.targetView(r, f)
	}
	return c.commitView(r, r.resolve(rev))
}

func (c *call) commitView(r *Repo, k *commit) value {
	if k == nil {
		return nil
	}
	headline, _, _ := strings.Cut(k.message, "\n")
	f := fields{"oid": k.oid, "committedDate": k.at, "message": k.message, "messageHeadline": headline}
	return object{"Commit", f, func(name string, a args) value {
		switch name {
		case "tree":
			return r.contentView(entry{tree: k.tree("")})
		case "file":
			if e, ok := k.entry(a.text("path")); ok {
				return r.entryView(e)
			}
			return notFound("Could not resolve file for path '%s'.", a.text("path"))
		case "parents":
			return c.commitList(r, k.parents, 0, a)
		case "history":
			return c.commitList(r, r.history(k, a.text("path")), 0, a)
		case "associatedPullRequests":
			return c.pullList(k.pulls, a)
		case "checkSuites":
			return c.checkSuites(r, k, a)
		}
		return unknownField{}
	}}
}

// history is newest first. With a path, it has only the commits that changed it.
func (r *Repo) history(tip *commit, path string) []*commit {
	commits := r.between(nil, tip)
	slices.Reverse(commits)
	if path == "" {
		return commits
	}
	touches := func(ch change) bool { return ch.path == path || strings.HasPrefix(ch.path, path+"/") }
	return filter(commits, func(k *commit) bool { return isPlain(k) && slices.ContainsFunc(k.changes, touches) })
}

func (r *Repo) entryView(e entry) value {
	return object{"TreeEntry", fields{"name": e.name, "type": e.kind()}, func(name string, _ args) value {
		switch name {
		case "oid":
			return r.entryID(e)
		case "object":
			return r.contentView(e)
		}
		return unknownField{}
	}}
}

func (r *Repo) contentView(e entry) value {
	if e.blob != nil {
		return blobView(e.blob)
	}
	return object{typeName: "Tree", more: func(name string, _ args) value {
		switch name {
		case "oid":
			return r.entryID(e)
		case "entries":
			return each(e.tree.entries(), r.entryView)
		}
		return unknownField{}
	}}
}

func blobView(b *blob) value {
	const sniffed = 8000 // as far as Git looks for a NUL
	binary := strings.Contains(b.data[:min(len(b.data), sniffed)], "\x00")
	return object{typeName: "Blob", fields: fields{
		"oid": b.oid, "byteSize": len(b.data), "isBinary": binary, "isTruncated": len(b.data) > maxBlobText,
		"text": choose[value](binary, nil, b.data[:min(len(b.data), maxBlobText)]),
	}}
}

// checkSuites holds the App's one suite, once it has a run.
func (c *call) checkSuites(r *Repo, k *commit, a args) value {
	var suites [][]Check
	if by := a.input("filterBy"); len(k.checks) > 0 && (!by.has("appId") || int64(by.number("appId")) == c.hub.app.ID) {
		suites = append(suites, k.checks)
	}
	return paged(a, suites, func(runs []Check) value {
		return object{typeName: "CheckSuite", more: func(name string, a args) value {
			if name != "checkRuns" {
				return unknownField{}
			}
			return paged(a, selectRuns(runs, a.input("filterBy")), func(run Check) value { return c.checkView(r, run) })
		}}
	})
}

func selectRuns(runs []Check, by args) []Check {
	latest := map[string]int64{}
	for _, run := range runs {
		latest[run.Name] = run.ID
	}
	return filter(runs, func(run Check) bool {
		return by.admits("checkName", run.Name) && (by.text("checkType") != "LATEST" || latest[run.Name] == run.ID)
	})
}

func (c *call) checkView(r *Repo, run Check) value {
	return object{typeName: "CheckRun", fields: fields{
		"databaseId": run.ID, "name": run.Name, "externalId": run.ExternalID, "title": run.Title, "summary": run.Summary,
		"status": strings.ToUpper(run.Status), "conclusion": strings.ToUpper(run.Conclusion), "repository": r.view(c),
	}}
}
