package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/charter/charter/cmd/charter/internal/gc"
	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

type diffFlags struct {
	against string
	all     bool
	diff.Options
}

func diffCommand(a *app) *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW | --against REF [SOURCE...]",
		Short: "Classify the changes between two revisions of a contract",
		Long: `Classify each change as widening, narrowing, both or undecided, and show an example
value for each break in a schema. OLD and NEW are files, folders of sources, or projects.

Exit status 1 means a break that ` + diff.RecordFile + ` does not accept.
--format markdown gives a summary for a pull request, and --format changelog release notes.`,
		Example: `  charter diff old/openapi.yaml openapi.yaml
  charter diff --against origin/main --check-version
  charter diff --against origin/main --all
  charter diff --against origin/main --format markdown
  charter diff --against v1.4.0 --format changelog
  charter diff --against origin/main --traffic calls.har
  charter diff --against origin/main --accept 3f9a1c07b2de --reason "No caller sends it."`,
		Annotations: map[string]string{extraFormats: string(diff.Markdown + " " + diff.Changelog)},
		Args: func(cmd *cobra.Command, args []string) error {
			if flags.all && (!cmd.Flags().Changed("against") || len(args) > 0) {
				return errors.New("--all needs --against, and takes no source")
			}
			if !cmd.Flags().Changed("against") && len(args) != 2 {
				return errors.New("name the old and the new revision, or give --against")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			defer gc.CollectLessWhileSmall()()
			if flags.all {
				return flags.compareAll(a)
			}
			result, root, err := flags.compare(cmd.Flags().Changed("against"), args)
			if err != nil {
				return err
			}
			severities, err := severitiesAt(root)
			if err != nil {
				return err
			}
			result.Adjust(severities.Apply)
			return a.printComparison(result, root)
		},
	}
	cmd.Flags().StringVar(&flags.against, "against", "", "compare with the merge base of HEAD and this git `revision`")
	cmd.Flags().BoolVar(&flags.CheckVersion, "check-version", false, "fail unless info.version was increased as much as the changes require")
	cmd.Flags().StringSliceVar(&flags.Accept, "accept", nil, "add the break or the cause with this `ID` to "+diff.RecordFile+" (repeatable)")
	cmd.Flags().StringVar(&flags.Reason, "reason", "", "why the accepted breaks are intended")
	cmd.Flags().StringVar(&flags.Role, "role", "", "the `role` of standalone schemas: request, response or both (default: diff.roles, or else request)")
	cmd.Flags().StringVar(&flags.Traffic, "traffic", "", "count the calls in this HAR `file` that each break would hit")
	addAllFlag(cmd, &flags.all)
	cmd.MarkFlagsRequiredTogether("accept", "reason")
	return cmd
}

// comparison is the result for one project, or for several.
type comparison interface {
	Write(w io.Writer, format finding.Format, root string) error
	FullReport() finding.Report
	Failed() bool
}

func (a *app) printComparison(result comparison, root string) error {
	if a.format == finding.SARIF {
		return a.report(root, result.FullReport())
	}
	if err := result.Write(a.stdout, a.format, root); err != nil {
		return err
	}
	return a.verdict(result.Failed(), result.FullReport().Findings.Count(finding.Warning))
}

func (f *diffFlags) compareAll(a *app) error {
	dir, projects, err := openAll()
	if err != nil && !errors.Is(err, project.ErrNoProjects) { // the last one may have been removed
		return err
	}
	results, err := diff.AgainstAll(f.against, dir, projects, f.Options)
	if err != nil {
		return err
	}
	for _, result := range results.Projects {
		severities, _ := severitiesAt(result.Root) // which openAll has checked
		result.Adjust(severities.Settle)
	}
	return a.printComparison(results, dir)
}

// compare also returns the folder that the result's positions are relative to.
func (f *diffFlags) compare(inGit bool, args []string) (*diff.Result, string, error) {
	sources := args
	if !inGit {
		sources = args[1:]
	}
	now, err := project.Select(sources)
	if err != nil {
		return nil, "", err
	}
	if inGit {
		result, err := diff.Against(f.against, now, len(args) == 0, f.Options)
		return result, now.Root, err
	}
	old, err := project.Select(args[:1])
	if err != nil {
		return nil, "", err
	}
	result, err := diff.Between(old, now, f.Options)
	return result, now.Root, err
}
