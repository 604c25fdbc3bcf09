package gh

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"relnote/config"
)

// CheckName is the name of relnote's check run.
const CheckName = "release-note"

//go:embed graphql/*.graphql
var documentFiles embed.FS

var documents = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		// A JSON string is a GraphQL string, whatever it holds.
		"quote": func(text string) (string, error) {
			quoted, err := json.Marshal(text)
			return string(quoted), err
		},
		"configPath": func() string { return config.Path },
		"checkName":  func() string { return CheckName },
	}).ParseFS(documentFiles, "graphql/*.graphql"))
})

// send fills in the named document from shape, and posts it with the variables.
func send[Reply, Shape, Variables any](ctx context.Context, c *Client, name string, shape Shape, variables Variables) (Reply, []problem, http.Header, error) {
	var reply struct {
		Data   Reply
		Errors []problem
	}
	var document strings.Builder
	if err := documents().ExecuteTemplate(&document, name+".graphql", shape); err != nil {
		return reply.Data, nil, nil, err
	}
	req, err := c.rest.NewRequest(http.MethodPost, c.graphQLURL, struct {
		Query     string    `json:"query"`
		Variables Variables `json:"variables"`
	}{document.String(), variables})
	if err != nil {
		return reply.Data, nil, nil, err
	}
	resp, err := c.rest.Do(ctx, req, &reply)
	if err != nil {
		return reply.Data, nil, nil, err
	}
	return reply.Data, reply.Errors, resp.Header, nil
}

// queryOnce sends a document whose shape and variables are one value. Whatever is absent is null
// in the reply and no error; any other problem fails the whole, as the data would be partial.
func queryOnce[Reply, Input any](ctx context.Context, c *Client, name string, input Input) (Reply, error) {
	reply, problems, header, err := send[Reply](ctx, c, name, input, input)
	if err != nil {
		return reply, err
	}
	if slices.ContainsFunc(problems, hidesRepository) {
		return reply, ErrNoRepository
	}
	if problems = slices.DeleteFunc(problems, isAbsence); len(problems) > 0 {
		return reply, &graphQLError{problems, header}
	}
	return reply, nil
}

func query[Reply, Input any](ctx context.Context, c *Client, name string, input Input) (Reply, error) {
	reply, err := read(ctx, c, func() (Reply, error) { return queryOnce[Reply](ctx, c, name, input) })
	if err != nil {
		err = fmt.Errorf("reading %s: %w", strings.ReplaceAll(name, "_", " "), err)
	}
	return reply, err
}

func hidesRepository(p problem) bool {
	return p.Type == "NOT_FOUND" && len(p.Path) == 1 && p.under("repository")
}

func isAbsence(p problem) bool {
	// The owner's .github repository, the collaborators and other repositories' pull requests may be closed to the token.
	mayBeClosed := p.under("shared") || p.under("people") || p.under("associatedPullRequests") && p.under("nodes")
	return p.Type == "NOT_FOUND" && len(p.Path) > 1 || p.Type == "FORBIDDEN" && mayBeClosed
}

// inRepository is a reply with everything under the alias "repository".
type inRepository[T any] struct{ Repository T }

// repoInput is the variable that nearly every document takes.
type repoInput struct {
	Repo string `json:"repo"`
}

func (r *Repo) input() repoInput { return repoInput{r.Node} }

// aliased holds the fields a0, a1… with which a document asks the same thing about several subjects.
type aliased[T any] map[string]T

func alias(i int) string { return "a" + strconv.Itoa(i) }

func (a aliased[T]) at(i int) T { return a[alias(i)] }

// List is a GraphQL connection: one page of a list, or all of it once completed.
type List[T any] struct {
	Nodes      []T
	TotalCount int
	PageInfo   struct {
		HasNextPage, HasPreviousPage bool
		EndCursor, StartCursor       string
	}
}

// Partial reports whether GitHub has more than Nodes.
func (l *List[T]) Partial() bool { return l.PageInfo.HasNextPage || l.PageInfo.HasPreviousPage }

// complete fetches the remaining pages, in the direction in which the first was read.
func (l *List[T]) complete(fetch func(cursor string) (List[T], error)) error {
	for l.Partial() {
		backwards, cursor := l.PageInfo.HasPreviousPage, l.PageInfo.EndCursor
		if backwards {
			cursor = l.PageInfo.StartCursor
		}
		page, err := fetch(cursor)
		if err != nil {
			return err
		}
		if l.PageInfo = page.PageInfo; backwards {
			l.Nodes = append(page.Nodes, l.Nodes...)
		} else {
			l.Nodes = append(l.Nodes, page.Nodes...)
		}
	}
	return nil
}

// paged is a reply with one list under the alias "page".
type paged[T any] struct{ Page List[T] }
