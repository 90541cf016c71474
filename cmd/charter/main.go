// Command charter makes OpenAPI and JSON Schema the one source of truth for a Go service.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// commands lists the commands, in the order of the help.
func commands(a *app) []*cobra.Command {
	return []*cobra.Command{
		initCommand(a),
		adoptCommand(a),
		genCommand(a),
		checkCommand(a),
		explainCommand(a),
		validateCommand(a),
		diffCommand(a),
		routesCommand(a),
		bundleCommand(a),
		referenceCommand(a),
		serveCommand(a),
		testCommand(a),
		schemaCommand(),
		versionCommand(),
	}
}
