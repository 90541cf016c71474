package main

import (
	"fmt"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/check/validate"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/project"
)

type validateFlags struct {
	dialect   string
	mappings  []string
	noFormats bool
}

func validateCommand(a *app) *cobra.Command {
	var flags validateFlags
	cmd := &cobra.Command{
		Use:   "validate SCHEMA[#POINTER] FILE...",
		Short: "Validate JSON, JSON Lines and YAML files against a schema",
		Long: `Validate files against a schema, with the validator that generated servers use.

SCHEMA is a JSON Schema or an OpenAPI document. After # comes a JSON Pointer, an anchor
or a schema's name. In a project, a schema's name alone is enough.

A FILE that ends in .jsonl or .ndjson has one value on each line, and may be of any size.
One that ends in .yaml or .yml may contain several documents. - is standard input, which has
one JSON value, or one on each line.`,
		Example: `  charter validate order.schema.json order.json
  charter validate openapi.yaml#Order orders.jsonl
  charter validate --map https://schemas.example.com/=vendor event.json events/*.yaml`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := project.Around()
			if err != nil {
				return err
			}
			if err := flags.configure(p); err != nil {
				return err
			}
			job := validate.Job{Project: p, Schema: args[0], Files: args[1:], Stdin: cmd.InOrStdin(), SkipFormats: flags.noFormats}
			printer, err := a.printer(p.Root)
			if err != nil {
				return err
			}
			if err := job.Run(printer); err != nil {
				return err
			}
			return a.verdict(printer.Failed(), printer.Warnings())
		},
	}
	cmd.Flags().StringVar(&flags.dialect, "dialect", "", "the dialect of a schema that names none: "+strings.Join(load.DialectNames(), ", ")+" (default draft2020-12)")
	cmd.Flags().StringArrayVar(&flags.mappings, "map", nil, "read the URLs with a prefix from a folder, as `URL=DIR`; repeatable")
	cmd.Flags().BoolVar(&flags.noFormats, "no-formats", false, "do not validate the format keyword")
	_ = cmd.RegisterFlagCompletionFunc("dialect", cobra.FixedCompletions(load.DialectNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// configure lets the flags override the project's configuration.
func (f validateFlags) configure(p *project.Project) error {
	if f.dialect != "" {
		if _, err := load.ParseDialect(f.dialect); err != nil {
			return err
		}
		p.Config.Dialect = f.dialect
	}
	folders := map[string]string{}
	maps.Copy(folders, p.Config.Map)
	for _, mapping := range f.mappings {
		prefix, dir, _ := strings.Cut(mapping, "=")
		if prefix == "" || dir == "" {
			return fmt.Errorf("--map %s: write URL=DIR", mapping)
		}
		folders[prefix] = p.Relative(dir)
	}
	p.Config.Map = folders
	return nil
}
