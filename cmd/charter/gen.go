package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/charter/charter/cmd/charter/internal/gc"
	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/project/watch"
	"github.com/charter/charter/schemas/report/finding"
)

func genCommand(a *app) *cobra.Command {
	var watching, all bool
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Generate code, ledger files and stubs from the contract",
		Long: `Generate the code and the ledger files from the contract, and add a stub for each new operation.
Nothing is written unless all of it succeeds, and code that you wrote is never changed.`,
		Example: `  charter gen
  charter gen --all     # every project under this folder
  charter gen --watch`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("gen takes its sources from %s: list %s there, or start a project with `charter init`", project.ConfigFile, args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			tuneGC()
			dir, open, err := projectsToGenerate(all, watching)
			if err != nil {
				return err
			}
			write := func(result workspace.Result, err error) error {
				if all {
					result.Findings = withOwnSeverities(dir, result.Findings)
				}
				return a.printWritten(result, err)
			}
			if !watching {
				projects, err := open()
				if err != nil {
					return err
				}
				return write(workspace.GenerateAll(dir, projects))
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return workspace.Watch(ctx, dir, open, func(result workspace.Result, err error) {
				a.status(write(result, err))
				fmt.Fprintln(a.stderr, "Watching for changes. Ctrl-C stops.")
			})
		},
	}
	addAllFlag(cmd, &all)
	cmd.Flags().BoolVarP(&watching, "watch", "w", false, "generate again whenever the contract changes")
	return cmd
}

// projectsToGenerate returns the folder of a run, and a function that opens its projects as they are at the time.
func projectsToGenerate(all, watching bool) (dir string, open func() ([]*project.Project, error), err error) {
	if all {
		dir, err = os.Getwd()
		return dir, func() ([]*project.Project, error) { return openAllIn(dir) }, err
	}
	p, err := openProject()
	if err != nil {
		return "", nil, err
	}
	if watching {
		return p.Root, watch.One(p.Reopen), nil
	}
	return p.Root, func() ([]*project.Project, error) { return []*project.Project{p}, nil }, nil
}

// openProject opens the project that the current folder is in.
func openProject() (*project.Project, error) {
	p, err := project.Open(".")
	if errors.Is(err, project.ErrNotFound) {
		err = withAllHint(fmt.Errorf("%w: run `charter init`, or `charter adopt` in a service that exists", err))
	}
	if err == nil {
		_, err = rulebook.SeveritiesOf(p) // before anything is written
	}
	return p, err
}

// printWritten prints the outcome of init or gen.
func (a *app) printWritten(result workspace.Result, err error) error {
	if err != nil {
		return err
	}
	if len(result.Findings) > 0 || a.format != finding.Text {
		err = a.report(result.Root, finding.Report{Findings: result.Findings, Brief: true})
	}
	if result.Findings.Failed() {
		fmt.Fprintln(a.stderr, "Nothing was written.")
		return err
	}
	out := a.stdout
	if a.format != finding.Text {
		out = a.stderr
	}
	for _, line := range result.Lines {
		fmt.Fprintln(out, finding.Printable(line))
	}
	return err
}

// tuneGC tunes the garbage collector for generating. Most contracts need no collection. After the
// first one it runs often, so that a large contract uses little memory.
func tuneGC() { gc.Postpone(128<<20, 35) }
