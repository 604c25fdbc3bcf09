package drafts

import (
	"slices"
	"strings"
	"time"

	"relnote/internal/accept"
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
	published []job.Published
}

type mergedNews struct {
	updatedAt, received time.Time
	// bodyAtMerge is a digest. It is set if the merge itself is among the news.
	bodyAtMerge string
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
			if !e.UpdatedAt.Before(m.updatedAt) {
				m.updatedAt, m.received = e.UpdatedAt, hint.Received
			}
			if e.Action == "closed" {
				m.bodyAtMerge = e.Body
			}
			n.merged[e.Number], n.edited = m, n.edited || e.Action == "edited"
		case hint.Push != nil:
			if !pushMatters(*hint.Push, project, app) {
				continue
			}
			n.pushes[hint.Push.Ref] = append(n.pushes[hint.Push.Ref], pushNews{*hint.Push, hint.Received})
		case hint.Published != nil:
			n.published = append(n.published, *hint.Published)
		}
		n.matters, n.sweep = true, n.sweep || hint.Sweep
	}
	return n
}

func pushMatters(push job.Push, project work.Project, app string) bool {
	if tag, ok := strings.CutPrefix(push.Ref, tagsPrefix); ok {
		_, _, prerelease, isVersion := release.SchemeOf(project.Config).Tag(tag)
		return isVersion && prerelease == ""
	}
	branch := strings.TrimPrefix(push.Ref, headsPrefix)
	return push.Sender != app && (!project.Known || project.IsLine(branch) || branch == project.Config.Draft.Branch)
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

// behind returns the merged pull requests of which the hints know more than has been read.
func (n news) behind(pulls map[int]accept.Pull) []int {
	var numbers []int
	for number, m := range n.merged {
		if p := pulls[number]; p.UpdatedAt.Before(m.updatedAt) || p.Commit == "" {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// mergeLagging returns the error with which to wait if GitHub does not yet show a merge, or the line that it moved.
func (n news) mergeLagging(pulls map[int]accept.Pull, assignment release.Assignment, layout release.Layout) error {
	var newest time.Time
	behind := n.behind(pulls)
	for number, m := range n.merged {
		p := pulls[number]
		_, intoLine := layout.Line(p.Base)
		justMerged := m.bodyAtMerge != "" && m.received.Sub(p.MergedAt) < work.LagLimit
		unplaced := justMerged && intoLine && assignment.Of(p.Base, p.Commit) == ""
		if (unplaced || slices.Contains(behind, number)) && m.received.After(newest) {
			newest = m.received
		}
	}
	return work.Lagging(newest)
}

// refLagging returns the error with which to wait if a line or a tag is still where its last push found it.
func (n news) refLagging(layout release.Layout, tags []gh.Ref) error {
	read := map[string]string{}
	for _, line := range layout.Lines {
		read[headsPrefix+line.Ref.Name] = line.Ref.Commit
	}
	for _, tag := range tags {
		read[tagsPrefix+tag.Name] = tag.Commit
	}
	var newest time.Time
	for ref, pushes := range n.pushes {
		last := pushes[len(pushes)-1]
		if layout.Watches(ref) && read[ref] == last.Before && last.received.After(newest) {
			newest = last.received
		}
	}
	return work.Lagging(newest)
}
