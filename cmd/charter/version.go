package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

const modulePath = "github.com/charter/charter"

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

// version describes the build. The go command stamps it with a tag or a commit.
func version() string {
	number := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath {
				number = module.Version
			}
		}
	}
	return fmt.Sprintf("%s %s %s/%s", cmp.Or(number, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
