package workspace

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/scaffold"
	"github.com/charter/charter/gen/internal/stubs"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/project"
)

// Init makes the absolute folder root a project for the sources, or for a
// starter contract if there are none. modulePath may be empty inside an
// existing module. It overwrites nothing, and leaves nothing behind if it fails.
func Init(root string, sources []string, modulePath string) (Result, error) {
	result := Result{Root: root}
	if exists(root, project.ConfigFile) {
		return result, fmt.Errorf("this folder is a project already: list sources in its %s, and run `charter gen`", project.ConfigFile)
	}
	module, own, err := chooseModule(root, modulePath)
	if err != nil {
		return result, err
	}
	contract, err := prepareSources(root, module, sources)
	result.Findings = contract.findings
	if err != nil || result.Findings.Failed() {
		return result, err
	}
	// The contract is loaded from its final location, so that the next run generates the same code.
	if err := disk.Apply(root, contract.files); err != nil {
		return result, err
	}
	result.Lines = contract.lines
	result, err = result.scaffold(module, contract, own)
	if err != nil || result.Findings.Failed() {
		for i := range contract.files {
			contract.files[i].Kind = disk.Delete
		}
		result.Lines, err = nil, errors.Join(err, disk.Apply(root, contract.files))
	}
	return result, err
}

// chooseModule returns the module to generate for, and its go.mod if that is to be made.
func chooseModule(root, modulePath string) (*gomod.Module, []disk.Change, error) {
	module, err := gomod.Find(root)
	switch {
	case err != nil:
		return nil, nil, err
	case module != nil && (modulePath == "" || modulePath == module.Path || modulePath == module.ImportPath(root)):
		return module, nil, nil
	case module != nil && module.Dir == root:
		return nil, nil, fmt.Errorf("go.mod declares the module %s, not %s: leave out --module", module.Path, modulePath)
	case modulePath == "":
		return nil, nil, errors.New("there is no go.mod here or above: name the new module, as in --module example.com/shop")
	}
	module, text, err := gomod.New(root, modulePath)
	return module, []disk.Change{{Name: "go.mod", New: text}}, err
}

// scaffold writes the generated files and the user's own. The configuration
// comes last, so that an interrupted run can be repeated.
func (r Result) scaffold(module *gomod.Module, contract initialSources, own []disk.Change) (Result, error) {
	p, err := openSources(r.Root, contract.sources)
	if err != nil {
		return r, err
	}
	c := contract.loaded
	if c == nil {
		c, r.Findings = p.Load()
		if r.Findings.Failed() {
			return r, nil
		}
	}
	serves := len(c.Operations) > 0
	if serves {
		p.Config.Generate.Stubs = scaffold.StubsFolder
	}
	plan, err := newPlan(p, c, module)
	if err != nil {
		return r, err
	}
	changes, handlers, err := r.prepare(plan)
	if err != nil || r.Findings.Failed() {
		return r, err
	}
	files, err := plan.userFiles(handlers)
	if err != nil {
		return r, err
	}
	files = append(files,
		disk.Change{Name: scaffold.ConfigSchemaFile, New: builtin.Schema("config")},
		disk.Change{Name: project.ConfigFile, New: scaffold.Config(contract.sources, p.Config.Generate.Stubs)})
	r.Lines = slices.Concat(r.Lines, []string{describe(changes)}, handlers.Notes)
	changes = append(changes, handlers.Changes...)
	for _, file := range append(own, files...) {
		if exists(r.Root, file.Name) {
			r.Lines = append(r.Lines, "Kept your "+file.Name+".")
		} else {
			r.Lines, changes = append(r.Lines, "Created "+file.Name+"."), append(changes, file)
		}
	}
	r.Lines = append(r.Lines, scaffold.NextSteps(serves, contract.starter, module.HasTool, plan.API)...)
	return r, disk.Apply(r.Root, changes)
}

// userFiles returns the files that init writes once, for the user to edit.
func (p *Plan) userFiles(handlers stubs.Update) ([]disk.Change, error) {
	config := p.project.Config.Generate
	var files []disk.Change
	if p.Module.HasTool {
		files = append(files, disk.Change{Name: path.Join(config.Output, "generate.go"), New: scaffold.GoGenerate(path.Base(p.API))})
	}
	if handlers.Handler == "" {
		return files, nil
	}
	main, err := scaffold.Server{
		API: p.API, Runtime: p.runtime, Handlers: p.Module.ImportPath(filepath.Join(p.project.Root, config.Stubs)),
		Package: handlers.Package, Handler: handlers.Handler, Names: p.Code.Names,
	}.Main()
	return append(files, disk.Change{Name: "cmd/server/main.go", New: main}), err
}

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return err == nil
}
