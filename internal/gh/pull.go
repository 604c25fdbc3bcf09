package gh

import (
	"context"
	"slices"
	"strings"
	"time"
)

const botSuffix = "[bot]"

// Actor is a person or a bot. The zero value is a deleted account.
type Actor struct {
	Type string `json:"__typename"`
	Name string `json:"login"`
	URL  string
}

// Login is the name as REST and webhooks spell it.
func (a Actor) Login() string {
	switch {
	case a.Name == "":
		return "ghost"
	case a.Type == "Bot" && !strings.HasSuffix(a.Name, botSuffix):
		return a.Name + botSuffix
	}
	return a.Name
}

// Label is a label of a repository.
type Label struct{ ID, Name string }

// Names returns the labels' names.
func Names(labels []Label) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.Name
	}
	return names
}

// The types of Event.
const (
	Labeled   = "LabeledEvent"
	Unlabeled = "UnlabeledEvent"
	Retitled  = "RenamedTitleEvent"
)

// Event is a change of a pull request's labels or title.
type Event struct {
	Type                        string `json:"__typename"`
	CreatedAt                   time.Time
	Actor                       Actor
	Label                       Label
	PreviousTitle, CurrentTitle string
}

// Edit is one revision of a body.
type Edit struct {
	EditedAt, DeletedAt time.Time
	Editor              Actor
	Diff                *string
}

// Body is the whole body after the edit, or nil if it was erased.
func (e Edit) Body() *string {
	if !e.DeletedAt.IsZero() { // GitHub then gives the word "deleted"
		return nil
	}
	return e.Diff
}

// Comment is a comment on a pull request.
type Comment struct {
	ID                      string
	Number                  int64 `json:"fullDatabaseId,string"`
	Body                    string
	CreatedAt, LastEditedAt time.Time
	Author                  Actor
}

// File is a file that a pull request changes.
type File struct{ Path string }

// PullRequest is a pull request. Its lists are filled as far as the read asked for them.
type PullRequest struct {
	ID, URL, Title, Body, State string
	Number                      int
	IsDraft, Locked             bool
	Base                        string `json:"baseRefName"`
	Head                        string `json:"headRefOid"`
	CreatedAt, UpdatedAt        time.Time
	MergedAt, LastEditedAt      time.Time
	Author                      Actor
	MergeCommit                 struct{ OID string }
	Labels                      List[Label]
	Events                      List[Event] `json:"timelineItems"`
	Edits                       List[Edit]  `json:"userContentEdits"`
	Files                       List[File]
	Comments                    List[Comment]
}

// Open reports whether the pull request is open.
func (p *PullRequest) Open() bool { return p.State == "OPEN" }

// Paths returns the changed files that have been read.
func (p *PullRequest) Paths() []string {
	paths := make([]string, len(p.Files.Nodes))
	for i, file := range p.Files.Nodes {
		paths[i] = file.Path
	}
	return paths
}

// Unlabeled returns the labels whose removal has been read.
func (p *PullRequest) Unlabeled() (labels []string) {
	for _, event := range p.Events.Nodes {
		if event.Type == Unlabeled {
			labels = append(labels, event.Label.Name)
		}
	}
	return labels
}

// Detail chooses the lists that are read with a pull request only on demand.
type Detail struct {
	Files bool `json:"-"`
	Edits bool `json:"-"`
}

// Pulls reads pull requests by number. Numbers that name none are left out.
func (r *Repo) Pulls(ctx context.Context, numbers []int, detail Detail) ([]PullRequest, error) {
	const pullsARequest = 50
	var pulls []PullRequest
	for batch := range slices.Chunk(numbers, r.Lightened(pullsARequest)) {
		reply, err := query[inRepository[aliased[*PullRequest]]](ctx, r.Client, "pulls", struct {
			repoInput
			Detail
			Numbers []int `json:"-"`
		}{r.input(), detail, batch})
		if err != nil {
			return nil, err
		}
		for i := range batch {
			if p := reply.Repository.at(i); p != nil {
				pulls = append(pulls, *p)
			}
		}
	}
	return pulls, nil
}

// AllFiles completes p.Files.
func (r *Repo) AllFiles(ctx context.Context, p *PullRequest) error {
	return completePull(ctx, r, p.Number, "files", &p.Files)
}

// AllEdits completes p.Edits.
func (r *Repo) AllEdits(ctx context.Context, p *PullRequest) error {
	return completePull(ctx, r, p.Number, "edits", &p.Edits)
}

// AllEvents completes p.Events.
func (r *Repo) AllEvents(ctx context.Context, p *PullRequest) error {
	return completePull(ctx, r, p.Number, "events", &p.Events)
}

// AllComments completes p.Comments.
func (r *Repo) AllComments(ctx context.Context, p *PullRequest) error {
	return completePull(ctx, r, p.Number, "comments", &p.Comments)
}

func completePull[T any](ctx context.Context, r *Repo, number int, name string, list *List[T]) error {
	return list.complete(func(cursor string) (List[T], error) {
		reply, err := query[inRepository[struct{ PullRequest *paged[T] }]](ctx, r.Client, "pull_page", struct {
			repoInput
			Number int    `json:"number"`
			Cursor string `json:"cursor"`
			List   string `json:"-"`
		}{r.input(), number, cursor, name})
		if err == nil && reply.Repository.PullRequest == nil {
			err = ErrNoPull
		}
		if err != nil {
			return List[T]{}, err
		}
		return reply.Repository.PullRequest.Page, nil
	})
}

// Sharer is a pull request that holds a given commit.
type Sharer struct {
	Number     int
	State      string
	Head       string `json:"headRefOid"`
	Author     Actor
	Repository struct{ DatabaseID int64 }
}

type withSharers struct{ AssociatedPullRequests List[Sharer] }

// in drops the pull requests of other repositories, which GitHub lists for a commit that forks share.
func (w withSharers) in(repo int64) []Sharer {
	return slices.DeleteFunc(slices.Clone(w.AssociatedPullRequests.Nodes), func(s Sharer) bool { return s.Repository.DatabaseID != repo })
}

// PullsOf returns the pull requests that merged the commits and the open ones that hold them, with repeats.
func (r *Repo) PullsOf(ctx context.Context, commits []string) ([]Sharer, error) {
	var sharers []Sharer
	for batch := range slices.Chunk(commits, pageSize) {
		reply, err := query[inRepository[aliased[withSharers]]](ctx, r.Client, "pulls_of_commits", struct {
			repoInput
			Commits []string `json:"-"`
		}{r.input(), batch})
		if err != nil {
			return nil, err
		}
		for i := range batch {
			sharers = append(sharers, reply.Repository.at(i).in(r.ID)...)
		}
	}
	return sharers, nil
}
