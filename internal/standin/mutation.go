package standin

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"
	"time"
)

// GitHub's limits on what is written, in characters unless named otherwise.
const (
	maxTitle       = 256
	maxBody        = 65_536
	maxCheckBytes  = 65_535
	maxAnnotations = 50
	maxReleaseBody = 125_000
)

func (c *call) mutate(name string, a args) value {
	run := map[string]func(args) (fields, *problem){
		"createCheckRun":            c.createCheckRun,
		"addComment":                c.addComment,
		"updateIssueComment":        c.updateComment,
		"deleteIssueComment":        c.deleteComment,
		"addLabelsToLabelable":      func(in args) (fields, *problem) { return c.setLabels(in, true) },
		"removeLabelsFromLabelable": func(in args) (fields, *problem) { return c.setLabels(in, false) },
		"createLabel":               c.createLabel,
		"updatePullRequest":         c.updatePull,
		"createPullRequest":         c.createPull,
		"createCommitOnBranch":      c.createCommitOnBranch,
		"createRef":                 c.createRef,
	}[name]
	if run == nil {
		return unknownField{}
	}
	in := a.input("input")
	payload, refused := run(in)
	if refused != nil {
		return refused
	}
	return object{typeName: "Payload", fields: payload.with(fields{"clientMutationId": in["clientMutationId"]})}
}

// homed is a node that belongs to a repository.
type homed interface{ home() *Repo }

func (r *Repo) home() *Repo       { return r }
func (p *Pull) home() *Repo       { return p.repo }
func (l *label) home() *Repo      { return l.repo }
func (n commentNode) home() *Repo { return n.pull.repo }

// target finds the node that a mutation is about, if the caller may change it.
func target[T homed](c *call, id string, need permission) (T, *problem) {
	n, ok := c.hub.nodes[id].(T)
	if !ok || !c.sees(n.home()) {
		return n, noNode(id)
	}
	return n, c.refusal(n.home(), need)
}

func (c *call) createCheckRun(in args) (fields, *problem) {
	r, refused := target[*Repo](c, in.text("repositoryId"), writeChecks)
	if refused != nil {
		return nil, refused
	}
	k, output := r.commitIDs[in.text("headSha")], in.input("output")
	run := Check{
		ID: c.hub.identify("CR").id, Name: in.text("name"), HeadSHA: in.text("headSha"), At: time.Now(),
		Status:     choose(in.has("conclusion"), "completed", strings.ToLower(cmp.Or(in.text("status"), "queued"))),
		Conclusion: strings.ToLower(in.text("conclusion")), ExternalID: in.text("externalId"), DetailsURL: in.text("detailsUrl"),
		Title: output.text("title"), Summary: output.text("summary"), Text: output.text("text"),
	}
	for _, a := range output.inputs("annotations") {
		run.Annotations = append(run.Annotations, Annotation{a.text("path"), a.input("location").number("startLine"), a.text("message")})
	}
	switch {
	case c.installation == nil:
		return nil, forbidden("You must authenticate via a GitHub App.")
	case k == nil:
		return nil, invalid("No commit found for SHA: %s", run.HeadSHA)
	case run.Name == "" || run.Status == "completed" && run.Conclusion == "":
		return nil, invalid("A check run needs a name, and a conclusion once it is completed.")
	case len(run.Summary) > maxCheckBytes || len(run.Text) > maxCheckBytes:
		return nil, invalid("Only %d characters are allowed.", maxCheckBytes)
	case len(run.Annotations) > maxAnnotations:
		return nil, invalid("No more than %d annotations are allowed.", maxAnnotations)
	}
	k.checks = append(k.checks, run)
	r.emitCheckRun(c.actor(), "created", k, run)
	if run.Status == "completed" {
		r.emitCheckRun(c.actor(), "completed", k, run)
	}
	return fields{"checkRun": c.checkView(r, run)}, nil
}

func unfitComment(body string) *problem {
	if strings.TrimSpace(body) == "" {
		return invalid("Body cannot be blank")
	}
	return tooLong("Body", body, maxBody)
}

func (c *call) addComment(in args) (fields, *problem) {
	p, refused := target[*Pull](c, in.text("subjectId"), writePulls)
	if refused = cmp.Or(refused, unfitComment(in.text("body"))); refused != nil {
		return nil, refused
	}
	if p.locked {
		return nil, invalid("Unable to create comment because issue is locked.")
	}
	edge := fields{"node": c.commentView(p, p.addComment(c.actor(), in.text("body")))}
	return fields{"commentEdge": object{typeName: "Edge", fields: edge}, "subject": c.pullView(p)}, nil
}

func (c *call) updateComment(in args) (fields, *problem) {
	n, refused := target[commentNode](c, in.text("id"), writePulls)
	if refused = cmp.Or(refused, unfitComment(in.text("body"))); refused != nil {
		return nil, refused
	}
	return fields{"issueComment": c.commentView(n.pull, n.pull.editComment(c.actor(), n.id, in.text("body")))}, nil
}

func (c *call) deleteComment(in args) (fields, *problem) {
	n, refused := target[commentNode](c, in.text("id"), writePulls)
	if refused == nil {
		n.pull.deleteComment(c.actor(), n.id)
	}
	return fields{}, refused
}

func (c *call) setLabels(in args, on bool) (fields, *problem) {
	p, refused := target[*Pull](c, in.text("labelableId"), writePulls)
	if refused != nil {
		return nil, refused
	}
	var labels []*label
	for _, id := range in.texts("labelIds") {
		l, refused := target[*label](c, id, writePulls)
		if refused != nil || l.repo != p.repo {
			return nil, noNode(id)
		}
		labels = append(labels, l)
	}
	for _, l := range labels {
		p.setLabel(c.actor(), l, on)
	}
	return fields{"labelable": c.pullView(p)}, nil
}

func (c *call) createLabel(in args) (fields, *problem) {
	r, refused := target[*Repo](c, in.text("repositoryId"), writePulls)
	if refused != nil {
		return nil, refused
	}
	l, refused := r.createLabel(c.actor(), in.text("name"), in.text("color"), in.text("description"))
	return fields{"label": l.view(c)}, refused
}

func unfitPull(in args) *problem {
	return cmp.Or(tooLong("Title", in.text("title"), maxTitle), tooLong("Body", in.text("body"), maxBody))
}

func (c *call) updatePull(in args) (fields, *problem) {
	p, refused := target[*Pull](c, in.text("pullRequestId"), writePulls)
	if refused = cmp.Or(refused, unfitPull(in)); refused != nil {
		return nil, refused
	}
	if in.has("title") {
		p.retitle(c.actor(), in.text("title"))
	}
	if in.has("body") {
		p.edit(c.actor(), in.text("body"))
	}
	return fields{"pullRequest": c.pullView(p)}, nil
}

func (c *call) createPull(in args) (fields, *problem) {
	r, refused := target[*Repo](c, in.text("repositoryId"), writePulls)
	if refused = cmp.Or(refused, unfitPull(in)); refused != nil {
		return nil, refused
	}
	spec := Proposal{
		Title: in.text("title"), Body: in.text("body"), Draft: in["draft"] == true,
		Base: strings.TrimPrefix(in.text("baseRefName"), heads), Head: strings.TrimPrefix(in.text("headRefName"), heads),
	}
	base, head := r.tip(spec.Base), r.tip(spec.Head)
	switch {
	case base == nil || head == nil:
		return nil, invalid("Head ref must be a branch, Base ref must be a branch")
	case r.contains(base, head):
		return nil, invalid("No commits between %s and %s", spec.Base, spec.Head)
	case find(r.pullsFrom[spec.Head], func(p *Pull) bool { return p.state == Open && p.base == spec.Base }) != nil:
		return nil, invalid("A pull request already exists for %s:%s.", r.owner.login, spec.Head)
	}
	return fields{"pullRequest": c.pullView(r.open(c.actor(), spec, head))}, nil
}

func (c *call) createRef(in args) (fields, *problem) {
	r, refused := target[*Repo](c, in.text("repositoryId"), writeContents)
	if refused != nil {
		return nil, refused
	}
	refused = r.createRef(c.actor(), in.text("name"), in.text("oid"))
	return fields{"ref": c.refView(r, r.refs[in.text("name")], "")}, refused
}

func (c *call) createCommitOnBranch(in args) (fields, *problem) {
	fullName, branch := in.input("branch").text("repositoryNameWithOwner"), in.input("branch").text("branchName")
	r := c.hub.repoNamed(fullName)
	if !c.sees(r) {
		return nil, noRepository(fullName)
	}
	if refused := c.refusal(r, writeContents); refused != nil {
		return nil, refused
	}
	branch = strings.TrimPrefix(branch, heads)
	tip, expected := r.tip(branch), in.text("expectedHeadOid")
	if tip == nil {
		return nil, notFound("Could not resolve to a Ref named '%s'.", heads+branch)
	}
	if tip.oid != expected {
		return nil, &problem{kind: "STALE_DATA", message: fmt.Sprintf("Expected branch to point to %q but it did not. Pull and try again.", expected)}
	}
	edits, refused := r.fileChanges(tip, in.input("fileChanges"))
	if refused != nil {
		return nil, refused
	}
	message := strings.TrimSpace(in.input("message").text("headline") + "\n\n" + in.input("message").text("body"))
	k := r.putCommit(c.actor(), message, edits, tip)
	refused = r.writeRef(c.actor(), heads+branch, k)
	return fields{"commit": c.commitView(r, k), "ref": c.refView(r, r.refs[heads+branch], "")}, refused
}

func (r *Repo) fileChanges(tip *commit, in args) (tree, *problem) {
	edits := tree{}
	for _, file := range in.inputs("additions") {
		data, err := base64.StdEncoding.DecodeString(file.text("contents"))
		if err != nil {
			return nil, invalid("Invalid Base64 in %s", file.text("path"))
		}
		edits[file.text("path")] = r.putBlob(string(data))
	}
	for _, file := range in.inputs("deletions") {
		if tip.file(file.text("path")) == nil {
			return nil, invalid("A path was requested for deletion which does not exist as of commit oid `%s`", tip.oid)
		}
		edits[file.text("path")] = nil
	}
	if len(edits) != len(in.list("additions"))+len(in.list("deletions")) {
		return nil, invalid("File paths must be unique")
	}
	return edits, nil
}
