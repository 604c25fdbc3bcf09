package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-github/v56/github"

	"relnote/config"
)

// ownerRepository holds the configuration of repositories that have none of their own.
const ownerRepository = ".github"

// owner looks into the repositories of one installation.
type owner struct {
	client        *github.Client
	login, app    string
	defaultConfig func() (config.Repo, error)
}

func newOwner(ctx context.Context, client *github.Client, login, app string) *owner {
	o := &owner{client: client, login: login, app: app}
	o.defaultConfig = sync.OnceValues(func() (config.Repo, error) {
		c, err := o.readConfig(ctx, ownerRepository)
		if errors.Is(err, fs.ErrNotExist) {
			return config.Default(), nil
		}
		return c, err
	})
	return o
}

func (o *owner) readConfig(ctx context.Context, repo string) (config.Repo, error) {
	file, _, _, err := o.client.Repositories.GetContents(ctx, o.login, repo, config.Path, nil)
	switch {
	case statusOf(err) == http.StatusNotFound, err == nil && file == nil:
		return config.Repo{}, fs.ErrNotExist
	case err != nil:
		return config.Repo{}, err
	}
	text, err := file.GetContent()
	if err != nil {
		return config.Repo{}, fmt.Errorf("reading %s: %w", config.Path, err)
	}
	return config.Parse([]byte(text))
}

func (o *owner) checkRepository(ctx context.Context, repo *github.Repository) Finding {
	subject, source := repo.GetFullName(), repo.GetFullName()
	c, err := o.readConfig(ctx, repo.GetName())
	if errors.Is(err, fs.ErrNotExist) {
		source = o.login + "/" + ownerRepository
		c, err = o.defaultConfig()
	}
	switch invalid, isInvalid := errors.AsType[*config.Error](err); {
	case isInvalid:
		return Finding{Fault, subject, "its configuration is invalid, so its drafts wait:\n" + invalid.Error(),
			"Correct " + config.Path + " in " + source}
	case err != nil:
		return unchecked(subject, err)
	case !c.Enabled:
		return Finding{Status: OK, Subject: subject, Message: "relnote is turned off there"}
	}

	branch := c.Draft.Branch
	found, err := o.obstacles(ctx, "repos/"+subject, branch)
	switch {
	case err != nil:
		return unchecked(subject, err)
	case len(found.blocking) > 0:
		return Finding{Fault, subject, fmt.Sprintf("a ruleset blocks commits to %s: %s", branch, strings.Join(found.blocking, ", ")),
			fmt.Sprintf("Add %s to the ruleset's bypass list, or exclude %s from it. See %s/rules", o.app, branch, repo.GetHTMLURL())}
	case found.protected:
		return Finding{Warning, subject, branch + " has a branch protection rule, which the App cannot read",
			fmt.Sprintf("If it requires pull requests or checks, let %s bypass it at %s/settings/branches", o.app, repo.GetHTMLURL())}
	}
	return Finding{Status: OK, Subject: subject, Message: "no ruleset blocks " + branch}
}

// rule replaces go-github's type, which fails on each kind of rule that it does not know.
type rule struct {
	Type    string `json:"type"`
	Ruleset int64  `json:"ruleset_id"`
}

// blocks reports whether the rule stops a plain, signed commit by the App.
func (r rule) blocks(branchExists bool) bool {
	return r.Type == "creation" && !branchExists || slices.Contains([]string{
		"update", "pull_request", "required_status_checks", "required_deployments", "merge_queue", "workflows", "code_scanning",
	}, r.Type)
}

type obstacles struct {
	// blocking describes the rules that the App may not bypass.
	blocking []string
	// protected says that something other than a ruleset guards the branch.
	protected bool
}

func (o *owner) obstacles(ctx context.Context, repoPath, branchName string) (obstacles, error) {
	var found obstacles
	branch, _, err := get[github.Branch](ctx, o.client, repoPath+"/branches/"+url.PathEscape(branchName))
	exists := err == nil
	if !exists && statusOf(err) != http.StatusNotFound {
		return found, err
	}
	rules, err := getAll[rule](ctx, o.client, repoPath+"/rules/branches/"+url.PathEscape(branchName))
	// Older servers and free plans have no rulesets.
	if status := statusOf(err); err != nil && status != http.StatusNotFound && status != http.StatusForbidden {
		return found, err
	}
	found.protected = branch.GetProtected() && len(rules) == 0
	for _, r := range rules {
		if r.blocks(exists) && !o.mayBypass(ctx, repoPath, r.Ruleset) {
			found.blocking = append(found.blocking, fmt.Sprintf("%s (ruleset %d)", r.Type, r.Ruleset))
		}
	}
	return found, nil
}

// mayBypass asks, because a branch's rules are listed whoever may bypass them. Without an answer it is false.
func (o *owner) mayBypass(ctx context.Context, repoPath string, id int64) bool {
	ruleset, _, err := get[struct {
		Bypass string `json:"current_user_can_bypass"`
	}](ctx, o.client, fmt.Sprintf("%s/rulesets/%d", repoPath, id))
	return err == nil && (ruleset.Bypass == "always" || ruleset.Bypass == "exempt")
}
