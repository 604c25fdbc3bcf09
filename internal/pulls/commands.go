package pulls

import (
	"cmp"
	"context"
	"slices"
	"time"

	"relnote/internal/accept"
	"relnote/internal/command"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/notes"
)

// maxCommenters bounds the permissions that are asked for with the pull request.
const maxCommenters = 20

func isEdit(c notes.Command) bool { return c.Name == notes.CommandEdit }

func editsNote(commands []notes.Command) bool { return slices.ContainsFunc(commands, isEdit) }

func shows(p *gh.PullRequest, comment job.Comment) bool {
	return slices.ContainsFunc(p.Comments.Nodes, func(c gh.Comment) bool { return c.Number == comment.ID })
}

func appendOnce[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// plan decides what the commands in the body and in the given comments change.
func (r *run) plan(ctx context.Context, view *gh.PullView, comments []job.Comment) (command.Plan, error) {
	p := view.Pull
	in := command.Input{
		Rules: r.project.Config.Rules(), Author: p.Author.Login(), Open: p.Open(), Labels: gh.Names(p.Labels.Nodes),
		Body: p.Body, Dialect: r.reader.Dialect(p), BodyEditedAt: cmp.Or(p.LastEditedAt, p.CreatedAt),
	}
	in.Parsed = in.Dialect.Parse(p.Body)
	isStatus, err := r.noneIsStatus(ctx, p, in)
	if err != nil {
		return command.Plan{}, err
	}
	if isStatus {
		in.Labels = without(in.Labels, notes.LabelNone)
	}
	if !r.project.Config.Commands {
		return command.Plan{Labels: in.Labels, Body: p.Body}, nil
	}
	if in.Comments, err = r.said(ctx, p, comments); err != nil {
		return command.Plan{}, err
	}
	revisions, err := r.reader.Revisions(ctx, p)
	if err != nil {
		return command.Plan{}, err
	}
	var byAppAt time.Time
	for _, change := range accept.ChangesSince(p.CreatedAt, revisions, in.Dialect.Parse) {
		if change.ByApp {
			byAppAt = change.At
		} else {
			in.NoteEditedAt = change.At
		}
	}
	plan, err := r.decide(ctx, view, in)
	if !p.MergedAt.IsZero() && (plan.Body != p.Body || byAppAt.Before(plan.NoteEdit)) {
		plan.Body += accept.Confirmation
	}
	return plan, err
}

// decide reads further labels, or further back in the timeline, only where they could change the plan.
func (r *run) decide(ctx context.Context, view *gh.PullView, in command.Input) (command.Plan, error) {
	for {
		in.RepoLabels, in.Timeline = gh.Names(view.Labels.Nodes), r.timeline(view.Pull)
		plan := command.Decide(in)
		var err error
		switch {
		case plan.BodyAdds && view.Pull.Events.Partial():
			err = r.github.AllEvents(ctx, view.Pull)
		case slices.ContainsFunc(plan.Sought, func(text string) bool { return !view.ShowsLabels(text) }):
			err = r.github.AllLabels(ctx, view)
		default:
			return plan, nil
		}
		if err != nil {
			return plan, err
		}
	}
}

func (r *run) timeline(p *gh.PullRequest) (events []command.LabelEvent) {
	for _, e := range p.Events.Nodes {
		if e.Type != gh.Retitled {
			events = append(events, command.LabelEvent{Label: e.Label.Name, Added: e.Type == gh.Labeled, ByApp: e.Actor.Login() == r.app, At: e.CreatedAt})
		}
	}
	return events
}

// said returns the hinted commands and those written after them, oldest first,
// so that a delivery that comes late does not undo a later command.
func (r *run) said(ctx context.Context, p *gh.PullRequest, hinted []job.Comment) ([]command.Said, error) {
	if len(hinted) == 0 {
		return nil, nil
	}
	// A comment that is further back may have its reply there too.
	if slices.ContainsFunc(hinted, func(c job.Comment) bool { return !shows(p, c) }) {
		if err := r.github.AllComments(ctx, p); err != nil {
			return nil, err
		}
	}
	comments := slices.Concat(hinted, r.following(p, hinted))
	slices.SortStableFunc(comments, func(a, b job.Comment) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })

	var all []command.Said
	replies, _ := r.replies(p)
	for _, c := range comments {
		if _, answered := replies[c.ID]; answered && !c.Edited {
			continue // What was refused then must not happen now.
		}
		// Labels asked for in time count, however late that is heard. The note stays as it was merged.
		inTime := p.Open() || c.At.Before(p.MergedAt) && !editsNote(c.Commands)
		said := command.Said{CommentID: c.ID, Login: c.Login, At: c.At, Commands: c.Commands, Closed: c.Closed || !inTime}
		isAuthor := c.Login == p.Author.Login()
		if !isAuthor || said.Closed {
			var err error
			if said.Maintainer, err = r.reader.IsMaintainer(ctx, c.Login); err != nil {
				return nil, err
			}
		}
		r.todo.live = r.todo.live || isAuthor || said.Maintainer
		all = append(all, said)
	}
	return all, nil
}

// following returns the other comments with commands, from the oldest hinted one on.
func (r *run) following(p *gh.PullRequest, hinted []job.Comment) (comments []job.Comment) {
	oldest, isHinted, historyRead := hinted[0].At, map[int64]bool{}, false
	for _, h := range hinted {
		if h.At.Before(oldest) {
			oldest = h.At
		}
		isHinted[h.ID], historyRead = true, historyRead || editsNote(h.Commands)
	}
	for _, c := range p.Comments.Nodes {
		// An edited comment may hold someone else's words.
		if isHinted[c.Number] || c.Author.Login() == r.app || !c.LastEditedAt.IsZero() || c.CreatedAt.Before(oldest) {
			continue
		}
		commands := notes.Parse(c.Body).Commands
		if !historyRead { // A note's edit is left to its own delivery, which has the body's history read.
			commands = slices.DeleteFunc(commands, isEdit)
		}
		if len(commands) > 0 {
			comments = append(comments, job.Comment{ID: c.Number, Login: c.Author.Login(), At: c.CreatedAt, Commands: commands})
		}
	}
	return comments
}
