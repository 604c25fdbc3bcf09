package standin_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/standin"
)

func TestAliasesFragmentsDirectivesAndPartialErrors(t *testing.T) {
	w := newWorld(t)
	w.repo.Open(standin.Proposal{Author: "dependabot[bot]", Title: "Bump"})
	w.repo.Open(standin.Proposal{Author: "leaver"})
	w.DeleteAccount("leaver")
	got := w.graphQL(`query($n: Int = 1, $on: Boolean!) { repository(owner: "Example", name: "widget") {
		a: pullRequest(number: $n) { ...Who title @include(if: $on) body @skip(if: $on) author { login } }
		b: pullRequest(number: 2) { ...Who }
		c: pullRequest(number: 3) { title }
	} } fragment Who on PullRequest { author { __typename } }`, map[string]any{"on": true})
	assert.JSONEq(t, `{"data": {"repository": {
		"a": {"author": {"__typename": "Bot", "login": "dependabot"}, "title": "Bump"}, "b": {"author": null}, "c": null}},
		"errors": [{"type": "NOT_FOUND", "path": ["repository", "c"], "message": "Could not resolve to a PullRequest with the number of 3."}]}`, got)
	assert.Len(t, w.Requests(), 1, "the token request is not counted")
}

func TestUnknownFieldIsRefusedAndRecorded(t *testing.T) {
	w := newWorld(t)
	assert.NotContains(t, w.graphQL(`{ viewer { login shoeSize } }`, nil), `"data"`)
	assert.Equal(t, []string{"field 'shoeSize' doesn't exist on type 'User'"}, w.Unserved())
}

func TestPagingSurvivesAnUpdate(t *testing.T) {
	w := newWorld(t)
	for range 4 {
		w.repo.Open(standin.Proposal{})
	}
	const list = `page: pullRequests(first: 2, after: %q, orderBy: {field: UPDATED_AT, direction: DESC})`
	var first struct {
		Page struct{ PageInfo struct{ EndCursor string } }
	}
	require.NoError(t, json.Unmarshal([]byte(w.read(fmt.Sprintf(list, "")+`{ pageInfo { endCursor } }`)), &first))
	w.repo.Pull(1).Comment("maintainer", "Thanks.")
	assert.JSONEq(t, `{"page": {"nodes": [{"number": 2}], "pageInfo": {"hasNextPage": false}}}`,
		w.read(fmt.Sprintf(list, first.Page.PageInfo.EndCursor)+`{ nodes { number } pageInfo { hasNextPage } }`))
}

func TestBlobsHaveGitsIDsAndAreCut(t *testing.T) {
	w := newWorld(t)
	w.repo.Commit("maintainer", "main", "Add", standin.Files{"d/hello": "hello\n", "d/e/big": strings.Repeat("x", 512_001)})
	assert.JSONEq(t, `{"small": {"oid": "ce013625030ba8dba906f756967f9e9ca394464a"}, "big": {"isTruncated": true}, "none": null,
		"dir": {"entries": [{"name": "e", "type": "tree"}, {"name": "hello", "type": "blob"}]}}`,
		w.read(`small: object(expression: "HEAD:d/hello") { oid } big: object(expression: "main:d/e/big") { ... on Blob { isTruncated } }
			none: object(expression: "main~1:d") { oid } dir: object(expression: "main:d") { ... on Tree { entries { name type } } }`))
}

func TestMergesLandAndTagsContainThem(t *testing.T) {
	for method, commits := range map[standin.Method]int{standin.Squash: 1, standin.MergeCommit: 3, standin.Rebase: 2} {
		w := newWorld(t)
		p := w.repo.Open(standin.Proposal{Fork: true, Files: standin.Files{"a": "1", "README.md": standin.Deleted}})
		p.Push("contributor", standin.Files{"a": "2"})
		w.repo.Commit("maintainer", "main", "Meanwhile", standin.Files{"b": "3"})
		w.repo.Tag("maintainer", "v1", "main")
		sha := p.Merge("maintainer", method)
		w.repo.AnnotatedTag("maintainer", "v2", "main")

		assert.Equal(t, standin.Files{"a": "2", "b": "3"}, w.repo.Files("main"))
		assert.Equal(t, standin.Files{"a": "2", "README.md": standin.Deleted}, p.Changes())
		assert.JSONEq(t, fmt.Sprintf(`{"refs": {"nodes": [
			{"name": "v1", "target": {"__typename": "Commit"}, "compare": {"status": "AHEAD", "aheadBy": %d}},
			{"name": "v2", "target": {"__typename": "Tag"}, "compare": {"status": "IDENTICAL", "aheadBy": 0}}]}}`, commits),
			w.read(`refs(refPrefix: "refs/tags/", first: 9) { nodes { name target { __typename } compare(headRef: "`+sha+`") { status aheadBy } } }`))
	}
}

func TestEditHistory(t *testing.T) {
	w := newWorld(t)
	p := w.repo.Open(standin.Proposal{Body: "one"})
	p.Edit("maintainer", "two")
	p.EraseHistory()
	assert.JSONEq(t, `{"pullRequest": {"userContentEdits": {"nodes": [
		{"diff": "two", "editor": {"login": "maintainer"}}, {"diff": "deleted", "editor": {"login": "contributor"}}]}}}`,
		w.read(`pullRequest(number: 1) { userContentEdits(first: 9) { nodes { diff editor { login } } } }`))
}

func TestCommitOnBranch(t *testing.T) {
	w := newWorld(t)
	commit := func(parent string) string {
		return w.graphQL(`mutation($parent: GitObjectID!) { createCommitOnBranch(input: {
			branch: {repositoryNameWithOwner: "example/widget", branchName: "main"}, expectedHeadOid: $parent,
			message: {headline: "Add"}, fileChanges: {additions: [{path: "a", contents: "aGk="}]}}) { commit { oid } } }`,
			map[string]any{"parent": parent})
	}
	first := w.repo.Head("main")
	assert.Contains(t, commit(first), w.repo.Head("main"))
	assert.Equal(t, "hi", w.repo.Files("main")["a"])
	assert.Contains(t, commit(first), "STALE_DATA")
	assert.Zero(t, w.repo.EmptyCommits())
	commit(w.repo.Head("main"))
	assert.Equal(t, 1, w.repo.EmptyCommits())
	w.repo.Protect("*")
	assert.Contains(t, commit(w.repo.Head("main")), "rule violations")
	assert.Len(t, w.repo.Log("main"), 3)
}

func TestCheckRunsKeepLimitsAndPermissions(t *testing.T) {
	w := newWorld(t)
	p := w.repo.Open(standin.Proposal{})
	check := func(summary string) string {
		return w.graphQL(`mutation($repo: ID!, $sha: GitObjectID!, $summary: String!) { createCheckRun(input: {
			repositoryId: $repo, name: "release-note", headSha: $sha, conclusion: FAILURE, output: {title: "No", summary: $summary}}) { clientMutationId } }`,
			map[string]any{"sha": p.Head(), "summary": summary})
	}
	assert.NotContains(t, check("first"), "errors")
	assert.Contains(t, check(strings.Repeat("x", 65_536)), "UNPROCESSABLE")
	w.EditInstallation("example", func(in *standin.Installation) { delete(in.Permissions, "checks") })
	assert.Contains(t, check("second"), "FORBIDDEN")
	got, _ := p.Check()
	assert.Equal(t, []string{"failure", "first"}, []string{got.Conclusion, got.Summary})
}

func TestLaggingReads(t *testing.T) {
	w := newWorld(t)
	p := w.repo.Open(standin.Proposal{Body: "old"})
	w.SetLag(time.Hour)
	p.Edit("contributor", "new")
	w.repo.Open(standin.Proposal{Body: "unseen"})
	const bodies = `pullRequests(first: 9) { nodes { body } }`
	assert.JSONEq(t, `{"pullRequests": {"nodes": [{"body": "old"}]}}`, w.read(bodies))
	w.SetLag(0)
	assert.JSONEq(t, `{"pullRequests": {"nodes": [{"body": "new"}, {"body": "unseen"}]}}`, w.read(bodies))
}
