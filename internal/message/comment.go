package message

import (
	"fmt"
	"strconv"
	"strings"

	"relnote/internal/command"
	"relnote/internal/verdict"
)

// Markers open relnote's comments, where no echoed text can stand.
const (
	statusMarker = "<!-- relnote:status -->"
	replyMarker  = "<!-- relnote:reply "
	markerEnd    = " -->"
)

// Comment words the one comment that stands on a failing pull request.
func Comment(v verdict.Verdict) string {
	var p page
	p.say("Thanks for the pull request! Here is what is left to do for the release notes. This comment goes away once that is done.")
	p.problems(v)
	p.refusedLines(v)
	p.configInForce(v)
	return statusMarker + "\n" + p.String()
}

// IsStatusComment reports whether body has the marker of Comment. Anyone can copy that, so check the author too.
func IsStatusComment(body string) bool { return strings.HasPrefix(body, statusMarker) }

// Reply answers the refused commands of one comment, or with a commentID of 0 those of the description.
func Reply(commentID int64, login string, refusals []command.Refusal) string {
	var p page
	what := "This command"
	if len(refusals) > 1 {
		what = "These commands"
	}
	where := "by " + code(login)
	if commentID == 0 {
		where = "in the description"
	}
	p.say("%s %s had no effect:", what, where)
	p.refusals(refusals)
	return fmt.Sprintf("%s%d%s\n%s", replyMarker, commentID, markerEnd, p.String())
}

// RepliesTo returns the comment that a Reply answers.
func RepliesTo(body string) (commentID int64, ok bool) {
	rest, ok := strings.CutPrefix(body, replyMarker)
	id, _, _ := strings.Cut(rest, markerEnd)
	commentID, err := strconv.ParseInt(id, 10, 64)
	return commentID, ok && err == nil
}

func (p *page) refusals(refusals []command.Refusal) {
	var items []string
	for _, refusal := range refusals {
		items = append(items, code(refusal.Command)+": "+echo(refusal.Reason))
	}
	p.bullets(items)
}
