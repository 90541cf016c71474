package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
)

// outputs is the content of project.OutputsFile. Searching the project for generated files instead would also find
// copies that the user keeps.
type outputs struct {
	// Output and Reference are generate.output and generate.reference. Each is empty for its default.
	Output    string `json:"output,omitempty"`
	Reference string `json:"reference,omitempty"`
	// Runtime is the import path of the runtime.
	Runtime string `json:"runtime,omitempty"`
	// Imported is set once another project has imported this one, unless generate.exports says so.
	Imported bool `json:"imported,omitempty"`
}

func (p outputs) folder() string { return cmp.Or(p.Output, project.DefaultOutput) }

// addOutputs plans the record of this run.
func (p *Plan) addOutputs() (err error) {
	config := p.project.Config.Generate
	now := outputs{Reference: config.Reference, Runtime: p.Runtime, Imported: p.imported && p.Code != nil && !config.Exports}
	if p.Module == nil {
		now = p.previous // the Go code stays as it is
		now.Reference = config.Reference
	} else if len(config.Parts) > 0 && config.Output != project.DefaultOutput {
		now.Output = config.Output
	}
	if now != (outputs{}) {
		p.files[project.OutputsFile], err = source.Indented(struct {
			Comment string `json:"$comment"`
			outputs
		}{disk.Mark, now})
	}
	return err
}

func readOutputs(p *project.Project) (previous outputs, err error) {
	text, _ := p.ReadFile(project.OutputsFile) // the comparison reports a file that cannot be read
	if !disk.Generated(text) {
		return previous, nil
	}
	if err := json.Unmarshal(disk.Normal(text), &previous); err != nil {
		return previous, err
	}
	if !fs.ValidPath(previous.folder()) || !fs.ValidPath(cmp.Or(previous.Reference, ".")) {
		return previous, errors.New("it names a path outside the project")
	}
	return previous, nil
}

// previousFiles lists the files that an earlier run may have generated.
func (p *Plan) previousFiles() ([]string, error) {
	config := p.project.Config.Generate
	names := []string{project.OutputsFile}
	if p.previous.Reference != "" && !p.sameFile(p.previous.Reference, config.Reference) {
		names = append(names, p.previous.Reference)
	}
	if p.Module != nil || p.project.Config.Errors != nil {
		names = append(names, ledgerfile.Routes, ledgerfile.Errors, ledgerfile.Reference)
	}
	if p.Module != nil {
		names = append(names, namesFile)
	}
	for _, folder := range p.packageFolders() {
		found, err := p.packageFiles(folder)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(p.project.Root, name))
		// A source may be a saved copy of a served document, which still has the "generated" mark.
		return err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(p.contract.Documents, func(d *model.Document) bool { return d.File == name })
	}), nil
}

// previousOutputUnused reports whether the last run's package is no longer generated, and has not become another
// project.
func (p *Plan) previousOutputUnused() bool {
	previous := p.previous.folder()
	if p.Code != nil && p.sameFile(previous, p.project.Config.Generate.Output) {
		return false
	}
	return previous == "." || !exists(p.project.Root, path.Join(previous, project.ConfigFile))
}

// sameFile reports whether two names are one file, for example through a link or in another letter case.
func (p *Plan) sameFile(a, b string) bool {
	first, _ := os.Stat(filepath.Join(p.project.Root, a))
	second, _ := os.Stat(filepath.Join(p.project.Root, b))
	return a == b || os.SameFile(first, second)
}

// packageFolders returns the folders of the project whose generated files the plan replaces or deletes.
func (p *Plan) packageFolders() (folders []string) {
	if p.Code != nil {
		folders = append(folders, p.project.Config.Generate.Output)
	}
	if p.Module != nil && p.previousOutputUnused() {
		folders = append(folders, p.previous.folder())
	}
	return folders
}

// packageFiles lists the Go and JSON files in a folder of the project.
func (p *Plan) packageFiles(folder string) (names []string, err error) {
	entries, err := os.ReadDir(filepath.Join(p.project.Root, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("cannot read %s: %w", folder, errors.Unwrap(err))
	}
	for _, entry := range entries {
		if ext := path.Ext(entry.Name()); ext == ".go" || ext == ".json" {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names, nil
}
