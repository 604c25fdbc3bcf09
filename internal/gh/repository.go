package gh

import (
	"context"
)

// Repository is what every job needs to know of a repository.
type Repository struct {
	ID                    string
	DatabaseID            int64
	Name, URL             string
	IsArchived, IsPrivate bool
	Owner                 struct {
		Login  string
		Shared *struct {
			ID     string
			Config *Blob
		}
	}
	Config           *Blob
	DefaultBranchRef *ref // nil in an empty repository
}

// Address is where the repository is now.
func (r Repository) Address() Address { return Address{r.DatabaseID, r.ID, r.Owner.Login, r.Name} }

// DefaultBranch is the default branch and its tip; both are "" in an empty repository.
func (r Repository) DefaultBranch() Ref {
	if r.DefaultBranchRef == nil {
		return Ref{}
	}
	return r.DefaultBranchRef.peeled()
}

// ConfigFile returns the configuration in force, the repository's own or else its owner's,
// and the node of the repository that holds it. The node is "" if there is none.
func (r Repository) ConfigFile() (text, node string) {
	if r.Config != nil {
		return r.Config.configText(), r.ID
	}
	return r.OwnersConfigFile()
}

// OwnersConfigFile is ConfigFile without the repository's own.
func (r Repository) OwnersConfigFile() (text, node string) {
	if shared := r.Owner.Shared; shared != nil && shared.Config != nil {
		return shared.Config.configText(), shared.ID
	}
	return "", ""
}

// Find reads a repository by its name.
func (c *Client) Find(ctx context.Context, owner, name string) (Repository, error) {
	reply, err := query[inRepository[Repository]](ctx, c, "repository", struct {
		Owner string `json:"owner"`
		Name  string `json:"name"`
	}{owner, name})
	return reply.Repository, err
}

// EarlierConfigs returns the latest versions of the configuration in the repository with that node, newest first.
func (c *Client) EarlierConfigs(ctx context.Context, node string) ([]string, error) {
	reply, err := query[inRepository[struct {
		DefaultBranchRef struct {
			Target struct {
				History List[struct{ Config *fileEntry }]
			}
		}
	}]](ctx, c, "config_history", repoInput{node})
	var texts []string
	for _, commit := range reply.Repository.DefaultBranchRef.Target.History.Nodes {
		if commit.Config != nil {
			texts = append(texts, commit.Config.Object.configText())
		}
	}
	return texts, err
}
