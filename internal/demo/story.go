package demo

import (
	"context"
	"io"
	"strings"

	"relnote/internal/standin"
	"relnote/notes"
)

const (
	upcoming, afterwards = "v1.5.0", "v1.6.0"
	bugs, features       = "Bug or Regression", "Feature"

	crashNote     = "Fixed a crash on start."
	crashReworded = "Fixed a crash on start when the cache was empty."
)

var story = []scene{
	{"A pull request without a note fails, until it has one", missingNote},
	{"A contributor from a fork gets to green with one comment", commandFromFork},
	{"A change that users will not notice says NONE", noNote},
	{"A hand edit survives a merge with an action-required note", handEdit},
	{"A tag closes the release", tagRelease},
	{"The draft", showDraft},
}

func missingNote(ctx context.Context, p *play) {
	pr := p.open(ctx, standin.Proposal{Author: maintainer, Title: "Check the cache for nil", Labels: []string{"kind/bug"}})
	p.showCheck(pr, "failure")
	p.showComment(pr)

	pr.Edit(maintainer, block(crashNote))
	p.say("%s adds the note %q", maintainer, crashNote)
	p.settle(ctx)
	p.showCheck(pr, "success")
	p.say("relnote has deleted its comment.")
	p.merge(ctx, pr, upcoming, bugs)
}

func commandFromFork(ctx context.Context, p *play) {
	const command = "/kind feature"
	pr := p.open(ctx, standin.Proposal{Author: contributor, Fork: true, Title: "Export as CSV", Body: block("Added `widget export --csv`.")})
	p.showCheck(pr, "failure")

	pr.Comment(contributor, command)
	p.settle(ctx)
	p.say("%s, who may not set labels, comments %q. relnote sets %s.", contributor, command, strings.Join(pr.Labels(), ", "))
	p.quote(p.showCheck(pr, "success").Summary)
	p.merge(ctx, pr, upcoming, features)
}

func noNote(ctx context.Context, p *play) {
	pr := p.open(ctx, standin.Proposal{Author: contributor, Fork: true, Title: "Update x/net", Body: "/kind cleanup\n\n" + block("NONE"), Files: goMod("v0.31.0")})
	p.showCheck(pr, "success")
	p.merge(ctx, pr, upcoming, "")
}

func handEdit(ctx context.Context, p *play) {
	p.repo.Commit(maintainer, drafts, "Reword a note", standin.Files{draftPath(upcoming): strings.Replace(p.draft(upcoming), crashNote, crashReworded, 1)})
	p.say("%s edits the draft like any file, and rewords #1.", maintainer)

	pr := p.open(ctx, standin.Proposal{
		Author: maintainer, Title: "Remove --old", Labels: []string{"kind/cleanup", "sig/cli"},
		Body: block("Removed `--old`. Action required: use `--new`."),
	})
	p.showCheck(pr, "success")
	p.merge(ctx, pr, upcoming, notes.UrgentHeading)
	p.expect(strings.Contains(p.draft(upcoming), crashReworded), "the rewording to survive")
	p.say("#1 still reads %q", crashReworded)
}

func tagRelease(ctx context.Context, p *play) {
	p.repo.Publish(maintainer, standin.Release{Tag: upcoming})
	p.settle(ctx)
	p.expect(strings.Contains(p.repo.ReleaseBody(upcoming), crashReworded), "the Release of %s to hold the edited draft", upcoming)
	p.say("%s tags %s and publishes an empty Release. relnote fills it from the draft.", maintainer, upcoming)

	pr := p.open(ctx, standin.Proposal{Author: contributor, Fork: true, Title: "Add a dry run", Body: "/kind feature\n\n" + block("Added `widget sync --dry-run`.")})
	p.showCheck(pr, "success")
	p.merge(ctx, pr, afterwards, features)
	p.expect(headingOf(p.draft(upcoming), pr.Number) == "", "%s to be closed to #%d", upcoming, pr.Number)
}

func showDraft(_ context.Context, p *play) {
	p.say("%s on the branch %s, with links shown as their text:", draftPath(upcoming), drafts)
	p.quote(p.draft(upcoming))
}

// leaveWorkToReview quietly gives the next release one of each thing that the pages show.
func (p *play) leaveWorkToReview(ctx context.Context) error {
	p.out = io.Discard
	merge := func(title, body string, labels ...string) *standin.Pull {
		pr := p.repo.Open(standin.Proposal{Author: contributor, Fork: true, Title: title, Body: body, Labels: labels})
		pr.Merge(maintainer, standin.Squash)
		return pr
	}
	merge("Retry uploads", block("this PR fixes uploads that time out"), "kind/bug", "sig/storage")
	merge("Keep the column order", block("Exports keep their column order."), "kind/bug", "sig/cli")
	merge("Deprecate the v1 cache", block("Deprecated the v1 cache format. Action required: run `widget cache migrate`."), "kind/deprecation", "sig/storage")
	merge("Speed up listing", block("`widget list` is faster on large folders."))
	merge("Change the default timeout", "This was merged without a note.", "kind/cleanup")
	late := merge("Add shell completion", block("Added shell completion."), "kind/feature", "sig/cli")
	p.settle(ctx)
	late.Edit(contributor, block("Added shell completion for Bash, Zsh and fish."))
	failing := p.open(ctx, standin.Proposal{Author: contributor, Fork: true, Title: "Support proxies", Body: block("TODO")})
	p.showCheck(failing, "failure")
	p.expect(headingOf(p.draft(afterwards), late.Number) == features, "#%d in the draft of %s", late.Number, afterwards)
	return p.err
}
