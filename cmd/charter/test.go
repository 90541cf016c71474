package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

type testFlags struct {
	conformance.Options
	url                  string
	headers, credentials []string
	tls                  tlsFlags
}

func testCommand(a *app) *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [SOURCE] --url URL",
		Short: "Test a running server against the contract",
		Long: `Send each operation a valid request, an invalid one for each constraint, and one without
credentials, and try the methods that a path does not declare. The run fails when the server accepts
what it should not, lacks a route, or sends a response that the contract does not allow. Each failure has a curl line.

Only safe methods are sent unless you give --write, which creates, changes and deletes data.`,
		Example: `  charter test --url http://localhost:8080
  charter test openapi.yaml --url http://localhost:8080 --write --header "Authorization: Bearer $TOKEN"
  charter test --url http://localhost:8080 --operation 'list*' --seed 7`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(); err != nil {
				return err
			}
			p, err := project.Select(args)
			if err != nil {
				return err
			}
			contract, err := p.Contract()
			if err != nil {
				return err
			}
			show := a.statusLine()
			f.Progress = func(done, total int, id string) {
				show(fmt.Sprintf("%d/%d %.60s", done+1, total, finding.Printable(id)))
			}
			result, err := conformance.Run(cmd.Context(), contract, f.url, f.Options)
			show("")
			if err != nil {
				return err
			}
			return a.report(p.Root, result.Report())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.url, "url", "", "the server's `URL`; a path in it replaces the contract's base path")
	flags.BoolVar(&f.Write, "write", false, "also send POST, PUT, PATCH, DELETE and other unsafe methods")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "send a header, as `'NAME: VALUE'`; repeatable")
	flags.StringArrayVar(&f.credentials, "credential", nil, "give the credential for a security scheme, as `SCHEME=SECRET`; repeatable")
	flags.StringArrayVar(&f.Operations, "operation", nil, "test only the operation with this `ID`, in which * is any text; repeatable")
	flags.StringArrayVar(&f.Tags, "tag", nil, "test only the operations with this `TAG`; repeatable")
	flags.Uint64Var(&f.Seed, "seed", 1, "the seed of the sample values")
	flags.DurationVar(&f.Timeout, "timeout", conformance.DefaultTimeout, "how long each request may take")
	f.tls.add(cmd, "tls", "send for mutualTLS the client certificate in this PEM `FILE`", "tls-ca", "trust for the server only the authorities in this PEM `FILE`")
	_ = cmd.MarkFlagRequired("url")
	return cmd
}

// parse reads the flags that contain secrets. Its errors never include their values.
func (f *testFlags) parse() (err error) {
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
