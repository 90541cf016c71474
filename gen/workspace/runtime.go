package workspace

import (
	"os"
	"path"
	"path/filepath"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/vendored"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// runtimeSource is where generated code gets the runtime. The zero value means that this is not decided.
type runtimeSource struct {
	importPath string
	// dir is the absolute folder of a copy, and module the one that holds it. They are unset for charter's own module.
	dir    string
	module *gomod.Module
}

var charterModule = runtimeSource{importPath: gen.RuntimePath}

func (r runtimeSource) decided() bool { return r.importPath != "" }

// setting returns r as the generate.runtime of a project.
func (r runtimeSource) setting(p *project.Project) string {
	if r.dir == "" {
		return project.ModuleRuntime
	}
	return p.Relative(r.dir)
}

// copyAt returns the source for a copy in dir. It is undecided if no module holds dir. The module near may be one that
// is not written yet.
func copyAt(dir string, near *gomod.Module) runtimeSource {
	module, _ := gomod.Find(dir) // the go command reports a go.mod that is broken
	if within(near.Dir, dir) && (module == nil || len(module.Dir) <= len(near.Dir)) {
		module = near
	}
	if module == nil {
		return runtimeSource{}
	}
	return runtimeSource{module.ImportPath(dir), dir, module}
}

// holdsCopy reports whether a folder has a copy. Those of older versions have no record of their version.
func holdsCopy(dir string) bool {
	return isGenerated(dir, vendored.VersionFile) || isGenerated(dir, "compatible.go")
}

func isGenerated(dir, name string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	return disk.Generated(text)
}

// isUsableBy reports whether the generated package of a project in that module can import r.
func (r runtimeSource) isUsableBy(p *project.Project, module *gomod.Module) bool {
	api := module.ImportPath(filepath.Join(p.Root, p.Config.Generate.Output))
	return r.decided() && (r.dir == "" || module.CanImport(r.module.Path) && isVisible(r.importPath, api))
}

// configuredRuntime returns the source that generate.runtime names, if any.
func configuredRuntime(p *project.Project, module *gomod.Module) (runtimeSource, error) {
	name := p.Config.Generate.Runtime
	switch name {
	case "":
		return runtimeSource{}, nil
	case project.ModuleRuntime:
		return charterModule, nil
	}
	r := copyAt(project.Absolute(p.Root, name), module)
	invalid := finding.Errorf(rule.ConfigInvalid, p.Config.Node.Locate("/generate/runtime"), "the runtime cannot be in %s", name)
	switch {
	case path.Base(name) != "runtime":
		return r, p.Failure(finding.List{invalid.WithFix("Write the word module, or a folder that is called runtime, such as api/runtime.")})
	case !r.isUsableBy(p, module):
		return r, p.Failure(finding.List{invalid.WithFix("Name a folder from which the generated package can import.")})
	}
	return r, nil
}

// previousRuntime returns the source that the project's code was last generated for, if any.
func previousRuntime(p *project.Project, module *gomod.Module) runtimeSource {
	record, _ := readOutputs(p) // planning the project reports a damaged record
	if record.Runtime == gen.RuntimePath {
		return charterModule
	}
	recorded, own := module.PackageDir(record.Runtime), filepath.Join(p.Root, record.folder(), "runtime")
	switch {
	case recorded != "" && (holdsCopy(recorded) || !holdsCopy(own)): // or else the copy has moved with the project
		return copyAt(recorded, module)
	case holdsCopy(own):
		return copyAt(own, module)
	}
	// Older versions kept no record.
	text, _ := p.ReadFile(path.Join(record.folder(), "schemas.go"))
	if vendored.Imports(text, gen.RuntimePath) != nil && disk.Generated(text) {
		return charterModule
	}
	return runtimeSource{}
}
