package standin

import (
	"fmt"
	"time"

	"github.com/google/go-github/v56/github"
)

// Method is a way to merge.
type Method int

// GitHub's three ways to merge.
const (
	Squash Method = iota
	MergeCommit
	Rebase
)

// Merge merges the pull request whatever its checks say, and returns the SHA of its merge commit.
func (p *Pull) Merge(by string, method Method) string {
	who, unlock := p.act(by)
	defer unlock()
	p.mustBe(Open)
	tip := p.land(who, method)
	p.claim(p.repo.between(p.baseCommit(), tip))
	p.close(who, tip)
	p.repo.moveRef(who, &ref{name: heads + p.base, commit: tip})
	return tip.oid
}

// land makes the commits that put the pull request on top of its base.
func (p *Pull) land(by *account, method Method) *commit {
	r, tip, commits := p.repo, p.baseCommit(), p.commits()
	if len(commits) == 0 {
		misuse("#%d has nothing to merge", p.Number)
	}
	switch method {
	case MergeCommit:
		message := fmt.Sprintf("Merge pull request #%d from %s/%s\n\n%s", p.Number, p.headOwner().login, p.headBranch, p.title)
		return r.putCommit(by, message, editsOf(netChanges(commits)), tip, p.head)
	case Rebase:
		for _, c := range filter(commits, isPlain) {
			tip = r.putCommit(c.author, c.message, editsOf(c.changes), tip)
		}
		return tip
	default:
		return r.putCommit(p.author, fmt.Sprintf("%s (#%d)", p.title, p.Number), editsOf(netChanges(commits)), tip)
	}
}

func (p *Pull) headOwner() *account { return choose(p.fork, p.author, p.repo.owner) }

// Close closes the pull request without merging it.
func (p *Pull) Close(by string) {
	who, unlock := p.act(by)
	defer unlock()
	p.mustBe(Open)
	p.close(who, nil)
}

func (p *Pull) close(by *account, mergeCommit *commit) {
	p.touch()
	p.state, p.closedAt, p.baseAtClose = Closed, p.updatedAt, p.baseCommit()
	if mergeCommit != nil {
		p.state, p.mergeCommit, p.mergedBy = Merged, mergeCommit, by
	}
	p.emit(by, "closed", event{})
}

func (p *Pull) mergedAt() time.Time { return choose(p.state == Merged, p.closedAt, time.Time{}) }

// Reopen undoes Close.
func (p *Pull) Reopen(by string) {
	who, unlock := p.act(by)
	defer unlock()
	p.mustBe(Closed)
	p.touch()
	p.state, p.closedAt, p.baseAtClose = Open, time.Time{}, nil
	p.emit(who, "reopened", event{})
}

// Enqueue adds the pull request to the merge queue, and returns the SHA that wants a check.
func (p *Pull) Enqueue(by string) string {
	who, unlock := p.act(by)
	defer unlock()
	p.mustBe(Open)
	r, base, c := p.repo, p.baseCommit(), p.land(who, MergeCommit)
	name := fmt.Sprintf("%sgh-readonly-queue/%s/pr-%d-%s", heads, p.base, p.Number, base.oid)
	p.emit(who, "enqueued", event{})
	r.moveRef(who, &ref{name: name, commit: c})
	r.emit("merge_group", who, func() event {
		return event{Action: "checks_requested", MergeGroup: &github.MergeGroup{
			HeadSHA: &c.oid, HeadRef: &name, BaseSHA: &base.oid, BaseRef: new(heads + p.base),
		}}
	})
	return c.oid
}

// Rerun presses "Re-run" on the head commit's latest check run.
func (p *Pull) Rerun(by string) {
	who, unlock := p.act(by)
	defer unlock()
	p.repo.emitCheckRun(who, "rerequested", p.head, p.mustCheck())
}

// RerunSuite presses "Re-run all checks".
func (p *Pull) RerunSuite(by string) {
	who, unlock := p.act(by)
	defer unlock()
	p.repo.emit("check_suite", who, func() event {
		return event{Action: "rerequested", CheckSuite: p.repo.suiteJSON(p.head)}
	})
}

func (p *Pull) mustCheck() Check {
	check, ok := p.head.latestCheck()
	if !ok {
		misuse("#%d has no check to re-run", p.Number)
	}
	return check
}
