package pulls

import (
	"context"
	"slices"
	"strings"
	"time"

	"relnote/internal/command"
	"relnote/internal/gh"
	"relnote/internal/message"
	"relnote/internal/store"
)

const (
	// maxReplies is how many replies to refused commands a pull request gets. Later ones rewrite the last.
	maxReplies = 3
	// commentLag is how long a comment that relnote made is taken to exist though reads do not show it.
	commentLag = 30 * time.Second
)

// thread is what must change among a pull request's comments.
type thread struct {
	writes []gh.Mutation
	// startsComment is set if the last write creates the status comment.
	startsComment bool
	// postponed is the pacer's error where a new comment has to wait.
	postponed error
}

func (r *run) thread(ctx context.Context, p *gh.PullRequest, j judged, now *store.CheckedPull) (thread, error) {
	wanted := !j.Pass() && r.project.Config.Report.Comment()
	refused := slices.ContainsFunc(j.plan.Refusals, func(refusal command.Refusal) bool { return refusal.CommentID != 0 })
	settled := !wanted && r.last != nil && r.last.Comment == "" && r.last.Fingerprint != ""
	if refused || !settled && len(r.statusComments(p)) == 0 {
		if err := r.github.AllComments(ctx, p); err != nil {
			return thread{}, err
		}
	}
	var t thread
	if p.Locked { // GitHub would refuse, and the check says the same
		return t, nil
	}
	r.reply(ctx, &t, p, j.plan.Refusals)

	existing := r.statusComments(p)
	if r.last != nil && r.last.Comment != "" && time.Since(r.last.Commented) < commentLag && len(existing) == 0 {
		existing = []gh.Comment{{ID: r.last.Comment}}
	}
	if wanted && len(existing) > 0 {
		now.Comment = existing[0].ID
		if r.last != nil {
			now.Commented = r.last.Commented
		}
		if text := message.Comment(j.Verdict); strings.TrimSpace(text) != strings.TrimSpace(existing[0].Body) {
			t.writes = append(t.writes, gh.UpdateComment(existing[0].ID, text))
		}
		existing = existing[1:] // what a lost reply doubled
	} else if wanted && p.Open() && !p.IsDraft {
		t.startsComment = r.todo.live && r.add(ctx, &t, p, message.Comment(j.Verdict))
		now.OwesComment = !t.startsComment
	}
	for _, comment := range existing {
		t.writes = append(t.writes, gh.DeleteComment(comment.ID))
	}
	return t, nil
}

func (r *run) statusComments(p *gh.PullRequest) []gh.Comment {
	return slices.DeleteFunc(slices.Clone(p.Comments.Nodes), func(c gh.Comment) bool { return c.Author.Login() != r.app || !message.IsStatusComment(c.Body) })
}

// add adds a comment if the pace allows one. The check never waits for that.
func (r *run) add(ctx context.Context, t *thread, p *gh.PullRequest, text string) bool {
	if err := r.env.Pacer(r.origin.Installation).Content(ctx); err != nil {
		t.postponed = err
		return false
	}
	t.writes = append(t.writes, gh.AddComment(p.ID, text))
	return true
}

// reply answers each comment with a refused command once.
func (r *run) reply(ctx context.Context, t *thread, p *gh.PullRequest, refusals []command.Refusal) {
	var answered []int64
	var lastReply gh.Comment
	for _, c := range p.Comments.Nodes {
		switch to, ok := message.RepliesTo(c.Body); {
		case !ok || c.Author.Login() != r.app:
		case slices.Contains(answered, to): // a lost reply doubled it
			t.writes = append(t.writes, gh.DeleteComment(c.ID))
		default:
			answered, lastReply = append(answered, to), c
		}
	}
	byComment := map[int64][]command.Refusal{}
	var pending []int64
	for _, refusal := range refusals {
		if id := refusal.CommentID; id != 0 && !slices.Contains(answered, id) {
			byComment[id], pending = append(byComment[id], refusal), appendOnce(pending, id)
		}
	}
	text := func(id int64) string { return message.Reply(id, byComment[id][0].Login, byComment[id]) }
	room := maxReplies - len(answered)
	if room > 0 {
		for _, id := range pending[max(0, len(pending)-room):] {
			r.add(ctx, t, p, text(id))
		}
	} else if len(pending) > 0 && slices.Max(pending) > slices.Max(answered) {
		t.writes = append(t.writes, gh.UpdateComment(lastReply.ID, text(slices.Max(pending))))
	}
}
