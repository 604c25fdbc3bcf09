package gh

import (
	"context"
	"fmt"

	"github.com/google/go-github/v56/github"
)

// Commit is a change of some files on a branch.
type Commit struct {
	Branch, Message string
	// Parent is the head that the change was made from. If the branch has moved, the commit
	// fails with an error for which IsRace holds. Without a parent the branch is created, with no history.
	Parent string
	Write  []FileContent
	Delete []string
}

// FileContent is a file to write.
type FileContent struct {
	Path    string `json:"path"`
	Content []byte `json:"contents"`
}

type commitInput struct {
	Branch struct {
		Repository string `json:"repositoryNameWithOwner"`
		Name       string `json:"branchName"`
	} `json:"branch"`
	ExpectedHead string `json:"expectedHeadOid"`
	Message      struct {
		Headline string `json:"headline"`
	} `json:"message"`
	FileChanges struct {
		Additions []FileContent  `json:"additions,omitempty"`
		Deletions []fileDeletion `json:"deletions,omitempty"`
	} `json:"fileChanges"`
}

type fileDeletion struct {
	Path string `json:"path"`
}

// Commit makes the commit and returns its id.
func (r *Repo) Commit(ctx context.Context, c Commit) (string, error) {
	if err := r.pacer.Content(ctx); err != nil {
		return "", err
	}
	if c.Parent == "" {
		return r.commitRoot(ctx, c)
	}
	input := commitInput{ExpectedHead: c.Parent}
	input.Branch.Repository, input.Branch.Name, input.Message.Headline = r.FullName(), c.Branch, c.Message
	input.FileChanges.Additions = c.Write
	for _, path := range c.Delete {
		input.FileChanges.Deletions = append(input.FileChanges.Deletions, fileDeletion{path})
	}
	outcomes, err := r.Write(ctx, Mutation{Name: "createCommitOnBranch", Reply: "commit { oid }", input: input})
	if err != nil {
		return "", err
	}
	return outcomes[0].Commit.OID, nil
}

// commitRoot uses REST, as GraphQL cannot make a commit without a parent.
func (r *Repo) commitRoot(ctx context.Context, c Commit) (string, error) {
	if err := r.pacer.Write(ctx, 2); err != nil {
		return "", err
	}
	var entries []*github.TreeEntry
	for _, file := range c.Write {
		entries = append(entries, &github.TreeEntry{Path: &file.Path, Mode: new("100644"), Type: new("blob"), Content: new(string(file.Content))})
	}
	tree, _, err := r.rest.Git.CreateTree(ctx, r.Owner, r.Name, "", entries)
	if err != nil {
		return "", fmt.Errorf("creating the first tree of %s: %w", c.Branch, err)
	}
	commit, _, err := r.rest.Git.CreateCommit(ctx, r.Owner, r.Name, &github.Commit{Message: &c.Message, Tree: &github.Tree{SHA: tree.SHA}}, nil)
	if err != nil {
		return "", fmt.Errorf("creating the first commit of %s: %w", c.Branch, err)
	}
	return commit.GetSHA(), r.CreateBranch(ctx, c.Branch, commit.GetSHA())
}

// CreateBranch creates a branch at a commit.
func (r *Repo) CreateBranch(ctx context.Context, branch, commit string) error {
	if err := r.pacer.Write(ctx, 1); err != nil {
		return err
	}
	_, _, err := r.rest.Git.CreateRef(ctx, r.Owner, r.Name, &github.Reference{Ref: new("refs/heads/" + branch), Object: &github.GitObject{SHA: &commit}})
	if err != nil {
		return fmt.Errorf("creating the branch %s: %w", branch, err)
	}
	return nil
}

// Proposal is the state of a branch from which relnote opens a pull request.
type Proposal struct {
	Repository
	// Head is "" if the branch does not exist.
	Head string
	// Opened is set if a pull request has ever been opened from it, and not from a fork's branch of that name.
	Opened bool
}

// Proposal reads the state of such a branch.
func (r *Repo) Proposal(ctx context.Context, branch string) (Proposal, error) {
	reply, err := query[inRepository[struct {
		Repository
		Branch       ref
		PullRequests List[struct{ IsCrossRepository bool }]
	}]](ctx, r.Client, "pulls_from_branch", struct {
		repoInput
		Branch string `json:"branch"`
		Ref    string `json:"ref"`
	}{r.input(), branch, "refs/heads/" + branch})
	if err != nil {
		return Proposal{}, err
	}
	got := reply.Repository
	r.Address = got.Address()
	proposal := Proposal{Repository: got.Repository, Head: got.Branch.Target.OID}
	for _, pull := range got.PullRequests.Nodes {
		proposal.Opened = proposal.Opened || !pull.IsCrossRepository
	}
	return proposal, nil
}

// OpenPull opens a pull request from one of the repository's own branches.
func (r *Repo) OpenPull(ctx context.Context, head, base, title, body string) error {
	if err := r.pacer.Content(ctx); err != nil {
		return err
	}
	_, err := r.Write(ctx, Mutation{Name: "createPullRequest", input: struct {
		RepositoryID string `json:"repositoryId"`
		Head         string `json:"headRefName"`
		Base         string `json:"baseRefName"`
		Title        string `json:"title"`
		Body         string `json:"body"`
	}{r.Node, head, base, title, body}})
	return err
}
