package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// withUsage adds the command's synopsis to an error in its arguments or flags.
func withUsage(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s\nSee %q for examples", err, cmd.UseLine(), cmd.CommandPath()+" --help")
}

// explainArguments has each command answer wrong arguments with its synopsis.
func explainArguments(commands []*cobra.Command) {
	for _, cmd := range commands {
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, check(cmd, args)) }
		}
	}
}

// completeFlag has shells offer these values for a flag, and no files.
func completeFlag(cmd *cobra.Command, flag string, values ...string) {
	// The only errors are mistakes in the program, which the test of completion finds.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// addCompletionCommand adds cobra's command, with examples. That keeps the output that root has by now.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example = `  source <(bot completion bash)
  bot completion fish | source`
	}
}
