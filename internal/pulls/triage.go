package pulls

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
)

// carriedWait is the least wait for a lagging read after a mere push. The check stands already, so there is no hurry.
const carriedWait = 2 * time.Second

// todo is what a job's hints ask for.
type todo struct {
	app string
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
	// named are the groups and areas in a new body's commands.
	named []string
	// left holds the pull requests that have left the head commit, and when that was heard.
	left map[int]time.Time
	// onlyPushed is set if the hints show nothing but a new head commit.
	onlyPushed bool
}

func triage(hints []job.PullHint, project work.Project, last *store.CheckedPull, app string) todo {
	t := todo{app: app, onlyPushed: last != nil && last.Portable && !last.OwesComment, left: map[int]time.Time{}}
	for _, hint := range hints {
		if hint.Received.After(t.newest) {
			t.newest = hint.Received
		}
		switch {
		case hint.Event != nil:
			t.event(hint, project, last)
			continue
		case hint.Comment != nil && hint.Comment.Login != app && project.Config.Commands:
			t.comments = append(t.comments, *hint.Comment)
		case hint.Demand != "" && !slices.Contains(t.demands, hint.Demand):
			t.demands, t.live = append(t.demands, hint.Demand), true
		case hint.Left != 0:
			t.left[hint.Left] = hint.Received
		case !hint.Quiet:
			continue
		}
		t.read, t.onlyPushed = true, false
	}
	t.onlyPushed = t.onlyPushed && t.read && t.latest.Head != last.Head
	t.read = t.read && project.Config.Enabled
	return t
}

func (t *todo) event(hint job.PullHint, project work.Project, last *store.CheckedPull) {
	e := hint.Event
	if e.Sender == t.app && e.Action != "opened" && e.Action != "synchronize" {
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
	case last != nil && !last.OwesComment && last.Fingerprint != "":
		if e.UpdatedAt.Before(last.UpdatedAt) || same && last.Open && e.Head == last.Head {
			return
		}
	}
	t.read, t.live, t.named = true, true, append(t.named, e.Named...)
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
		if !shows(p, comment) && p.UpdatedAt.Before(comment.At) {
			return work.Lagging(t.newest)
		}
	}
	if !t.differs(project, p) {
		return nil
	}
	if p.UpdatedAt.Equal(t.latest.UpdatedAt) {
		return work.MayBeLagging(t.received)
	}
	if age := time.Since(t.received); t.onlyPushed && age < work.LagLimit {
		return queue.Snooze(max(carriedWait, 2*age), "GitHub does not show the push yet")
	}
	return work.Lagging(t.received)
}

// differs reports whether a read that is no newer than the latest event shows something else.
func (t todo) differs(project work.Project, p *gh.PullRequest) bool {
	if t.latest == nil || p.UpdatedAt.After(t.latest.UpdatedAt) {
		return false
	}
	read, told := factsOf(p), t.latest.PullFacts
	// Labels that are given at the opening follow its event within the second, so that read is ahead.
	if t.latest.Action == "opened" && len(told.Labels) == 0 {
		told.Labels = read.Labels
	}
	// So is one that shows what relnote did to other labels within that second.
	for _, e := range p.Events.Nodes {
		if e.Actor.Login() == t.app && !e.CreatedAt.Before(t.latest.UpdatedAt) && e.Label.Name != t.latest.Label {
			read.Labels, told.Labels = without(read.Labels, e.Label.Name), without(told.Labels, e.Label.Name)
		}
	}
	return read.Head != told.Head || read.Open != told.Open || fingerprint(project, read) != fingerprint(project, told)
}
