package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/report/view"
)

func referenceCommand(a *app) *cobra.Command {
	var out string
	var o site.Options
	cmd := &cobra.Command{
		Use:   "reference [SOURCE] --out DIR",
		Short: "Write the reference as a static site",
		Long: `Write a page for each operation, schema, webhook and error code, with search and examples.
The site starts at index.html, and works from any web server or from a disk.

Planned and server-only operations are left out, with all that only they use.`,
		Example: `  charter reference --out site
  charter reference openapi.yaml --out site --internal`,
		RunE: func(_ *cobra.Command, args []string) error {
			if out == "" {
				return errors.New("give the site's folder with --out DIR")
			}
			p, contract, err := loadContract(args)
			if err != nil {
				return err
			}
			o.GoCall = goCall(p, contract)
			pages, err := site.New(contract, o).Write(out)
			if err == nil {
				fmt.Fprintf(a.stderr, "wrote %s to %s\n", finding.Count(pages, "page"), finding.Printable(out))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write to")
	cmd.Flags().BoolVar(&o.Internal, "internal", false, "also show planned and server-only operations, marked as such")
	cmd.Flags().BoolVar(&o.Gateway, "gateway", false, "also show the error codes of charter's gateway")
	return cmd
}

// goCall returns the generator's examples. The names take a while to assign in a large contract, so that starts at once.
func goCall(p *project.Project, c *model.Contract) site.GoCall {
	calls := sync.OnceValue(func() *gen.Calls { return workspace.Calls(p, c) })
	go calls()
	return func(call view.Call) string { return calls().Call(call) }
}
