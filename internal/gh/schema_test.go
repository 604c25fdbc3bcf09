package gh

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/palantir/go-githubapp/githubapp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"relnote/internal/message"
)

type sentDocument struct {
	Query     string
	Variables map[string]any
}

type noPace struct{}

func (noPace) Write(context.Context, int) error { return nil }
func (noPace) Content(context.Context) error    { return nil }

// sendEverything calls each method that uses GraphQL, in each shape that its document can take.
func sendEverything(t *testing.T) []sentDocument {
	var sent []sentDocument
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var document sentDocument
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&document))
		sent = append(sent, document)
		_, _ = w.Write([]byte(`{"data": {}}`))
	}))
	defer server.Close()
	client, err := NewReader(githubapp.Config{V3APIURL: server.URL, V4APIURL: server.URL}, "token")
	require.NoError(t, err)
	client.pacer = noPace{}
	ctx, repo := t.Context(), client.Repo(Address{1, "R_1", "example", "widget"})
	const commit, odd = "0123456789012345678901234567890123456789", "a \"quoted\" \\ name\n{é}"
	run := CheckRun{Commit: commit, ExternalID: "1:a", DetailsURL: "https://example.com", Check: message.Check{
		Conclusion: "failure", Title: "Title", Summary: "Summary", Annotations: []message.Annotation{{Path: "a", Line: 1, Message: "b"}},
	}}

	for _, detail := range []Detail{{}, {Files: true, Edits: true}} {
		_, _ = repo.ViewPull(ctx, PullQuery{Detail: detail, Number: 1})
		_, _ = repo.CheckAndView(ctx, run, PullQuery{Detail: detail, Number: 1, Head: commit})
		_, _ = repo.Pulls(ctx, []int{1, 2}, detail)
		_, _ = (&PullPager{Detail: detail, Cursor: "c"}).Next(ctx, repo)
		_, _ = repo.Snapshot(ctx, SnapshotQuery{
			Detail: detail, Refs: true, BranchSearches: []string{odd}, Merged: 10, Wanted: []string{odd}, Folder: &Folder{odd, odd, 3},
		})
	}
	_, _ = repo.ViewPull(ctx, PullQuery{Number: 1, Logins: []string{"a", odd}, LabelSearches: []string{"a", odd}})
	_, _ = repo.Snapshot(ctx, SnapshotQuery{Folder: &Folder{Branch: "a", Depth: 1}})
	_, _ = (&PullPager{Open: true}).Next(ctx, repo)
	view := PullView{Pull: &PullRequest{Number: 1}}
	view.Labels.PageInfo.HasNextPage, view.Pull.Comments.PageInfo.HasPreviousPage = true, true
	view.Pull.Files.PageInfo.HasNextPage, view.Pull.Edits.PageInfo.HasNextPage = true, true
	_, _, _, _ = repo.AllLabels(ctx, &view), repo.AllFiles(ctx, view.Pull), repo.AllEdits(ctx, view.Pull), repo.AllComments(ctx, view.Pull)
	view.Pull.Events.PageInfo.HasPreviousPage = true
	_ = repo.AllEvents(ctx, view.Pull)
	_, _, _ = repo.CheckedCommit(ctx, commit)
	_, _ = repo.PullsOf(ctx, []string{commit})
	_, _ = repo.Proposal(ctx, "a")
	_, _ = repo.Files(ctx, []string{odd})
	_, _ = repo.Tags(ctx, Snapshot{TagCount: 1}, nil)
	_, _ = repo.Resolve(ctx, "a")
	_, _ = repo.walkBetween(ctx, commit, commit)
	_, _ = repo.History(ctx, commit, 1)
	_, _ = repo.Containing(ctx, []string{odd}, commit)
	_, _ = client.Find(ctx, "example", "widget")
	_, _ = client.EarlierConfigs(ctx, "R_1")
	_, _ = repo.Write(ctx, repo.CreateCheckRun(run), AddComment("P", "a"), UpdateComment("C", "a"), DeleteComment("C"),
		AddLabels("P", []string{"L"}), RemoveLabels("P", []string{"L"}), UpdateBody("P", "a"))
	_, _ = repo.Commit(ctx, Commit{Branch: "a", Message: "a", Parent: commit, Write: []FileContent{{"a", []byte("b")}}, Delete: []string{"c"}})
	_ = repo.OpenPull(ctx, "a", "b", "c", "d")
	return sent
}

func TestEveryDocumentIsSent(t *testing.T) {
	var operations []string
	for _, document := range sendEverything(t) {
		parsed, err := parser.ParseQuery(&ast.Source{Input: document.Query})
		require.NoError(t, err, document.Query)
		operations = append(operations, parsed.Operations[0].Name)
	}
	files, err := fs.Glob(documentFiles, "graphql/*.graphql")
	require.NoError(t, err)
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return file == "graphql/fragments.graphql" }) {
		source, err := documentFiles.ReadFile(file)
		require.NoError(t, err)
		assert.Contains(t, operations, string(regexp.MustCompile(`^\w+ (\w+)`).FindSubmatch(source)[1]), file)
	}
}

func TestDocumentsMatchGitHubsSchema(t *testing.T) {
	path := os.Getenv("RELNOTE_GITHUB_SCHEMA")
	if path == "" {
		require.NotEqual(t, "true", os.Getenv("CI"), "RELNOTE_GITHUB_SCHEMA is not set")
		t.Skip("RELNOTE_GITHUB_SCHEMA does not name schema.graphql of the npm package @octokit/graphql-schema")
	}
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	definitions, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Input: string(source)})
	require.NoError(t, err)
	for _, definition := range definitions.Definitions {
		// As published, it repeats some fields and deprecates others where the specification forbids it.
		seen := map[string]bool{}
		definition.Fields = slices.DeleteFunc(definition.Fields, func(field *ast.FieldDefinition) bool {
			repeated := seen[field.Name]
			seen[field.Name], field.Directives = true, nil
			return repeated
		})
	}
	schema, err := validator.ValidateSchemaDocument(definitions)
	require.NoError(t, err)

	for _, document := range sendEverything(t) {
		query, problems := gqlparser.LoadQueryWithRules(schema, document.Query, nil)
		require.Empty(t, problems, document.Query)
		_, err := validator.VariableValues(schema, query.Operations[0], document.Variables)
		assert.NoError(t, err, document.Query)
	}
}
