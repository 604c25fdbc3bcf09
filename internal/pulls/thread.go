package pulls

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"relnote/internal/command"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/message"
	"relnote/internal/store"
)

const (
	// maxReplies is how many replies to refused commands a pull request gets. Later ones rewrite the last.
	maxReplies = 3
	// bodyID stands for the body where a comment's id is due.
	bodyID = 0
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
	settled := !wanted && r.last != nil && r.last.Comment == "" && r.last.Fingerprint != ""
	if len(j.plan.Refusals) > 0 || !settled && len(r.statusComments(p)) == 0 {
		if err := r.github.AllComments(ctx, p); err != nil {
			return thread{}, err
		}
	}
	var t thread
	if p.Locked { // GitHub would refuse, and the check says the same
		return t, nil
	}
	replies, doubles := r.replies(p)
	for _, comment := range doubles {
		t.writes = append(t.writes, gh.DeleteComment(comment.ID))
	}
	r.answerBody(ctx, &t, p, j, replies[bodyID], now)
	if r.refusal == nil { // A comment with a reply would not be heard on the next try.
		r.answerComments(ctx, &t, p, j.plan.Refusals, replies)
	}

	existing := r.statusComments(p)
	if r.last != nil && r.last.Comment != "" && time.Since(r.last.Commented) < commentLag && len(existing) == 0 {
		existing = []gh.Comment{{ID: r.last.Comment}}
	}
	if wanted && len(existing) > 0 {
		now.Comment = existing[0].ID
		if r.last != nil {
			now.Commented = r.last.Commented
		}
		t.reword(existing[0], message.Comment(j.Verdict))
		existing = existing[1:] // what a lost reply doubled
	} else if wanted && p.Open() && !p.IsDraft {
		t.startsComment = now.Live && r.add(ctx, &t, p, message.Comment(j.Verdict))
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

func (t *thread) reword(comment gh.Comment, text string) {
	if strings.TrimSpace(text) != strings.TrimSpace(comment.Body) {
		t.writes = append(t.writes, gh.UpdateComment(comment.ID, text))
	}
}

// replies returns relnote's replies by the comment that they answer, and those that a lost response doubled.
func (r *run) replies(p *gh.PullRequest) (replies map[int64]gh.Comment, doubles []gh.Comment) {
	replies = map[int64]gh.Comment{}
	for _, c := range p.Comments.Nodes {
		switch to, ok := message.RepliesTo(c.Body); {
		case !ok || c.Author.Login() != r.app:
		case replies[to].ID != "":
			doubles = append(doubles, c)
		default:
			replies[to] = c
		}
	}
	return replies, doubles
}

// answerBody keeps one reply to the body's refused lines while the pull request passes. A failing one's comment names them.
func (r *run) answerBody(ctx context.Context, t *thread, p *gh.PullRequest, j judged, reply gh.Comment, now *store.CheckedPull) {
	if !j.Pass() || len(j.Refusals) == 0 {
		if reply.ID != "" && p.Open() {
			t.writes = append(t.writes, gh.DeleteComment(reply.ID))
		}
		return
	}
	text := message.Reply(bodyID, j.Author, j.Refusals)
	switch {
	case reply.ID != "":
		t.reword(reply, text)
	case r.last != nil && time.Since(r.last.BodyAnswered) < commentLag:
		now.BodyAnswered = r.last.BodyAnswered
	case now.Live && !p.IsDraft && r.add(ctx, t, p, text):
		now.BodyAnswered = time.Now()
	case t.postponed != nil:
		now.OwesComment = true
	}
}

// answerComments gives each comment with a refused command one reply, which follows the comment's edits.
func (r *run) answerComments(ctx context.Context, t *thread, p *gh.PullRequest, refusals []command.Refusal, replies map[int64]gh.Comment) {
	byComment := map[int64][]command.Refusal{}
	for _, refusal := range refusals {
		if id := refusal.CommentID; id != bodyID {
			byComment[id] = append(byComment[id], refusal)
		}
	}
	text := func(id int64) string { return message.Reply(id, byComment[id][0].Login, byComment[id]) }
	var pending []int64
	for _, id := range slices.Sorted(maps.Keys(byComment)) {
		if reply, answered := replies[id]; !answered {
			pending = append(pending, id)
		} else if slices.ContainsFunc(r.todo.comments, func(c job.Comment) bool { return c.ID == id && c.Edited }) {
			t.reword(reply, text(id))
		}
	}
	answered := slices.DeleteFunc(slices.Collect(maps.Keys(replies)), func(id int64) bool { return id == bodyID })
	if room := maxReplies - len(answered); room > 0 {
		for _, id := range pending[max(0, len(pending)-room):] {
			r.add(ctx, t, p, text(id))
		}
	} else if len(pending) > 0 && slices.Max(pending) > slices.Max(answered) {
		t.reword(replies[slices.Max(answered)], text(slices.Max(pending)))
	}
}
