// Package gomod reads the Go module that a project is in.
package gomod

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const (
	// Charter is charter's own module.
	Charter = "github.com/charter/charter"
	// Command is the import path of the charter command.
	Command = Charter + "/cmd/charter"
	// GoVersion is the oldest Go that compiles generated code.
	GoVersion = "1.26"
)

// Module is a Go module on disk.
type Module struct {
	Dir  string // absolute
	Path string
	// UsesCharter is whether the module is charter's, or has it as a tool or a direct requirement.
	UsesCharter bool
	// HasTool is whether go tool charter works in it.
	HasTool bool
	// OldGo is whether its go line is below [GoVersion].
	OldGo bool

	file *modfile.File
}

// Find returns the module that holds the absolute folder dir, or nil.
func Find(dir string) (*Module, error) {
	for {
		data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil {
			return parse(dir, data)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, nil
		}
		dir = parent
	}
}

// New returns a module for dir that is not written yet, and the text of its go.mod.
func New(dir, modulePath string) (*Module, []byte, error) {
	if err := module.CheckImportPath(modulePath); err != nil {
		return nil, nil, fmt.Errorf("--module takes a path such as example.com/shop: %w", err)
	}
	text := fmt.Appendf(nil, "module %s\n\ngo %s.0\n", modfile.AutoQuote(modulePath), GoVersion)
	m, err := parse(dir, text)
	return m, text, err
}

func parse(dir string, data []byte) (*Module, error) {
	name := filepath.Join(dir, "go.mod")
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	if file.Module == nil {
		return nil, fmt.Errorf("%s has no module line", name)
	}
	m := &Module{Dir: dir, Path: file.Module.Mod.Path, file: file}
	m.HasTool = slices.ContainsFunc(file.Tool, func(t *modfile.Tool) bool { return t.Path == Command })
	m.UsesCharter = m.Path == Charter || m.HasTool || slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == Charter && !r.Indirect })
	m.OldGo = file.Go == nil || version.Compare("go"+file.Go.Version, "go"+GoVersion) < 0
	return m, nil
}

// Folder returns the absolute folder dir relative to the module, with forward slashes.
func (m *Module) Folder(dir string) string {
	folder, err := filepath.Rel(m.Dir, dir)
	if err != nil {
		folder = dir // on another volume
	}
	return filepath.ToSlash(folder)
}

// ImportPath returns the import path of the package in the absolute folder dir.
func (m *Module) ImportPath(dir string) string { return path.Join(m.Path, m.Folder(dir)) }
