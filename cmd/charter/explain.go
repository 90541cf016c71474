package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

func explainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain CODE|RULE",
		Short: "Describe an error code or a rule",
		Long:  "Print an error code's status, owners, emitting lines and routes, or when a rule is reported and how to fix it, with a failing and a passing example.",
		Example: `  charter explain ORDER_LOCKED
  charter explain error-synonym`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			explanation, err := check.Explain(cmd.Context(), ".", args[0])
			if err != nil {
				return err
			}
			if a.format == finding.JSON {
				return source.WriteIndented(a.stdout, explanation)
			}
			_, err = fmt.Fprint(a.stdout, explanation)
			return err
		},
	}
	for _, rule := range rulebook.Rules() {
		cmd.ValidArgs = append(cmd.ValidArgs, string(rule.Name))
	}
	return cmd
}
