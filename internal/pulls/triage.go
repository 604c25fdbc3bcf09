package pulls

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/store"
	"relnote/internal/work"
)

// todo is what a job's hints ask for.
type todo struct {
	// read is false where the hints change nothing, which costs no request.
	read bool
	// live is set if a person has acted, which may start a comment.
	live bool
	// latest is the newest event, whether or not it matters, and received is when it came.
	latest   *job.PullEvent
	received time.Time
	// newest is when the last hint of any sort came.
	newest   time.Time
	comments []job.Comment
	demands  []string
	// onlyPushed is set if the hints show nothing but a new head commit.
	onlyPushed bool
}

func triage(hints []job.PullHint, project work.Project, last *store.CheckedPull, app string) todo {
	t := todo{onlyPushed: last != nil && last.Portable && !last.OwesComment}
	for _, hint := range hints {
		if hint.Received.After(t.newest) {
			t.newest = hint.Received
		}
		switch {
		case hint.Event != nil:
			t.event(hint, project, last, app)
			continue
		case hint.Comment != nil && hint.Comment.Login != app:
			t.comments = append(t.comments, *hint.Comment)
		case hint.Demand != "" && !slices.Contains(t.demands, hint.Demand):
			t.demands = append(t.demands, hint.Demand)
		case !hint.Quiet:
			continue
		}
		t.read, t.onlyPushed = true, false
	}
	t.onlyPushed = t.onlyPushed && t.read && t.latest.Head != last.Head
	t.read = t.read && project.Config.Enabled
	return t
}

func (t *todo) event(hint job.PullHint, project work.Project, last *store.CheckedPull, app string) {
	e := hint.Event
	if e.Sender == app && e.Action != "opened" && e.Action != "synchronize" {
		return // the echo of a write
	}
	if t.latest == nil || !e.UpdatedAt.Before(t.latest.UpdatedAt) {
		t.latest, t.received = e, hint.Received
	}
	if !e.Bears(project.Config.Rules(), project.Config.Exempt.Label) {
		return
	}
	same := last != nil && fingerprint(project, e.PullFacts) == last.Fingerprint
	switch {
	case !e.Open:
		// All that is left to do for a closed pull request is to remove a comment that no longer holds.
		if last == nil || last.Comment == "" || same {
			return
		}
	case last != nil && !last.OwesComment:
		if e.UpdatedAt.Before(last.UpdatedAt) || same && last.Open && e.Head == last.Head {
			return
		}
	}
	t.read, t.live = true, true
	t.onlyPushed = t.onlyPushed && same && e.Open && last.Open
}

// fingerprint stands for all that a verdict depends on, but for the head commit and other pull requests.
func fingerprint(project work.Project, facts job.PullFacts) string {
	rules := project.Config.Rules()
	if !rules.TitleFallback {
		facts.Title = ""
	}
	labels := slices.DeleteFunc(slices.Clone(facts.Labels), func(label string) bool {
		return !rules.Bears(label) && !project.Config.Exempt.Label(label)
	})
	slices.Sort(labels)
	return accept.Digest(strings.Join(append(labels, project.ValidConfig, project.BrokenConfig, project.Upcoming[facts.Base],
		facts.Title, facts.Body, facts.Base, fmt.Sprint(facts.Draft)), "\x00"))
}

func factsOf(p *gh.PullRequest) job.PullFacts {
	return job.PullFacts{
		Title: accept.Digest(p.Title), Body: accept.Digest(p.Body), Labels: gh.Names(p.Labels.Nodes),
		Base: p.Base, Head: p.Head, Draft: p.IsDraft, Open: p.Open(),
	}
}

// lagging returns the error with which to wait if the read is older than the hints.
func (t todo) lagging(project work.Project, p *gh.PullRequest) error {
	for _, comment := range t.comments {
		shown := slices.ContainsFunc(p.Comments.Nodes, func(c gh.Comment) bool { return c.Number == comment.ID })
		if !shown && p.UpdatedAt.Before(comment.At) {
			return work.Lagging(t.newest)
		}
	}
	if t.latest == nil || p.UpdatedAt.After(t.latest.UpdatedAt) {
		return nil
	}
	read, told := factsOf(p), t.latest.PullFacts
	// Labels that are given at the opening follow its event within the second, so that read is ahead.
	if t.latest.Action == "opened" && len(told.Labels) == 0 {
		told.Labels = read.Labels
	}
	if read.Head == told.Head && read.Open == told.Open && fingerprint(project, read) == fingerprint(project, told) {
		return nil
	}
	if p.UpdatedAt.Before(t.latest.UpdatedAt) {
		return work.Lagging(t.received)
	}
	return work.MayBeLagging(t.received)
}
