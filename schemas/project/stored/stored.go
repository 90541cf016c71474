// Package stored reads and writes the JSON files in which a project keeps its
// decisions: the baseline and the accepted breaks.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/charter/charter/schemas/project/replace"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/revision"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Format describes a file whose content decodes into T.
type Format[T any] struct {
	// Path is relative to the project's root.
	Path string
	// Schema is the name of the file's schema in package builtin.
	Schema string
	// VersionKey is the top-level key whose value must be Version.
	VersionKey string
	Version    int
	// Invalid is the rule to report for a wrong version or content.
	Invalid rule.ID
}

// File is a file that was read. Content is the zero value if the file does not exist.
type File[T any] struct {
	Content T

	path string
	text []byte
	node *source.Node
}

// Read reads the project's file. A file that is not valid gives a [*finding.Failure].
func (f Format[T]) Read(p *project.Project) (*File[T], error) {
	text, err := p.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File[T]{path: f.Path}, nil
	}
	if err != nil {
		return nil, err
	}
	node, err := source.Parse(f.Path, text)
	if err != nil {
		return nil, p.Failure(finding.FromParse(err))
	}
	if version := node.Get(f.VersionKey); version.Is(source.Number) && version.Text != strconv.Itoa(f.Version) {
		problem := finding.Errorf(f.Invalid, version.Pos, "the file has %[1]s %[2]s, and this charter reads %[1]s %[3]d", f.VersionKey, version.Text, f.Version)
		return nil, p.Failure(finding.List{problem.WithFix("Use the version of charter that wrote it.")})
	}
	if err := p.Failure(builtin.Check(f.Schema, node, f.Invalid)); err != nil {
		return nil, err
	}
	file := &File[T]{path: f.Path, text: text, node: node}
	return file, json.Unmarshal(node.JSON(), &file.Content)
}

// ReadAt reads the file as it was at a git revision.
func (f Format[T]) ReadAt(r *revision.Revision) (*File[T], error) {
	copied, err := os.MkdirTemp("", "charter-stored-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(copied)
	if _, err := r.Export(copied, func(name string) bool { return name == r.Folder+f.Path }); err != nil {
		return nil, err
	}
	file, err := f.Read(&project.Project{Root: filepath.Join(copied, r.Folder)})
	if err != nil {
		// The error is not wrapped, because its findings point into the temporary copy.
		return nil, fmt.Errorf("cannot read %s at %.12s: %s", f.Path, r.Commit, err.Error())
	}
	return file, nil
}

// Exists reports whether the file was found, or has been written since.
func (f *File[T]) Exists() bool { return f.node != nil }

// Locate returns the position of the value at a JSON Pointer, in the file as last read or written.
func (f *File[T]) Locate(pointer string) source.Position { return f.node.Locate(pointer) }

// Write saves Content in the project at root. It fails if the file has changed since it was read.
func (f *File[T]) Write(root string) error {
	text, err := source.Indented(f.Content)
	if err != nil {
		return err
	}
	if err := replace.File(filepath.Join(root, f.path), f.text, text); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	f.text = text
	f.node, err = source.Parse(f.path, text)
	return err
}
