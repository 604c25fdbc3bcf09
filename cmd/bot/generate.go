package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"relnote/config"
	"relnote/internal/generate"
	"relnote/internal/gh"
)

func generateCommand() *cobra.Command {
	var output notesOutput
	var request generate.Request
	cmd := &cobra.Command{
		Use:   "generate OWNER/REPO",
		Short: "Print the notes of any range of commits",
		Long: `Generate prints the notes of the pull requests merged between two tags, branches or commits.
It needs only GITHUB_TOKEN: no clone and no App. It prints all notes or none.
Pull requests that lack a note or a kind are listed on standard error.`,
		Example: `  bot generate example/widget
  bot generate example/widget --from v1.4.0 --to v1.5.0 --format json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Owner, request.Name, _ = strings.Cut(args[0], "/")
			if request.Owner == "" || request.Name == "" || strings.Contains(request.Name, "/") {
				return fmt.Errorf("%q is no repository; write OWNER/REPO", args[0])
			}
			if err := output.load(); err != nil {
				return err
			}
			client, err := tokenClient()
			if err != nil {
				return err
			}
			bar := newProgressBar(cmd.ErrOrStderr())
			request.Progress = func(done, total int) {
				bar.ChangeMax(total)
				_ = bar.Set(done)
			}
			result, err := generate.Notes(cmd.Context(), client, request)
			_ = bar.Finish()
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], explainTokenError(err))
			}
			for _, warning := range result.Warnings {
				fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
			}
			return output.print(cmd, result.Document, result.Rules)
		},
	}
	cmd.Flags().StringVar(&request.From, "from", "", "the tag, branch or commit to start after (default: the release before --to)")
	cmd.Flags().StringVar(&request.To, "to", "", "the tag, branch or commit to end with (default: the default branch)")
	completeFlag(cmd, "from")
	completeFlag(cmd, "to")
	output.addFlags(cmd)
	return cmd
}

func tokenClient() (*gh.Client, error) {
	token := strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))
	if token == "" {
		return nil, errors.New("GITHUB_TOKEN is not set; it takes any token that can read the repository")
	}
	urls, err := config.LoadURLs(os.Getenv)
	if err != nil {
		return nil, err
	}
	return gh.NewReader(urls, token)
}

func explainTokenError(err error) error {
	until, limited := gh.RateLimit(err, time.Now())
	switch {
	case gh.IsUnauthorized(err):
		return errors.New("GitHub rejects GITHUB_TOKEN; it may be mistyped or have expired")
	case errors.Is(err, gh.ErrNoRepository):
		return errors.New("there is no such repository, or GITHUB_TOKEN may not read it")
	case limited && !until.IsZero():
		return fmt.Errorf("GITHUB_TOKEN has reached its rate limit; try again after %s", until.Local().Format(time.TimeOnly))
	}
	return err
}

func newProgressBar(out io.Writer) *progressbar.ProgressBar {
	return progressbar.NewOptions(1, progressbar.OptionSetWriter(out), progressbar.OptionSetVisibility(isTerminal(out)),
		progressbar.OptionSetDescription("Finding each commit's pull request"), progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
}
