package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/contract/builtin"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema " + strings.Join(builtin.Names(), "|"),
		Short:     "Print the JSON Schema of one of charter's own files",
		Example:   "  charter schema config > .charter.schema.json   # completion for charter.yaml in an editor",
		ValidArgs: builtin.Names(),
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := cmd.OutOrStdout().Write(builtin.Schema(args[0]))
			return err
		},
	}
}
