package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/check"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

func genCommand(a *app) *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Generate code, ledger files and stubs from the contract",
		Long: `Generate the code and the ledger files from the contract, and add a stub for each new operation.
Nothing is written unless all of it succeeds, and code that you wrote is never changed.`,
		Example: `  charter gen
  charter gen --watch`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("gen takes its sources from %s: list %s there, or start a project with `charter init`", project.ConfigFile, args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			tuneGC()
			p, err := openProject()
			if err != nil {
				return err
			}
			if !watch {
				return a.printWritten(workspace.Generate(p))
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return workspace.Watch(ctx, p.Root, func(result workspace.Result, err error) {
				a.status(a.printWritten(result, err))
				fmt.Fprintln(a.stderr, "Watching for changes. Ctrl-C stops.")
			})
		},
	}
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "generate again whenever the contract changes")
	return cmd
}

// openProject opens the project that the current folder is in.
func openProject() (*project.Project, error) {
	p, err := project.Open(".")
	if errors.Is(err, project.ErrNotFound) {
		err = fmt.Errorf("%w: run `charter init`, or `charter adopt` in a service that exists", err)
	}
	if err == nil {
		_, err = check.SeveritiesOf(p) // before anything is written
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

// tuneGC tunes the garbage collector for generating, unless GOGC is set. Most
// contracts are done within 128 MB and need no collection. After the first
// collection it runs often, so that a large contract uses little memory.
func tuneGC() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(1200) // of the 10 MB that the program starts with
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 35)
}
