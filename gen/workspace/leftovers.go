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

// placesFile records where charter gen wrote, unless that was the default. To
// search the project for marked files instead would also find copies that the user keeps.
const placesFile = "ledger/generated.json"

// places are generate.output and generate.reference. Each is empty for its default.
type places struct {
	Output    string `json:"output,omitempty"`
	Reference string `json:"reference,omitempty"`
}

func (p places) folder() string { return cmp.Or(p.Output, project.DefaultOutput) }

// addPlaces reads the record of the last run, and plans that of this one.
func (p *Plan) addPlaces() (err error) {
	p.former, err = readPlaces(p.project)
	if err != nil {
		return fmt.Errorf("%s is damaged: restore or delete it: %w", placesFile, err)
	}
	config := p.project.Config.Generate
	now := places{Reference: config.Reference}
	if p.Module == nil {
		now.Output = p.former.Output // the Go code stays as it is
	} else if len(config.Parts) > 0 && config.Output != project.DefaultOutput {
		now.Output = config.Output
	}
	if now != (places{}) {
		p.files[placesFile], err = source.Indented(struct {
			Comment string `json:"$comment"`
			places
		}{disk.Mark, now})
	}
	return err
}

func readPlaces(p *project.Project) (former places, err error) {
	text, _ := p.ReadFile(placesFile) // the comparison reports a file that cannot be read
	if !disk.Generated(text) {
		return former, nil
	}
	if err := json.Unmarshal(disk.Normal(text), &former); err != nil {
		return former, err
	}
	if !fs.ValidPath(former.folder()) || !fs.ValidPath(cmp.Or(former.Reference, ".")) {
		return former, errors.New("it names a place outside the project")
	}
	return former, nil
}

// candidates lists the files that an earlier run may have generated.
func (p *Plan) candidates() ([]string, error) {
	config := p.project.Config.Generate
	names := []string{placesFile}
	if p.former.Reference != "" && !p.same(p.former.Reference, config.Reference) {
		names = append(names, p.former.Reference)
	}
	var folders []string
	if p.Module != nil {
		names = append(names, ledgerfile.Routes, ledgerfile.Errors, ledgerfile.Reference)
		if p.Code != nil {
			folders = append(folders, config.Output)
		}
		if p.leftOutput() {
			folders = append(folders, p.former.folder())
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
		// A source may be a saved copy of a served document, mark and all.
		return err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(p.contract.Documents, func(d *model.Document) bool { return d.File == name })
	}), nil
}

// leftOutput reports whether the last run's package is no longer wanted, and is no other project's by now.
func (p *Plan) leftOutput() bool {
	former := p.former.folder()
	if p.Code != nil && p.same(former, p.project.Config.Generate.Output) {
		return false
	}
	return former == "." || !exists(p.project.Root, path.Join(former, project.ConfigFile))
}

// same reports whether two names are one file, as they can be through a link or in another letter case.
func (p *Plan) same(a, b string) bool {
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
