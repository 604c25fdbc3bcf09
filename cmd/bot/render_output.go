package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"relnote/notes"
)

// notesOutput is the flags by which a command prints a release's notes.
type notesOutput struct {
	format, mapsFolder, templateFile string

	maps     []notes.Map
	template *notes.Template
}

func (o *notesOutput) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.format, "format", "markdown", "markdown or json")
	cmd.Flags().StringVar(&o.mapsFolder, "maps", "", "a `folder` of Kubernetes map files that correct notes and add CVEs")
	cmd.Flags().StringVar(&o.templateFile, "template", "", "a Go template `file` to lay the notes out")
	completeFlag(cmd, "format", "markdown", "json")
	_ = cmd.MarkFlagDirname("maps")
}

// load checks the flags and reads their files, so that a mistake shows before any slow work.
func (o *notesOutput) load() error {
	switch {
	case o.format != "markdown" && o.format != "json":
		return fmt.Errorf("--format is %q; it accepts markdown or json", o.format)
	case o.format == "json" && o.templateFile != "":
		return errors.New("--template cannot be combined with --format json")
	}
	if o.mapsFolder != "" {
		_, err := os.ReadDir(o.mapsFolder) // an error from inside the folder would not name it
		if err == nil {
			o.maps, err = notes.ReadMaps(os.DirFS(o.mapsFolder))
		}
		if err != nil {
			return fmt.Errorf("--maps: %w", err)
		}
	}
	if o.templateFile != "" {
		source, err := os.ReadFile(o.templateFile)
		if err == nil {
			o.template, err = notes.ParseTemplate(o.templateFile, source)
		}
		if err != nil {
			return fmt.Errorf("--template: %w", err)
		}
	}
	return nil
}

// print writes the whole document to stdout, or nothing. Warnings go to stderr.
func (o *notesOutput) print(cmd *cobra.Command, doc notes.Document, rules notes.Rules) error {
	doc, warnings, err := doc.WithMaps(o.maps)
	if err != nil {
		return fmt.Errorf("--maps: %w", err)
	}
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
	}
	var text string
	switch {
	case o.format == "json":
		text = string(notes.WriteRecords(doc.Records, rules))
	case o.template != nil:
		if text, err = o.template.Render(doc, rules); err != nil {
			return fmt.Errorf("--template: %w", err)
		}
	default:
		text = notes.Render(doc, rules)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}
