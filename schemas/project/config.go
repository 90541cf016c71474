package project

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// ConfigFile is the name of the file that makes its folder a project.
const ConfigFile = "charter.yaml"

// DefaultOutput is the folder of the generated package, unless generate.output names another.
const DefaultOutput = "api"

// ModuleRuntime is the value of generate.runtime for the runtime in charter's own module.
const ModuleRuntime = "module"

// OutputsFile records what charter gen chose, and where it wrote.
const OutputsFile = "ledger/generated.json"

// Config is charter.yaml, with its defaults filled in.
type Config struct {
	// Sources are paths and globs.
	Sources []string `json:"sources"`
	// Overlays are paths and globs of OpenAPI Overlay files.
	Overlays []string `json:"overlays"`
	// Imports are the folders of other projects.
	Imports  []string `json:"imports"`
	Docs     []Docs   `json:"docs"`
	Generate Generate `json:"generate"`
	// Errors is nil if the file has no such key.
	Errors *Errors `json:"errors"`
	// Rules gives rules another severity: error, warning, note or off.
	Rules map[rule.ID]finding.Severity `json:"rules"`
	Diff  Diff                         `json:"diff"`
	// Map maps URL prefixes to folders.
	Map map[string]string `json:"map"`
	// Dialect applies to a schema file that has no $schema.
	Dialect string `json:"dialect"`
	// Node is the file as written, for positions. It is nil where there is no file.
	Node *source.Node `json:"-"`
}

// Docs is one entry of docs.
type Docs struct {
	// Pages is a path or a glob.
	Pages string `json:"pages"`
	// Union, Schema and Literals name the schemas of unmarked fences.
	Union    string            `json:"union"`
	Schema   string            `json:"schema"`
	Literals map[string]string `json:"literals"`
	// Module is a folder of the Go module in which fences are compiled; by default the project's.
	Module string `json:"module"`
}

// Errors says how a codebase handles error codes of its own.
type Errors struct {
	// Carriers name the struct fields, parameters and types in which the codes travel.
	Carriers []string `json:"carriers"`
}

// Carriers returns errors.carriers.
func (c *Config) Carriers() []string {
	if c.Errors == nil {
		return nil
	}
	return c.Errors.Carriers
}

// Diff says how charter diff compares.
type Diff struct {
	// Roles maps paths and globs to the role of their standalone schemas: request, response or both.
	Roles map[string]string `json:"roles"`
}

// Generate says what charter gen writes.
type Generate struct {
	// Output is the folder of the generated package; by default api.
	Output string `json:"output"`
	// Parts are among types, server, client and middleware; by default the first three.
	Parts []string `json:"parts"`
	// Tags, if any, select the operations.
	Tags []string `json:"tags"`
	// Stubs is the folder of the handler stubs. It is empty where none are written.
	Stubs string `json:"stubs"`
	// Reference is the file of the Markdown reference. It is empty where none is written.
	Reference string `json:"reference"`
	// Runtime is [ModuleRuntime] or the folder of the runtime's copy. If it is empty, charter gen chooses.
	Runtime string `json:"runtime"`
	// Exports adds what importers need, whether or not one is known.
	Exports bool `json:"exports"`
}

func defaultConfig() Config {
	return Config{Generate: Generate{Output: DefaultOutput, Parts: []string{"types", "server", "client"}}}
}

// ParseConfig reads the bytes of a charter.yaml.
func ParseConfig(data []byte) (Config, finding.List) {
	c := defaultConfig()
	root, err := source.Parse(ConfigFile, data)
	if err != nil {
		return c, finding.FromParse(err)
	}
	if root.Kind == source.Null {
		root.Kind = source.Object // so that the finding names what is missing
	}
	if findings := builtin.Check("config", root, rule.ConfigInvalid); findings != nil {
		return c, findings
	}
	if err := json.Unmarshal(root.JSON(), &c); err != nil {
		return c, finding.List{finding.Errorf(rule.ConfigInvalid, root.Pos, "%v", err)}
	}
	c.Node = root
	if c.Generate.Runtime != "" {
		c.Generate.Runtime = path.Clean(toSlash(c.Generate.Runtime))
	}
	return c, slices.Concat(c.checkTarget("output", &c.Generate.Output), c.checkTarget("stubs", &c.Generate.Stubs), c.checkTarget("reference", &c.Generate.Reference))
}

// checkTarget cleans a path that is written to, which must be in the project.
func (c *Config) checkTarget(key string, target *string) finding.List {
	if *target == "" {
		return nil
	}
	*target = path.Clean(toSlash(*target))
	if !filepath.IsLocal(*target) {
		return finding.List{finding.Errorf(rule.ConfigInvalid, c.Node.Locate("/generate/"+key), "generate.%s must be inside the project", key)}
	}
	return nil
}

// toSlash converts the backslashes of a path written on Windows. Unlike filepath.ToSlash, it does so on every system.
func toSlash(name string) string { return strings.ReplaceAll(name, `\`, "/") }
