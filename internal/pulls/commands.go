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

func editsNote(commands []notes.Command) bool {
	return slices.ContainsFunc(commands, func(c notes.Command) bool { return c.Name == notes.CommandEdit })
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
	if !r.project.Config.Commands {
		return command.Plan{Labels: gh.Names(p.Labels.Nodes), Body: p.Body}, nil
	}
	parse := r.reader.Parser(p.Author.Login())
	in := command.Input{
		Rules: r.project.Config.Rules(), Author: p.Author.Login(), Open: p.Open(), Body: p.Body, Parsed: parse(p.Body),
		Labels: gh.Names(p.Labels.Nodes), RepoLabels: gh.Names(view.Labels.Nodes),
	}
	for _, e := range p.Events.Nodes {
		if e.Type != gh.Retitled {
			in.Timeline = append(in.Timeline, command.LabelEvent{Label: e.Label.Name, Added: e.Type == gh.Labeled, ByApp: e.Actor.Login() == r.app, At: e.CreatedAt})
		}
	}
	var err error
	if in.Comments, err = r.said(ctx, p, comments); err != nil {
		return command.Plan{}, err
	}
	revisions, err := r.reader.Revisions(ctx, p)
	if err != nil {
		return command.Plan{}, err
	}
	var byAppAt time.Time
	for _, change := range (accept.History{Revisions: revisions, MergedAt: p.CreatedAt, Parse: parse}).Changes() {
		if change.ByApp {
			byAppAt = change.At
		} else {
			in.NoteEditedAt = change.At
		}
	}

	plan := command.Decide(in)
	if plan.UnknownLabel && view.Labels.Partial() {
		if err := r.github.AllLabels(ctx, view); err != nil {
			return command.Plan{}, err
		}
		in.RepoLabels = gh.Names(view.Labels.Nodes)
		plan = command.Decide(in)
	}
	if !p.MergedAt.IsZero() && (plan.Body != p.Body || byAppAt.Before(plan.NoteEdit)) {
		plan.Body += accept.Confirmation
	}
	return plan, nil
}

// said returns the hinted commands and those written after them, oldest first,
// so that a delivery that comes late does not undo a later command.
func (r *run) said(ctx context.Context, p *gh.PullRequest, hinted []job.Comment) ([]command.Said, error) {
	if len(hinted) == 0 {
		return nil, nil
	}
	comments := slices.Clone(hinted)
	oldest := slices.MinFunc(hinted, func(a, b job.Comment) int { return a.At.Compare(b.At) })
	for _, c := range p.Comments.Nodes {
		isHinted := slices.ContainsFunc(hinted, func(h job.Comment) bool { return h.ID == c.Number })
		// An edited comment may hold someone else's words.
		if isHinted || c.Author.Login() == r.app || !c.LastEditedAt.IsZero() || c.CreatedAt.Before(oldest.At) {
			continue
		}
		// A note's edit is left to its own delivery, which has the body's history read.
		commands := slices.DeleteFunc(notes.Parse(c.Body).Commands, func(c notes.Command) bool {
			return editsNote([]notes.Command{c}) && !slices.ContainsFunc(hinted, func(h job.Comment) bool { return editsNote(h.Commands) })
		})
		if len(commands) > 0 {
			comments = append(comments, job.Comment{ID: c.Number, Login: c.Author.Login(), At: c.CreatedAt, Commands: commands})
		}
	}
	slices.SortStableFunc(comments, func(a, b job.Comment) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })

	said := make([]command.Said, len(comments))
	for i, c := range comments {
		said[i] = command.Said{CommentID: c.ID, Login: c.Login, At: c.At, Commands: c.Commands}
		isAuthor := c.Login == p.Author.Login()
		if isAuthor && c.At.Before(p.MergedAt) && !editsNote(c.Commands) {
			// Labels asked for in time count, however late that is heard. The note stays as it was merged.
			said[i].Maintainer = true
		} else if !isAuthor || !p.Open() {
			var err error
			if said[i].Maintainer, err = r.reader.IsMaintainer(ctx, c.Login); err != nil {
				return nil, err
			}
		}
		r.todo.live = r.todo.live || isAuthor || said[i].Maintainer
	}
	return said, nil
}
