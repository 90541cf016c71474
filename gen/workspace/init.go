package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/scaffold"
	"github.com/charter/charter/gen/internal/stubs"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/project"
)

// Init makes the absolute folder root a project for the sources, or for a
// starter contract if there are none. modulePath may be empty inside an
// existing module. A folder that has a configuration gets the files that it lacks.
// It overwrites none of the user's files, and leaves nothing behind if it fails.
func Init(root string, sources []string, modulePath string) (Result, error) {
	result := Result{Root: root}
	module, own, err := chooseModule(root, modulePath)
	if err != nil {
		return result, err
	}
	if exists(root, project.ConfigFile) {
		return complete(root, sources, module, own)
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
	result, err = result.start(module, contract, own)
	if err != nil || result.Findings.Failed() {
		for i := range contract.files {
			contract.files[i].Kind = disk.Delete
		}
		result.Lines, err = nil, errors.Join(err, disk.Apply(root, contract.files))
	}
	return result, err
}

// start scaffolds a new project. If it cannot use the types of the projects that it refers to, it gets its own.
func (r Result) start(module *gomod.Module, contract initialSources, own []disk.Change) (Result, error) {
	if contract.imports != nil {
		importing, folders := contract, strings.Join(contract.imports, " and ")
		importing.loaded = nil // an imported project's files are read with its settings
		attempt, err := r.scaffoldSources(module, importing, own)
		if err == nil && !attempt.Findings.Failed() {
			attempt.Lines = slices.Insert(attempt.Lines, 0, "Imported "+folders+", to share Go types and error codes.")
			return attempt, nil
		}
		reason := cmp.Or(attempt.Findings.Err(), err)
		r.Lines = append(r.Lines, fmt.Sprintf("To share Go types and error codes, list %s under imports in %s once this is solved: %s",
			folders, project.ConfigFile, firstMessage(reason)))
		contract.imports = nil
	}
	return r.scaffoldSources(module, contract, own)
}

func (r Result) scaffoldSources(module *gomod.Module, contract initialSources, own []disk.Change) (Result, error) {
	p, err := openSources(r.Root, contract.sources, contract.imports)
	if err != nil {
		return r, err
	}
	return r.scaffold(p, module, contract, own)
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

// complete adds what is missing to a folder that has a configuration.
func complete(root string, sources []string, module *gomod.Module, own []disk.Change) (Result, error) {
	result := Result{Root: root}
	p, err := project.Open(root)
	if err != nil {
		return result, err
	}
	for _, name := range sources {
		if name = p.Relative(project.Absolute(root, name)); !slices.Contains(p.Sources, name) && !slices.Contains(p.Config.Sources, name) {
			return result, fmt.Errorf("this folder has a %s, which does not list %s: add it to sources, and run `charter init` again", project.ConfigFile, name)
		}
	}
	return result.scaffold(p, module, initialSources{}, own)
}

// scaffold writes the generated files and the user's own. A new configuration
// comes last, so that an interrupted run can be repeated.
func (r Result) scaffold(p *project.Project, module *gomod.Module, contract initialSources, own []disk.Change) (Result, error) {
	c := contract.loaded
	if c == nil {
		c, r.Findings = p.Load()
		if r.Findings.Failed() {
			return r, nil
		}
	}
	config, configured := &p.Config.Generate, exists(r.Root, project.ConfigFile)
	serves, lacksStubs := len(c.Operations) > 0 && slices.Contains(config.Parts, "server"), config.Stubs == ""
	if serves && lacksStubs {
		config.Stubs = scaffold.StubsFolder
	}
	plan, err := New(p).newPlan(p, c, module, false)
	if err != nil {
		return r, err
	}
	changes, handlers, err := r.prepare([]*Plan{plan})
	if err != nil || r.Findings.Failed() {
		r.Lines = nil
		return r, err
	}
	files, err := plan.userFiles(handlers[0])
	if err != nil {
		return r, err
	}
	files = append(files,
		disk.Change{Name: scaffold.ConfigSchemaFile, New: builtin.Schema("config")},
		disk.Change{Name: project.ConfigFile, New: scaffold.Config(contract.sources, contract.imports, config.Stubs)})
	for _, file := range append(own, files...) {
		if exists(r.Root, file.Name) {
			r.Lines = append(r.Lines, "Kept your "+file.Name+".")
		} else {
			r.Lines, changes = append(r.Lines, "Created "+file.Name+"."), append(changes, file)
		}
	}
	if configured && serves && lacksStubs {
		r.Lines = append(r.Lines, "For charter gen to add a stub for each new operation, set generate.stubs to "+config.Stubs+" in "+project.ConfigFile+".")
	}
	if plan.Code != nil {
		r.Lines = append(r.Lines, scaffold.NextSteps(serves, contract.starter, module.HasTool, plan.API, config.Stubs)...)
	}
	return r, disk.Apply(r.Root, changes)
}

// userFiles returns the files that init writes once, for the user to edit.
func (p *Plan) userFiles(handlers stubs.Update) ([]disk.Change, error) {
	config := p.project.Config.Generate
	var files []disk.Change
	if p.Module.HasTool && p.Code != nil {
		files = append(files, disk.Change{Name: path.Join(config.Output, "generate.go"), New: scaffold.GoGenerate(path.Base(p.API))})
	}
	if handlers.Handler == "" {
		return files, nil
	}
	main, err := scaffold.Server{
		API: p.API, Runtime: p.Runtime, Handlers: p.Module.ImportPath(filepath.Join(p.project.Root, config.Stubs)),
		Package: handlers.Package, Handler: handlers.Handler, Names: p.Code.Names,
	}.Main()
	return append(files, disk.Change{Name: "cmd/server/main.go", New: main}), err
}

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return err == nil
}
