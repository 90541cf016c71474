package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

func addAllFlag(cmd *cobra.Command, all *bool) {
	cmd.Flags().BoolVar(all, "all", false, "run on every project under the current folder, imports first")
}

// openAll opens every project in or under the current folder, which it returns too.
func openAll() (dir string, projects []*project.Project, err error) {
	dir, err = os.Getwd()
	if err == nil {
		projects, err = openAllIn(dir)
	}
	return dir, projects, err
}

func openAllIn(dir string) ([]*project.Project, error) {
	projects, err := project.All(dir)
	for _, p := range projects {
		if err == nil {
			_, err = rulebook.SeveritiesOf(p) // before anything is written
		}
	}
	return projects, err
}

// withAllHint adds to the error for a folder that is no project, if there are projects under it.
func withAllHint(err error) error {
	if roots, _ := project.Folders("."); len(roots) > 0 {
		return fmt.Errorf("%w\nOr give --all for the %s under it", err, finding.Count(len(roots), "project"))
	}
	return err
}

// withOwnSeverities gives each finding the severity that the project around its file configures.
func withOwnSeverities(dir string, findings finding.List) (adjusted finding.List) {
	known := map[string]rulebook.Severities{}
	for _, f := range findings {
		folder := filepath.Dir(project.Absolute(dir, f.Pos.File))
		if _, ok := known[folder]; !ok {
			known[folder], _ = severitiesAt(load.Enclosing(folder, project.ConfigFile)) // which openAll has checked
		}
		adjusted = append(adjusted, known[folder].Settle(finding.List{f})...)
	}
	return adjusted
}
