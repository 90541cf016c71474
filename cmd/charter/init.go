package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/charter/charter/gen/workspace"
)

func initCommand(a *app) *cobra.Command {
	var module string
	cmd := &cobra.Command{
		Use:   "init [SOURCE...]",
		Short: "Make this folder a project that builds",
		Long: `Make this folder a project that builds: charter.yaml, go.mod, the generated code in api/, the ledger
files in ledger/, stubs in handlers/ and a server in cmd/server. If the sources are only schemas, only types
are generated. With no source, it writes a small starter contract.
Sources from outside the repository are copied to contract/. A folder that has a charter.yaml gets the files
that it lacks. A project whose sources the contract refers to is imported. None of your files is overwritten.`,
		Example: `  charter init --module example.com/notes
  charter init openapi.yaml --module example.com/shop
  charter init schemas/                               # in a module that exists`,
		RunE: func(_ *cobra.Command, sources []string) error {
			tuneGC()
			root, err := os.Getwd()
			if err != nil {
				return err
			}
			return a.printWritten(workspace.Init(root, sources, module))
		},
	}
	cmd.Flags().StringVar(&module, "module", "", "the path of the Go module, unless a go.mod exists")
	return cmd
}
