package gh

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-github/v56/github"

	"relnote/internal/message"
)

// Mutation is one change. Several go in one request, where they run in order but not atomically.
type Mutation struct {
	Name  string
	Reply string
	input any // the GraphQL input object
}

// InputType is the GraphQL type of the mutation's input.
func (m Mutation) InputType() string { return strings.ToUpper(m.Name[:1]) + m.Name[1:] + "Input" }

// Outcome is what GitHub made for a Mutation.
type Outcome struct {
	CommentEdge struct{ Node struct{ ID string } }
	Commit      struct{ OID string }
}

// Write makes the changes in one request, and returns an outcome for each.
func (r *Repo) Write(ctx context.Context, mutations ...Mutation) ([]Outcome, error) {
	if len(mutations) == 0 {
		return nil, nil
	}
	if err := r.pacer.Write(ctx, len(mutations)); err != nil {
		return nil, err
	}
	inputs, names := aliased[any]{}, make([]string, len(mutations))
	for i, m := range mutations {
		inputs[alias(i)], names[i] = m.input, m.Name
	}
	reply, problems, header, err := send[aliased[Outcome]](ctx, r.Client, "mutate", mutations, inputs)
	if err == nil && len(problems) > 0 {
		err = &graphQLError{problems, header}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(names, ", "), err)
	}
	outcomes := make([]Outcome, len(mutations))
	for i := range outcomes {
		outcomes[i] = reply.at(i)
	}
	return outcomes, nil
}

// CheckRun is a completed check run.
type CheckRun struct {
	message.Check
	Commit, ExternalID, DetailsURL string
}

type checkRunInput struct {
	RepositoryID string `json:"repositoryId"`
	Name         string `json:"name"`
	HeadSHA      string `json:"headSha"`
	ExternalID   string `json:"externalId"`
	DetailsURL   string `json:"detailsUrl,omitempty"`
	Status       string `json:"status"`
	Conclusion   string `json:"conclusion"`
	CompletedAt  string `json:"completedAt"`
	Output       struct {
		Title       string            `json:"title"`
		Summary     string            `json:"summary"`
		Annotations []annotationInput `json:"annotations,omitempty"`
	} `json:"output"`
}

type annotationInput struct {
	Path     string `json:"path"`
	Level    string `json:"annotationLevel"`
	Message  string `json:"message"`
	Location struct {
		StartLine int `json:"startLine"`
		EndLine   int `json:"endLine"`
	} `json:"location"`
}

func (c CheckRun) input(repo string) checkRunInput {
	input := checkRunInput{
		RepositoryID: repo, Name: CheckName, HeadSHA: c.Commit, ExternalID: c.ExternalID, DetailsURL: c.DetailsURL,
		Status: "COMPLETED", Conclusion: strings.ToUpper(c.Conclusion), CompletedAt: time.Now().UTC().Format(time.RFC3339),
	}
	input.Output.Title, input.Output.Summary = c.Title, c.Summary
	for _, a := range c.Annotations {
		annotation := annotationInput{Path: a.Path, Level: "FAILURE", Message: a.Message}
		annotation.Location.StartLine, annotation.Location.EndLine = max(1, a.Line), max(1, a.Line)
		input.Output.Annotations = append(input.Output.Annotations, annotation)
	}
	return input
}

// CreateCheckRun adds a run, which supersedes the earlier ones on its commit.
func (r *Repo) CreateCheckRun(run CheckRun) Mutation {
	return Mutation{Name: "createCheckRun", input: run.input(r.Node)}
}

// AddComment comments on a pull request.
func AddComment(pull, body string) Mutation {
	return Mutation{Name: "addComment", Reply: "commentEdge { node { id } }", input: struct {
		SubjectID string `json:"subjectId"`
		Body      string `json:"body"`
	}{pull, body}}
}

type commentInput struct {
	ID   string `json:"id"`
	Body string `json:"body,omitempty"`
}

// UpdateComment replaces a comment's text.
func UpdateComment(id, body string) Mutation {
	return Mutation{Name: "updateIssueComment", input: commentInput{id, body}}
}

// DeleteComment deletes a comment.
func DeleteComment(id string) Mutation {
	return Mutation{Name: "deleteIssueComment", input: commentInput{ID: id}}
}

type labelsInput struct {
	LabelableID string   `json:"labelableId"`
	LabelIDs    []string `json:"labelIds"`
}

// AddLabels adds labels to a pull request, by their ids.
func AddLabels(pull string, labels []string) Mutation {
	return Mutation{Name: "addLabelsToLabelable", input: labelsInput{pull, labels}}
}

// RemoveLabels removes labels from a pull request, by their ids.
func RemoveLabels(pull string, labels []string) Mutation {
	return Mutation{Name: "removeLabelsFromLabelable", input: labelsInput{pull, labels}}
}

// UpdateBody replaces a pull request's description.
func UpdateBody(pull, body string) Mutation {
	return Mutation{Name: "updatePullRequest", input: struct {
		PullRequestID string `json:"pullRequestId"`
		Body          string `json:"body"`
	}{pull, body}}
}

// CreateLabel uses REST, for which the permission on pull requests is documented to be enough.
func (r *Repo) CreateLabel(ctx context.Context, name string) (Label, error) {
	if err := r.pacer.Write(ctx, 1); err != nil {
		return Label{}, err
	}
	label, _, err := r.rest.Issues.CreateLabel(ctx, r.Owner, r.Name, &github.Label{Name: &name, Color: new("ededed")})
	if err != nil {
		return Label{}, fmt.Errorf("creating the label %q: %w", name, err)
	}
	return Label{label.GetNodeID(), label.GetName()}, nil
}
