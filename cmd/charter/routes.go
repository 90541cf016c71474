package main

import (
	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/routes"
)

func routesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "routes [SOURCE]",
		Short: "Print the route catalog",
		Long:  "Print the routes and webhooks of a source or of the current project: as a table, or with --format json as JSON.",
		Example: `  charter routes
  charter routes openapi.yaml --format json`,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := project.Select(args)
			if err != nil {
				return err
			}
			c, findings := p.Load()
			if findings.Failed() {
				return a.report(p.Root, finding.Report{Findings: findings.Errors()})
			}
			if a.format == finding.JSON {
				return routes.Of(c).WriteJSON(a.stdout)
			}
			if a.format == finding.SARIF {
				return a.report(p.Root, finding.Report{}) // a log without results, since the table is not SARIF
			}
			return routes.Of(c).WriteTable(a.stdout)
		},
	}
}
