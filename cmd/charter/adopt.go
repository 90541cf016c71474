package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/adopt"
	"github.com/charter/charter/schemas/report/finding"
)

func adoptCommand(a *app) *cobra.Command {
	var options adopt.Options
	cmd := &cobra.Command{
		Use:   "adopt [SOURCE...]",
		Short: "Put an existing service under the gates, without changing its code",
		Long: `Make an existing repository a project for which charter check passes. adopt finds the contract and
the docs pages, reads the error codes and their owners from the Go code, and writes charter.yaml, the
rows in ` + adopt.RowsFile + `, the ledger files, and a baseline of today's errors. None of your files changes.

A carrier is where the service's own codes travel: a struct field (folder.Type.Field), a parameter
(folder.Func.param) or a named type (folder.Type). Without --carrier, adopt lists the likely ones.`,
		Example: `  charter adopt
  charter adopt openapi.yaml --carrier internal/apierr.Error.Code`,
		RunE: func(cmd *cobra.Command, sources []string) error {
			root, err := os.Getwd()
			if err != nil {
				return err
			}
			options.Sources = sources
			result, err := adopt.Run(cmd.Context(), root, options)
			if err != nil {
				return err
			}
			if a.format == finding.JSON {
				return a.report(root, finding.Report{Found: result})
			}
			return a.printWritten(workspace.Result{Root: root, Lines: result.Lines}, nil)
		},
	}
	cmd.Flags().StringArrayVar(&options.Carriers, "carrier", nil, "the `NAME` of a field, a parameter or a type that carries error codes; repeatable")
	return cmd
}
