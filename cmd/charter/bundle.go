package main

import (
	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/contract/bundle"
)

func bundleCommand(a *app) *cobra.Command {
	var serverOnly bool
	cmd := &cobra.Command{
		Use:   "bundle [SOURCE]",
		Short: "Print the served document",
		Long: `Print the contract as one self-contained OpenAPI document in JSON, for tools in other languages.
It is what /openapi.json serves: server-only and planned operations are left out, with all that only they use.`,
		Example: `  charter bundle > openapi.json
  charter bundle openapi.yaml --server-only`,
		RunE: func(_ *cobra.Command, args []string) error {
			out := a.stdout
			a.stdout = a.stderr // for the contract's errors, which would else land in the file that takes the document
			_, contract, err := loadContract(args)
			if err != nil {
				return err
			}
			write := bundle.Document
			if serverOnly {
				write = bundle.Complete
			}
			_, err = out.Write(write(contract))
			return err
		},
	}
	cmd.Flags().BoolVar(&serverOnly, "server-only", false, "also print the server-only operations, for tools on the server's side")
	return cmd
}
