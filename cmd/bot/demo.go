package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"relnote/internal/demo"
)

func demoCommand() *cobra.Command {
	var options demo.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch relnote work on a made-up project, without an account",
		Long: `Demo runs the real server against a built-in stand-in for GitHub. It plays pull
requests from opened to released, and prints the checks and the draft. It then
serves the web pages, with a box to try a description, until you stop it.

It needs no account or network, ignores the GITHUB_* and RELNOTE_* variables, and
leaves no file. It exits 1 if a step does not come out.`,
		Example:           "  bot demo --once\n  bot demo --listen 127.0.0.1:8080",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := demo.Run(cmd.Context(), cmd.OutOrStdout(), options)
			if errors.Is(err, demo.ErrAmiss) {
				fmt.Fprintln(cmd.ErrOrStderr(), "bot:", err)
				return errFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.Once, "once", false, "exit after printing the draft")
	cmd.Flags().StringVar(&options.Listen, "listen", "", "`address` of the web pages (default: a free port on 127.0.0.1)")
	completeFlag(cmd, "listen")
	return cmd
}
