package main

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"relnote/config"
	"relnote/internal/command"
	"relnote/internal/verdict"
	"relnote/notes"
)

var errBodyTooLong = fmt.Errorf("the description is longer than GitHub's limit of %d characters", notes.MaxBodyLength)

type checkOptions struct {
	labels                        []string
	configFile, format, eventFile string
}

func checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check {FILE | - | --event FILE}",
		Short: "Judge a pull request's description, offline",
		Long: `Check reads a pull request's description from FILE or standard input, applies its slash
commands, and prints the verdict. It exits 0 if the pull request passes, 1 if it fails,
and 2 if it could not run.

With --event it reads the description, title, labels, author and base branch from a GitHub
Actions event file, and prints problems as annotations.`,
		Example: `  bot check --label kind/bug description.md
  gh pr view 12 --json body --jq .body | bot check --format json -
  bot check --event "$GITHUB_EVENT_PATH" --config .github/relnote.yml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.format != "text" && o.format != "json" {
				return fmt.Errorf("--format is %q; use text or json", o.format)
			}
			if (len(args) == 1) == (o.eventFile != "") {
				return errors.New("check needs exactly one of a file, - for standard input, and --event FILE")
			}
			repo, err := readRepoConfig(o.configFile)
			if err != nil {
				return err
			}
			if o.eventFile != "" {
				return o.checkEvent(cmd, repo)
			}
			return o.checkFile(cmd, repo, args[0])
		},
	}
	cmd.Flags().StringArrayVar(&o.labels, "label", nil, "a `label` of the pull request; repeat it for several")
	cmd.Flags().StringVar(&o.configFile, "config", "", "a relnote.yml `file` to use in place of the defaults")
	cmd.Flags().StringVar(&o.format, "format", "text", "the output: text or json")
	cmd.Flags().StringVar(&o.eventFile, "event", "", "a GitHub Actions event `file` to read the pull request from")
	completeFlag(cmd, "label")
	completeFlag(cmd, "format", "text", "json")
	return cmd
}

func (o checkOptions) checkFile(cmd *cobra.Command, repo config.Repo, name string) error {
	body, err := readDecoded(name, cmd.InOrStdin(), utf8.UTFMax*notes.MaxBodyLength)
	if errors.Is(err, errInputTooLong) {
		return errBodyTooLong
	} else if err != nil {
		return err
	}
	report, err := judgeOffline(verdict.Input{Config: repo, PR: notes.PullRequest{Labels: o.labels}}, string(body))
	if err != nil {
		return err
	}
	if err := report.print(cmd.OutOrStdout(), o.format); err != nil || report.Pass() {
		return err
	}
	return errFailed
}

// judgeOffline completes the input with the description and what its commands do.
func judgeOffline(in verdict.Input, body string) (checkReport, error) {
	if utf8.RuneCountInString(body) > notes.MaxBodyLength {
		return checkReport{}, errBodyTooLong
	}
	in.PR.Body = in.Config.Dialect(in.Author, in.ByApp).Parse(body)
	if rules := in.Config.Rules(); in.Config.Commands {
		plan := command.Decide(command.Input{
			Rules: rules, Open: true, Body: body, Parsed: in.PR.Body, Labels: in.PR.Labels, RepoLabels: namedLabels(in.PR.Body, rules),
		})
		in.PR.Labels, in.Refusals = plan.Labels, plan.Refusals
	}
	return checkReport{Verdict: verdict.Of(in)}, nil
}

// namedLabels returns the labels that the body's commands name. Offline, they are taken to exist.
func namedLabels(body notes.Body, rules notes.Rules) []string {
	var labels []string
	for _, c := range body.Commands {
		for _, arg := range c.Args {
			if label, ok := rules.LabelFor(c, arg); ok {
				labels = append(labels, label)
			}
		}
	}
	return labels
}
