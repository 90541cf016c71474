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
	"strings"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
)

// outputsFile records where charter gen wrote, unless that was the default. Searching the project for generated files
// instead would also find copies that the user keeps.
const outputsFile = "ledger/generated.json"

// outputs holds generate.output and generate.reference. Each is empty for its default.
type outputs struct {
	Output    string `json:"output,omitempty"`
	Reference string `json:"reference,omitempty"`
}

func (p outputs) folder() string { return cmp.Or(p.Output, project.DefaultOutput) }

// addOutputs reads the outputsFile of the last run, and plans the one of this run.
func (p *Plan) addOutputs() (err error) {
	p.previous, err = readOutputs(p.project)
	if err != nil {
		return fmt.Errorf("%s is damaged: restore or delete it: %w", outputsFile, err)
	}
	config := p.project.Config.Generate
	now := outputs{Reference: config.Reference}
	if p.Module == nil {
		now.Output = p.previous.Output // the Go code stays as it is
	} else if len(config.Parts) > 0 && config.Output != project.DefaultOutput {
		now.Output = config.Output
	}
	if now != (outputs{}) {
		p.files[outputsFile], err = source.Indented(struct {
			Comment string `json:"$comment"`
			outputs
		}{disk.Mark, now})
	}
	return err
}

func readOutputs(p *project.Project) (previous outputs, err error) {
	text, _ := p.ReadFile(outputsFile) // the comparison reports a file that cannot be read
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
	names := []string{outputsFile}
	if p.previous.Reference != "" && !p.sameFile(p.previous.Reference, config.Reference) {
		names = append(names, p.previous.Reference)
	}
	var folders []string
	if p.Module != nil || p.project.Config.Errors != nil {
		names = append(names, ledgerfile.Routes, ledgerfile.Errors, ledgerfile.Reference)
	}
	if p.Module != nil {
		if p.Code != nil {
			folders = append(folders, config.Output)
		}
		if p.previousOutputUnused() {
			folders = append(folders, p.previous.folder())
		}
	}
	for _, folder := range folders {
		found, err := packageFiles(os.DirFS(p.project.Root), folder)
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

// packageFiles lists the Go and JSON files of a generated package, its copy of the runtime included.
func packageFiles(root fs.FS, folder string) (names []string, err error) {
	runtime := path.Join(folder, "runtime") + "/"
	err = fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		case entry.IsDir() && name != folder && !strings.HasPrefix(name+"/", runtime):
			return fs.SkipDir
		case path.Ext(name) == ".go", path.Ext(name) == ".json":
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
