package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

type testFlags struct {
	conformance.Options
	url, against                 string
	headers, credentials, params []string
	tls                          tlsFlags
}

func testCommand(a *app) *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [SOURCE] --url URL",
		Short: "Test a running server against the contract",
		Long: `Send each operation valid requests of many kinds, an invalid one for each constraint, and one without
credentials. The run fails when the server answers 500, accepts what it should not, lacks a route, forgets
a write, or sends a response that the contract does not allow. Each failure has the curl commands that repeat it.

Only safe methods are sent unless you give --write. The run then creates the items that it needs, and deletes
them at its end. It changes nothing else, except what --param names.`,
		Example: `  charter test --url http://localhost:8080
  charter test openapi.yaml --url http://localhost:8080 --write --header "Authorization: Bearer $TOKEN"
  charter test --url http://localhost:8080 --write --param tenant=acme --max-time 1m --workers 4
  charter test --url http://localhost:8080 --operation 'list*' --format junit > report.xml`,
		Annotations: map[string]string{extraFormats: string(finding.JUnit)},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(); err != nil {
				return err
			}
			p, contract, err := loadContract(args)
			if err != nil {
				return err
			}
			return a.test(cmd.Context(), p, contract, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", "the server's `URL`; a path in it replaces the contract's base path")
	flags.BoolVar(&f.Write, "write", false, "also send POST, PUT, PATCH, DELETE and other unsafe methods")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "send a header, as `'NAME: VALUE'`; repeatable")
	flags.StringArrayVar(&f.credentials, "credential", nil, "give the credential for a security scheme, as `SCHEME=SECRET`; repeatable")
	flags.StringArrayVar(&f.Operations, "operation", nil, "test only the operation with this `ID`, in which * is any text; repeatable")
	flags.StringArrayVar(&f.Tags, "tag", nil, "test only the operations with this `TAG`; repeatable")
	flags.StringArrayVar(&f.params, "param", nil, "fix a parameter wherever it occurs, as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&f.AllowChanges, "allow-changes", nil, "let the operation with this `ID` change data that the run did not create; repeatable")
	flags.DurationVar(&f.MaxTime, "max-time", 0, "end the run after this time, and send random cases until then")
	flags.IntVar(&f.Workers, "workers", 1, "how many operations to test at once")
	flags.Float64Var(&f.Rate, "rate", 0, "send at most this many requests in a second")
	flags.BoolVar(&f.UpdateBaseline, "update-baseline", false, "record the current errors in "+conformance.BaselineFile+" or, if it exists, remove the entries that no longer occur")
	flags.StringVar(&f.against, "against", "", "fail if the baseline has grown since the merge base with this git `revision`")
	flags.Uint64Var(&f.Seed, "seed", 1, "the seed of the sample values")
	flags.DurationVar(&f.Timeout, "timeout", conformance.DefaultTimeout, "how long each request may take")
	f.tls.add(cmd, "tls", "send for mutualTLS the client certificate in this PEM `FILE`", "tls-ca", "trust for the server only the authorities in this PEM `FILE`")
	_ = cmd.MarkFlagRequired("url")
	return cmd
}

// test runs the test and prints its report. After an interrupt it cleans up, and prints what it has.
func (a *app) test(ctx context.Context, p *project.Project, contract *model.Contract, f testFlags) error {
	severities, err := rulebook.SeveritiesOf(p)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal does not wait
	show := a.statusLine()
	f.Progress = func(done, total int, id string) {
		show(fmt.Sprintf("%d/%d %.60s", done+1, total, finding.Printable(id)))
	}
	result, runErr := conformance.Run(ctx, contract, f.url, f.Options)
	show("")
	if result == nil {
		return runErr
	}
	report, err := result.ReportFor(p, severities, baseline.Options{Update: f.UpdateBaseline && runErr == nil, Against: f.against})
	verdict := a.report(p.Root, report)
	if runErr != nil {
		return errors.New("the run was interrupted")
	}
	return cmp.Or(err, verdict)
}

// parse reads the flags that have a syntax. Its errors never include their values, which may be secrets.
func (f *testFlags) parse() (err error) {
	if f.Workers < 1 || !(f.Rate >= 0) || f.MaxTime < 0 || f.Timeout < 0 {
		return errors.New("--workers must be at least 1, and --rate, --max-time and --timeout cannot be negative")
	}
	f.Params = map[string]string{}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" {
			return errors.New("--param: write NAME=VALUE")
		}
		f.Params[name] = value
	}
	f.Header, f.Credentials = http.Header{}, map[string]string{}
	for _, header := range f.headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok || name == "" || strings.ContainsAny(name, " =") {
			return errors.New("--header: write 'NAME: VALUE'")
		}
		f.Header.Add(name, strings.TrimSpace(value))
	}
	for _, credential := range f.credentials {
		scheme, secret, _ := strings.Cut(credential, "=")
		if secret == "" {
			return errors.New("--credential: write SCHEME=SECRET")
		}
		f.Credentials[scheme] = secret
	}
	f.TLS, err = f.tls.client()
	return err
}

// statusLine returns a function that rewrites the last line of a terminal, and does nothing elsewhere.
func (a *app) statusLine() func(text string) {
	if file, ok := a.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func(string) {}
	}
	return func(text string) { fmt.Fprint(a.stderr, "\r\x1b[K", text) }
}
