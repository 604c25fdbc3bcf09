package drafts

import (
	"cmp"
	"slices"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/release"
	"relnote/internal/work"
)

// behind returns the merged pull requests of which the hints know more than has been read.
func (r *run) behind() []int {
	var numbers []int
	for number, m := range r.news.merged {
		if isBehind(r.ledger.Pulls[number], m.latest) {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

func isBehind(p accept.Pull, event job.PullEvent) bool {
	return p.UpdatedAt.Before(event.UpdatedAt) || p.Commit == ""
}

func showsEvent(p accept.Pull, event job.PullEvent) bool {
	return p.Seen == event.Body && slices.Equal(slices.Sorted(slices.Values(p.Labels)), slices.Sorted(slices.Values(event.Labels)))
}

// mergeLagging returns the error with which to wait if GitHub does not yet show a merge, a change
// after one, or the line that it moved. Until it does, nothing may be published.
func (r *run) mergeLagging(assignment release.Assignment) (wait error) {
	for number, m := range r.news.merged {
		p := r.ledger.Pulls[number]
		_, intoLine := r.layout.Line(p.Base)
		justMerged := m.merge != nil && m.received.Sub(p.MergedAt) < work.LagLimit
		switch {
		case isBehind(p, m.latest), justMerged && intoLine && assignment[p.Commit] == "":
			wait = cmp.Or(wait, work.Lagging(m.received))
		case p.UpdatedAt.Equal(m.latest.UpdatedAt) && !showsEvent(p, m.latest):
			wait = cmp.Or(wait, work.MayBeLagging(m.received))
		}
	}
	for _, published := range r.news.published {
		if !r.isAtAMerge(published.Tag) { // perhaps at one whose event is yet to come
			wait = cmp.Or(wait, work.MayBeLagging(published.received))
		}
	}
	return wait
}

func (r *run) isAtAMerge(tag string) bool {
	i := slices.IndexFunc(r.state.Tags, func(ref gh.Ref) bool { return ref.Name == tag })
	for _, p := range r.ledger.Pulls {
		if i >= 0 && p.Commit == r.state.Tags[i].Commit {
			return true
		}
	}
	return false
}

// refLagging returns the error with which to wait if a line or a tag is still where its last push found it.
func (r *run) refLagging() (wait error) {
	read := map[string]string{}
	for _, line := range r.layout.Lines {
		read[headsPrefix+line.Ref.Name] = line.Ref.Commit
	}
	for _, tag := range r.state.Tags {
		read[tagsPrefix+tag.Name] = tag.Commit
	}
	for ref, pushes := range r.news.pushes {
		if last := pushes[len(pushes)-1]; shapesReleases(ref, r.project) && read[ref] == last.Before {
			wait = cmp.Or(wait, work.Lagging(last.received))
		}
	}
	return wait
}
