package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/charter/charter/gen/gomod"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of this build",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "charter", version())
			return err
		},
	}
}

// version describes the build.
func version() string {
	return fmt.Sprintf("%s %s %s/%s", gomod.CharterVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
