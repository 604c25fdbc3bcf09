package demo

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"relnote/internal/stage"
	"relnote/internal/standin"
)

// play is the story in progress. What it shows is read back from the stand-in.
// The first thing amiss is kept in err, and ends the story after its scene.
type play struct {
	stage *stage.Stage
	repo  *standin.Repo
	out   io.Writer
	err   error
}

type scene struct {
	title string
	act   func(context.Context, *play)
}

func (p *play) tell(ctx context.Context, scenes []scene) error {
	fmt.Fprintf(p.out, "This is the real relnote server, working on %s in a local stand-in for GitHub.\n", p.repo.FullName())
	p.settle(ctx)
	for i := 0; i < len(scenes) && p.err == nil; i++ {
		fmt.Fprintf(p.out, "\n%d. %s\n", i+1, scenes[i].title)
		scenes[i].act(ctx, p)
	}
	return p.err
}

func (p *play) settle(ctx context.Context) {
	if p.err == nil {
		p.err = settle(ctx, p.stage)
	}
}

func settle(ctx context.Context, s *stage.Stage) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.Settle(ctx)
}

// expect reports whether the story is still on course.
func (p *play) expect(ok bool, format string, args ...any) bool {
	if !ok && p.err == nil {
		p.err = fmt.Errorf("%w: expected "+format, append([]any{ErrAmiss}, args...)...)
	}
	return p.err == nil
}

func (p *play) say(format string, args ...any) {
	if p.err == nil {
		fmt.Fprintf(p.out, "   "+format+"\n", args...)
	}
}

// quote prints Markdown as GitHub would show it: links as their text, and without HTML comments.
func (p *play) quote(markdown string) {
	markdown = regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAllString(markdown, "")
	markdown = regexp.MustCompile(`\[([^][]*)\]\(http[^)]*\)`).ReplaceAllString(markdown, "$1")
	for line := range strings.SplitSeq(strings.TrimSpace(markdown), "\n") {
		p.say("%s", strings.TrimRight("  │ "+line, " "))
	}
}

func (p *play) open(ctx context.Context, proposal standin.Proposal) *standin.Pull {
	pr := p.repo.Open(proposal)
	p.say("%s opens #%d, %q.", pr.Author(), pr.Number, pr.Title())
	p.settle(ctx)
	return pr
}

func (p *play) showCheck(pr *standin.Pull, conclusion string) standin.Check {
	check, _ := pr.Check()
	p.expect(check.Conclusion == conclusion, "the check of #%d to be %s, not %q", pr.Number, conclusion, check.Conclusion)
	mark := "✗"
	if check.Conclusion == "success" {
		mark = "✓"
		p.expect(len(pr.AppComments()) == 0, "no comment of relnote's on #%d", pr.Number)
	}
	p.say("%s %s: %s", mark, check.Name, check.Title)
	return check
}

func (p *play) showComment(pr *standin.Pull) {
	if comments := pr.AppComments(); p.expect(len(comments) == 1, "one comment on #%d, not %d", pr.Number, len(comments)) {
		p.say("%s comments:", comments[0].Author)
		p.quote(comments[0].Body)
	}
}

// merge merges, and shows where the pull request then stands in the release's draft: under heading, or nowhere if that is "".
func (p *play) merge(ctx context.Context, pr *standin.Pull, release, heading string) {
	pr.Merge(maintainer, standin.Squash)
	p.settle(ctx)
	found := headingOf(p.draft(release), pr.Number)
	p.expect(found == heading, "#%d under %q in the draft of %s, not under %q", pr.Number, heading, release, found)
	if found == "" {
		p.say("Merged. It adds nothing to the draft.")
	} else {
		p.say("Merged. It stands under %q in %s.", found, draftPath(release))
	}
}

func draftPath(release string) string { return "release-notes/" + release + ".md" }

func (p *play) draft(release string) string {
	text, _ := p.repo.File(drafts, draftPath(release))
	return text
}

// headingOf returns the heading above a pull request's entry, or "" if it has none.
func headingOf(draft string, number int) string {
	heading := ""
	for line := range strings.Lines(draft) {
		// The urgent notes have a second heading, in brackets.
		if title := strings.Trim(line, "# \n"); strings.HasPrefix(line, "#") && !strings.HasPrefix(title, "(") {
			heading = title
		}
		if strings.Contains(line, fmt.Sprintf("([#%d](", number)) {
			return heading
		}
	}
	return ""
}
