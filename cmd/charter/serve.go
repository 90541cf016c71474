package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/serve"
	"github.com/charter/charter/schemas/viewer"
)

func serveCommand(a *app) *cobra.Command {
	var o serve.Options
	var quiet bool
	var own, upstream tlsFlags
	cmd := &cobra.Command{
		Use:   "serve [SOURCE]",
		Short: "Serve the contract as a mock, or as a validating gateway",
		Long: `Serve a contract with no code: as a mock, or with --proxy as a gateway that lets only
valid requests and responses through. Both have a reference page, and reload when a source changes.

The mock answers with the contract's examples, or with sample values. A request chooses with
the header "Prefer: code=404" or "Prefer: example=NAME". With --stateful it returns what was
created, lists it, and answers 404 after a delete.

Logs go to standard error, and are JSON with --format json.`,
		Example: `  charter serve openapi.yaml
  charter serve openapi.yaml --proxy http://localhost:3000 --report-only
  charter serve --addr :8080 --admin-addr :9090 --proxy http://orders:3000 --format json`,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range []string{"report-only", "skip-responses", "upstream-timeout", "upstream-cert", "upstream-ca"} {
				if cmd.Flags().Changed(name) && o.Proxy == "" {
					return fmt.Errorf("--%s is for a gateway: give --proxy URL", name)
				}
			}
			if cmd.Flags().Changed("proxy") && o.Proxy == "" {
				return errors.New("--proxy needs a URL")
			}
			if o.Stateful && o.Proxy != "" {
				return errors.New("--stateful is for a mock: leave out --proxy")
			}
			if o.Limits.Body < 0 || o.Limits.Upload < 0 || o.ClientTimeout < 0 || o.UpstreamTimeout < 0 {
				return errors.New("a limit or a timeout cannot be negative")
			}
			var ownErr, upstreamErr error
			o.TLS, ownErr = own.server()
			o.UpstreamTLS, upstreamErr = upstream.client()
			return errors.Join(ownErr, upstreamErr)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Sources, o.Log, o.Broken, o.GoCall = args, a.logger(quiet), a.printBroken, goCall
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal does not wait
			server, err := serve.Listen(o)
			if err != nil {
				return err
			}
			return server.Run(ctx)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Addr, "addr", "127.0.0.1:4010", "where to listen; :PORT is open to other machines")
	flags.StringVar(&o.AdminAddr, "admin-addr", "127.0.0.1:0", "where /healthz, /readyz and /metrics listen; port 0 is any free one, and '' turns them off")
	flags.BoolVar(&o.Internal, "internal", false, "also show planned and server-only operations in the reference, marked as such")
	flags.StringVar(&o.Docs, "docs", viewer.PagePath, "the `PATH` of the reference page; '' serves neither it nor /openapi.json")
	flags.Uint64Var(&o.Seed, "seed", 1, "the seed of the mock's sample values")
	flags.BoolVar(&o.Stateful, "stateful", false, "make the mock remember what is created, changed and deleted")
	flags.StringVar(&o.Proxy, "proxy", "", "run as a gateway to the service at this `URL`")
	flags.BoolVar(&o.Gateway.ReportOnly, "report-only", false, "log what violates the contract, but forward it")
	flags.BoolVar(&o.Gateway.SkipResponses, "skip-responses", false, "do not check the service's responses")
	flags.DurationVar(&o.UpstreamTimeout, "upstream-timeout", gateway.DefaultTimeout, "how long the service may stay silent")
	flags.DurationVar(&o.ClientTimeout, "client-timeout", serve.DefaultClientTimeout, "how long a caller may stay silent, and a shutdown may take")
	defaults := runtime.Limits{}.WithDefaults()
	flags.Int64Var(&o.Limits.Body, "max-body", defaults.Body, "the maximum size in `BYTES` of a body that is checked in memory")
	flags.Int64Var(&o.Limits.Upload, "max-upload", defaults.Upload, "the maximum size in `BYTES` of a raw or multipart body")
	flags.StringArrayVar(&o.Origins, "cors", nil, "allow cross-origin requests from this `ORIGIN`, or from any with '*'; repeatable")
	flags.StringArrayVar(&o.Unchecked, "unchecked-body", nil, "let the operation with this `ID` accept bodies that cannot be checked, such as XML; repeatable")
	own.add(cmd, "tls", "serve HTTPS with the certificate in this PEM `FILE`",
		"tls-client-ca", "accept for mutualTLS the client certificates from the authorities in this PEM `FILE`")
	upstream.add(cmd, "upstream", "show the service the client certificate in this PEM `FILE`",
		"upstream-ca", "trust for the service only the authorities in this PEM `FILE`")
	flags.BoolVarP(&quiet, "quiet", "q", false, "log only warnings and errors")
	return cmd
}

// printBroken prints why an edit could not be loaded. The server keeps running.
func (a *app) printBroken(err error) {
	if failure, ok := errors.AsType[*finding.Failure](err); ok {
		_ = a.plainPrinter(failure.Root).Finish(finding.Report{Findings: failure.Findings}) // the log reports the failure too
	} else {
		a.status(err)
	}
}

func (a *app) logger(quiet bool) *slog.Logger {
	o := &slog.HandlerOptions{}
	if quiet {
		o.Level = slog.LevelWarn
	}
	if a.format == finding.JSON {
		return slog.New(slog.NewJSONHandler(a.stderr, o))
	}
	return slog.New(slog.NewTextHandler(a.stderr, o))
}
