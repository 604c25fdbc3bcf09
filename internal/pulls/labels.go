package pulls

import (
	"context"
	"maps"
	"slices"
	"strings"

	"relnote/internal/command"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/verdict"
	"relnote/notes"
)

// maxLabelSearches bounds the searches in one query. What they miss is found by listing all labels.
const maxLabelSearches = 30

func without(labels []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return notes.HasName(names, label) })
}

// labelSearches finds the labels that the job is likely to need, where the first hundred may not be all.
func (r *run) labelSearches() []string {
	if r.last != nil && !r.last.ManyLabels {
		return nil
	}
	rules := r.project.Config.Rules()
	searches := slices.Concat([]string{rules.KindPrefix, rules.GroupPrefix, notes.AreaPrefix, notes.LabelNote, notes.LabelKindNeeded}, r.todo.named)
	for _, comment := range r.todo.comments {
		searches = append(searches, job.Named(comment.Commands)...)
	}
	searches = append(searches, slices.Sorted(maps.Keys(rules.Aliases))...)
	return searches[:min(len(searches), maxLabelSearches)]
}

// noneIsStatus reports whether the none label only shows an earlier verdict, and so must not decide the next.
func (r *run) noneIsStatus(ctx context.Context, p *gh.PullRequest, in command.Input) (bool, error) {
	knownAsked := p.Number == r.number && r.last != nil && r.last.NoneAsked
	if !in.Rules.StatusLabels || !p.Open() || !notes.HasName(in.Labels, notes.LabelNone) || knownAsked {
		return false, nil
	}
	if err := r.github.AllEvents(ctx, p); err != nil {
		return false, err
	}
	in.Timeline = r.timeline(p)
	unexplained, since := in.NoneUnexplained()
	// Beside a block with text the label decides nothing, so who asked for it is not worth a request.
	if !unexplained || !r.project.Config.Commands || slices.ContainsFunc(in.Parsed.Blocks, func(b notes.Block) bool { return b.Text != "" }) {
		return unexplained, nil
	}
	if err := r.github.AllComments(ctx, p); err != nil {
		return false, err
	}
	replies, _ := r.replies(p)
	for _, c := range p.Comments.Nodes {
		refused := strings.Contains(replies[c.Number].Body, "/"+notes.CommandNone)
		tooOld := c.CreatedAt.Before(since) && c.LastEditedAt.Before(since)
		if refused || tooOld || c.Author.Login() == r.app || !command.AsksNone(notes.Parse(c.Body).Commands) {
			continue
		}
		if c.Author.Login() == in.Author {
			return false, nil
		}
		if may, err := r.reader.IsMaintainer(ctx, c.Author.Login()); may || err != nil {
			return false, err
		}
	}
	return true, nil
}

// wantedLabels returns all labels that the pull request should have.
func (r *run) wantedLabels(p *gh.PullRequest, j judged) []string {
	if !r.project.Config.StatusLabels || !p.Open() {
		return j.PR.Labels
	}
	status := verdict.StatusLabels(j.Verdict)
	kept := without(j.PR.Labels, without(verdict.AllStatusLabels(), status...)...)
	return append(kept, without(status, kept...)...)
}

// labelWrites adds before it removes, so that a retracted label leaves its removal in the timeline.
// It passes over a label that GitHub refuses to create.
func (r *run) labelWrites(ctx context.Context, view *gh.PullView, wanted, retracted []string) ([]gh.Mutation, error) {
	var add, remove []string
	present := view.Pull.Labels.Nodes
	for _, label := range present {
		if !notes.HasName(wanted, label.Name) {
			remove = append(remove, label.ID)
		}
	}
	for _, name := range without(slices.Concat(wanted, retracted), gh.Names(present)...) {
		label, err := r.label(ctx, view, name)
		if gh.IsRefusal(err) {
			r.refusal, r.uncreated = err, append(r.uncreated, name)
			continue
		}
		if err != nil {
			return nil, err
		}
		add = append(add, label.ID)
		if slices.Contains(retracted, name) {
			remove = append(remove, label.ID)
		}
	}
	var writes []gh.Mutation
	if add != nil {
		writes = append(writes, gh.AddLabels(view.Pull.ID, add))
	}
	if remove != nil {
		writes = append(writes, gh.RemoveLabels(view.Pull.ID, remove))
	}
	return writes, nil
}

// label finds one of the repository's labels, or creates it.
func (r *run) label(ctx context.Context, view *gh.PullView, name string) (gh.Label, error) {
	if i := slices.IndexFunc(view.Labels.Nodes, func(l gh.Label) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
		return view.Labels.Nodes[i], nil
	}
	if view.ShowsLabels(name) {
		return r.github.CreateLabel(ctx, name)
	}
	if err := r.github.AllLabels(ctx, view); err != nil {
		return gh.Label{}, err
	}
	return r.label(ctx, view, name)
}
