package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/go-github/v56/github"
	"github.com/spf13/cobra"

	"relnote/config"
	"relnote/internal/release"
	"relnote/internal/verdict"
	"relnote/notes"
)

// maxEventBytes is the most that GitHub sends as one event.
const maxEventBytes = 25 << 20

type actionsEvent struct {
	PullRequest *github.PullRequest `json:"pull_request"`
	Repository  *github.Repository  `json:"repository"`
	MergeGroup  *struct{}           `json:"merge_group"`
}

func (o checkOptions) checkEvent(cmd *cobra.Command, repo config.Repo) error {
	data, err := readDecoded(o.eventFile, cmd.InOrStdin(), maxEventBytes)
	if err != nil {
		return err
	}
	var event actionsEvent
	if err := json.Unmarshal(data, &event); err != nil {
		return fmt.Errorf("%s is not a GitHub event: %w", o.eventFile, err)
	}
	switch {
	case !repo.Enabled:
		cmd.PrintErrln("Nothing to check: the configuration has enabled: false.")
		return nil
	case event.MergeGroup != nil:
		cmd.PrintErrln("Nothing to check: a merge group has no description. Its pull requests were checked before they were queued.")
		return nil
	case event.PullRequest == nil:
		return fmt.Errorf("%s holds no pull request; run the step on the pull_request or pull_request_target event", o.eventFile)
	}
	report, err := judgeOffline(event.input(repo, o.labels), event.PullRequest.GetBody())
	if err != nil {
		return err
	}
	report.annotate = true
	if err := report.print(cmd.OutOrStdout(), o.format); err != nil || report.Pass() || !repo.Enforce {
		return err
	}
	return errFailed
}

func (e actionsEvent) input(repo config.Repo, labels []string) verdict.Input {
	pull := e.PullRequest
	in := verdict.Input{
		Config: repo, Author: pull.GetUser().GetLogin(), Base: pull.GetBase().GetRef(),
		PR: notes.PullRequest{Title: pull.GetTitle(), Labels: slices.Clone(labels)},
	}
	for _, label := range pull.Labels {
		in.PR.Labels = append(in.PR.Labels, label.GetName())
	}
	// Drafts that are kept on a line of releases exempt nothing.
	if _, isRelease := release.SchemeOf(repo).Branch(in.Base); isRelease || in.Base == e.Repository.GetDefaultBranch() {
		in.Base = ""
	}
	return in
}
