package drafts

import (
	"strings"
	"time"

	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/release"
	"relnote/internal/work"
)

const (
	headsPrefix = "refs/heads/"
	tagsPrefix  = "refs/tags/"
)

// news is what a job's hints say.
type news struct {
	// matters is false where they change nothing, which costs no request.
	matters bool
	sweep   bool
	// edited is set if a merged pull request's body has changed.
	edited    bool
	merged    map[int]mergedNews
	pushes    map[string][]pushNews // by ref, as they came
	published []publishedNews
}

type mergedNews struct {
	latest   job.PullEvent
	received time.Time
	// merge is the event of the merge itself, if that is among the news.
	merge *job.PullEvent
}

type publishedNews struct {
	job.Published
	received time.Time
}

type pushNews struct {
	job.Push
	received time.Time
}

func sift(hints []job.DraftsHint, project work.Project, app string) news {
	n := news{merged: map[int]mergedNews{}, pushes: map[string][]pushNews{}}
	c := project.Config
	for _, hint := range hints {
		switch {
		case hint.Merged != nil:
			e := hint.Merged
			if !e.Bears(c.Rules(), c.Exempt.Label) {
				continue
			}
			m := n.merged[e.Number]
			if !e.UpdatedAt.Before(m.latest.UpdatedAt) {
				m.latest, m.received = *e, hint.Received
			}
			if e.Action == "closed" {
				m.merge = e
			}
			n.merged[e.Number], n.edited = m, n.edited || e.Action == "edited"
		case hint.Push != nil:
			if !pushMatters(*hint.Push, project, app) {
				continue
			}
			n.pushes[hint.Push.Ref] = append(n.pushes[hint.Push.Ref], pushNews{*hint.Push, hint.Received})
		case hint.Published != nil:
			n.published = append(n.published, publishedNews{*hint.Published, hint.Received})
		}
		n.matters, n.sweep = true, n.sweep || hint.Sweep
	}
	return n
}

func pushMatters(push job.Push, project work.Project, app string) bool {
	if strings.HasPrefix(push.Ref, tagsPrefix) {
		return shapesReleases(push.Ref, project)
	}
	return push.Sender != app && (!project.Known || shapesReleases(push.Ref, project) || push.Ref == headsPrefix+project.Config.Draft.Branch)
}

// shapesReleases reports whether a ref's name is that of a line or a stable tag.
func shapesReleases(ref string, project work.Project) bool {
	if tag, ok := strings.CutPrefix(ref, tagsPrefix); ok {
		_, _, prerelease, isVersion := release.SchemeOf(project.Config).Tag(tag)
		return isVersion && prerelease == ""
	}
	return project.IsLine(strings.TrimPrefix(ref, headsPrefix))
}

// chain returns the commits that pushes to a branch added between two tips, if the hints show them all.
func (n news) chain(branch, from, to string) (commits gh.Commits, whole bool) {
	next := map[string]job.Push{}
	for _, push := range n.pushes[headsPrefix+branch] {
		next[push.Before] = push.Push
	}
	for from != to {
		push := next[from]
		if len(push.Commits) == 0 {
			return gh.Commits{}, false
		}
		for _, id := range push.Commits {
			commits.Add(id, push.Oldest)
		}
		delete(next, from)
		from = push.After
	}
	return commits, true
}
