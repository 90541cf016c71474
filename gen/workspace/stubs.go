package workspace

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/scaffold"
	"github.com/charter/charter/gen/internal/stubs"
)

// stubs returns what the user's handlers need, given the changes to the generated files.
func (p *Plan) stubs(changes []disk.Change) (stubs.Update, error) {
	folder := p.project.Config.Generate.Stubs
	if folder == "" || p.Code == nil || p.Code.Names.Handler == "" || p.moves(changes) {
		return stubs.Update{}, nil
	}
	declaration := []byte("\ntype " + p.Code.Names.Authenticator + "[")
	return stubs.Plan(stubs.Target{
		Module: p.Module, Root: p.project.Root, Folder: folder, API: p.API, Runtime: p.runtime, Code: p.Code,
		NewlySecured: slices.ContainsFunc(changes, func(c disk.Change) bool {
			return c.Kind == disk.Update && bytes.Contains(c.New, declaration) && !bytes.Contains(c.Old, declaration)
		}),
	})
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
