package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/report/finding"
)

func checkCommand(a *app) *cobra.Command {
	var options check.Options
	var all bool
	cmd := &cobra.Command{
		Use:   "check [GATE...]",
		Short: "Check the code and the docs against the contract",
		Long: `Run the gates, all of them by default:

  contract   the sources and their examples are valid
  generated  the generated files are what charter gen would write
  errors     each error code has a row, and is emitted only by its owners, on the routes that list it
  routes     each route is reachable, and has a client method and a handler
  liveness   each schema and request property is used, or marked as planned
  docs       the code fences of the pages match their schemas

charter explain RULE describes a rule.`,
		Example: `  charter check
  charter check --all                         # every project under this folder
  charter check errors routes --verbose
  charter check --update-baseline             # record the current errors, so that only new ones fail
  charter check docs --suggest --write        # bind the fences that clearly fit a schema
  charter check --against origin/main --format github`,
		ValidArgs: check.Gates(),
		RunE: func(cmd *cobra.Command, gates []string) error {
			if options.Write && !options.Suggest {
				return errors.New("--write inserts what --suggest proposes: give both")
			}
			if options.Suggest && len(gates) > 0 && !slices.Contains(gates, "docs") {
				return errors.New("--suggest belongs to the docs gate: run charter check docs --suggest")
			}
			options.Gates = gates
			if all {
				dir, projects, err := openAll()
				if err != nil {
					return err
				}
				report, err := check.RunAll(cmd.Context(), dir, projects, options)
				return a.finishCheck(dir, report, err)
			}
			p, err := openProject()
			if err != nil {
				return err
			}
			report, err := check.Run(cmd.Context(), p, options)
			return a.finishCheck(p.Root, report, err)
		},
	}
	addAllFlag(cmd, &all)
	cmd.Flags().BoolVarP(&options.Verbose, "verbose", "v", false, "list every warning, and each place that was not checked")
	cmd.Flags().BoolVar(&options.UpdateBaseline, "update-baseline", false, "record the current errors in "+check.BaselineFile+" or, if it exists, remove the entries that no longer occur")
	cmd.Flags().StringVar(&options.Against, "against", "", "fail if the baseline has grown since the merge base with this git `revision`")
	cmd.Flags().BoolVar(&options.Suggest, "suggest", false, "propose a marker for each unbound fence of the docs that clearly fits one schema")
	cmd.Flags().BoolVar(&options.Write, "write", false, "with --suggest, insert the markers")
	return cmd
}

// finishCheck prints a report, also where err says that some gates could not run.
func (a *app) finishCheck(root string, report finding.Report, err error) error {
	if err == nil {
		return a.report(root, report)
	}
	if len(report.NotChecked) > 0 {
		_ = a.report(root, report) // exit status 2 takes priority over 1
	}
	return err
}
