package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"relnote/notes"
)

func renderCommand() *cobra.Command {
	var output notesOutput
	var configFile string
	cmd := &cobra.Command{
		Use:   "render NOTES.json",
		Short: "Print a notes JSON file as Markdown",
		Long: `Render prints a notes JSON file, relnote's or Kubernetes', in the format of a draft.
Records without text or with do_not_publish get no entry. "-" reads standard input.`,
		Example: `  bot render release-notes/v1.5.0.json
  bot render --maps maps --template notes.tmpl release-notes/v1.5.0.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := output.load(); err != nil {
				return err
			}
			repo, err := readRepoConfig(configFile)
			if err != nil {
				return err
			}
			records, err := readRecordsFile(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			return output.print(cmd, notes.Document{Records: records}, repo.Rules())
		},
	}
	output.addFlags(cmd)
	cmd.Flags().StringVar(&configFile, "config", "", "a relnote.yml `file` with the project's sections and groups")
	return cmd
}

func readRecordsFile(name string, stdin io.Reader) ([]notes.Record, error) {
	read := func() ([]byte, error) { return os.ReadFile(name) }
	if name == "-" {
		name, read = "standard input", func() ([]byte, error) { return io.ReadAll(stdin) }
	}
	data, err := read()
	if err != nil {
		return nil, err
	}
	records, err := notes.ReadRecords(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return records, nil
}
