package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"relnote/config"
	"relnote/internal/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [OWNER/REPO...]",
		Short: "Check a set-up against GitHub and say how to mend each fault",
		Long: `Doctor checks the database, the App's key, permissions, events and webhook, its
recent deliveries, each installation, and each repository's configuration and
rulesets. Name repositories to look into only those.

Run it with the server's environment and as its user. It changes nothing on
GitHub. It exits 1 if it finds a fault; warnings alone exit 0.`,
		Example:           "  bot doctor\n  bot doctor example/widget",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, repositories []string) error {
			for _, name := range repositories {
				if strings.Count(name, "/") != 1 {
					return fmt.Errorf("%q is not a repository's OWNER/REPO", name)
				}
			}
			return runDoctor(cmd, repositories)
		},
	}
}

func runDoctor(cmd *cobra.Command, repositories []string) error {
	var result error
	report := func(f doctor.Finding) {
		text := strings.TrimSpace(f.Subject + ": " + f.Message + "\n" + f.Mend)
		fmt.Fprintf(cmd.OutOrStdout(), "%-9s%s\n", f.Status, strings.ReplaceAll(text, "\n", "\n         "))
		if f.Status == doctor.Fault {
			result = errFailed
		}
	}
	if settings, err := config.LoadSettings(os.Getenv); err != nil {
		report(doctor.Finding{Status: doctor.Fault, Subject: "settings", Message: err.Error(), Mend: "The server does not start until they are corrected."})
	} else {
		doctor.Run(cmd.Context(), settings, repositories, report)
	}
	return cmp.Or(cmd.Context().Err(), result)
}
