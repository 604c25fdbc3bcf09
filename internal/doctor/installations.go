package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v56/github"

	"relnote/notes"
)

type installation struct {
	access
	ID          int64             `json:"id"`
	Account     github.User       `json:"account"`
	URL         string            `json:"html_url"`
	SuspendedAt *github.Timestamp `json:"suspended_at"`
}

func (e *exam) checkInstallations(ctx context.Context) {
	install := "Install it at " + e.app.URL + "/installations/new"
	installations, err := getAll[installation](ctx, e.asApp, "app/installations")
	if err != nil {
		e.report(unchecked("installations", err))
		return
	}
	if len(installations) == 0 {
		e.report(Finding{Fault, "installations", "the App is installed nowhere", install})
	}
	var checked []string
	for _, in := range installations {
		e.report(e.judgeInstallation(in))
		if in.SuspendedAt == nil {
			checked = append(checked, e.checkRepositories(ctx, in)...)
		}
	}
	for _, name := range e.only {
		if !notes.HasName(checked, name) {
			e.report(Finding{Fault, name, "the App is not installed on it, or it is archived", install})
		}
	}
}

func (e *exam) judgeInstallation(in installation) Finding {
	subject := in.Account.GetLogin()
	// What the App itself lacks has been reported, and no owner can grant it.
	notAsked := slices.Concat(e.app.missingPermissions(), e.app.missingEvents())
	missing := slices.DeleteFunc(slices.Concat(in.missingPermissions(), in.missingEvents()),
		func(name string) bool { return slices.Contains(notAsked, name) })
	switch {
	case in.SuspendedAt != nil:
		return Finding{Fault, subject, "the installation is suspended", "Unsuspend it at " + in.URL}
	case len(missing) > 0:
		return Finding{Fault, subject, "the installation has not accepted " + strings.Join(missing, ", "),
			"An owner must accept the App's request at " + in.URL}
	}
	return Finding{Status: OK, Subject: subject, Message: "the installation grants what the App asks for"}
}

// checkRepositories returns the names of those that it checked.
func (e *exam) checkRepositories(ctx context.Context, in installation) (checked []string) {
	client, err := e.clients.NewInstallationClient(in.ID)
	if err != nil {
		e.report(unchecked(in.Account.GetLogin(), err))
		return nil
	}
	o := newOwner(ctx, client, in.Account.GetLogin(), e.app.Slug)
	for page := 1; page != 0; {
		list, response, err := client.Apps.ListRepos(ctx, &github.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			e.report(unchecked(o.login, fmt.Errorf("listing its repositories: %w", err)))
			break
		}
		for _, repo := range list.Repositories {
			if ctx.Err() == nil && !repo.GetArchived() && (len(e.only) == 0 || notes.HasName(e.only, repo.GetFullName())) {
				e.report(o.checkRepository(ctx, repo))
				checked = append(checked, repo.GetFullName())
			}
		}
		page = response.NextPage
	}
	return checked
}
