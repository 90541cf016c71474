package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/suggest"
)

// The exit statuses.
const (
	exitClean       = 0
	exitFindings    = 1
	exitCouldNotRun = 2
)

// errFindings ends a command that has already printed findings of severity error.
// Any other error means that the command could not run.
var errFindings = errors.New("there are findings")

// extraFormats is the key of a command's annotation that lists, with spaces
// between, the values of --format that it has in addition to the four that every command has.
const extraFormats = "formats"

// app is what the commands share.
type app struct {
	format         finding.Format
	strict         bool
	stdout, stderr io.Writer
}

// run runs one command line and returns its exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	return a.status(root.Execute())
}

// status prints a command's error, and returns the exit status for it.
func (a *app) status(err error) int {
	var failure *finding.Failure
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.As(err, &failure):
		_ = a.plainPrinter(failure.Root).Finish(finding.Report{Findings: failure.Findings}) // the exit status already reports a failure
		fmt.Fprintf(a.stderr, "charter: could not run because of %s\n", finding.Count(len(failure.Findings), "error"))
	default:
		for line := range strings.SplitSeq("charter: "+strings.TrimSpace(err.Error()), "\n") {
			fmt.Fprintln(a.stderr, finding.Printable(strings.ReplaceAll(line, "\t", "  ")))
		}
	}
	return exitCouldNotRun
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "charter",
		Short: "Make OpenAPI and JSON Schema the one source of truth for a Go service",
		Long: `charter generates a Go service's types, server and client from its contract, enforces
the contract on every request, and fails CI when code, docs or a new revision disagree with it.

Exit status: 0 clean, 1 errors (with --strict, also warnings), 2 could not run.`,
		Example: `  charter init openapi.yaml --module example.com/shop
  charter check
  charter validate order.schema.json order.json`,
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: a.checkFormat,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("charter {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().StringVar((*string)(&a.format), "format", string(finding.Text), "how to print findings: text, json, github or sarif")
	root.PersistentFlags().BoolVar(&a.strict, "strict", false, "fail on warnings too")
	_ = root.RegisterFlagCompletionFunc("format", func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return formats(cmd), cobra.ShellCompDirectiveNoFileComp
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(commands(a)...)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		rejectWrongArguments(cmd)
	}
	return root
}

// rejectWrongArguments makes wrong arguments an error that shows the usage. By
// default, cobra answers a mistyped subcommand or help topic with success.
func rejectWrongArguments(cmd *cobra.Command) {
	if !cmd.Runnable() {
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if cmd.Name() == "help" {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			_, _, err := cmd.Root().Find(args)
			return err
		}
	} else if validate := cmd.Args; validate != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, validate(cmd, args)) }
	}
}

func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w\nUsage: %s\nSee `%s --help`", err, cmd.UseLine(), cmd.CommandPath())
}

func formats(cmd *cobra.Command) []string {
	return strings.Fields("text json github sarif " + cmd.Annotations[extraFormats])
}

func (a *app) checkFormat(cmd *cobra.Command, _ []string) error {
	if known := formats(cmd); !slices.Contains(known, string(a.format)) {
		return fmt.Errorf("unknown format %q: use one of %s\n%s", a.format, strings.Join(known, ", "), suggest.Hint(string(a.format), known))
	}
	return nil
}

// loadContract loads the project that a command's arguments name.
func loadContract(args []string) (*project.Project, *model.Contract, error) {
	p, err := project.Select(args)
	if err != nil {
		return nil, nil, err
	}
	contract, err := p.Contract()
	return p, contract, err
}
