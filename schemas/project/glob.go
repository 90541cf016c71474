package project

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// locate returns the file system and the name for a path that is relative to Root. The path may lead out of Root.
func (p *Project) locate(name string) (fs.FS, string) {
	name = path.Clean(name)
	if p.fsys != nil {
		return p.fsys, name
	}
	name = filepath.FromSlash(name)
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.Root, name)
	}
	if filepath.Dir(name) == name {
		return os.DirFS(name), "."
	}
	return os.DirFS(filepath.Dir(name)), filepath.Base(name)
}

// ReadFile returns the bytes of a file, whose path is relative to Root.
func (p *Project) ReadFile(name string) ([]byte, error) { return fs.ReadFile(p.locate(name)) }

func isDir(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// Glob returns the files that a path or a glob matches, sorted and relative to
// Root. It is an error if there are none. Wildcards skip hidden files and node_modules.
func (p *Project) Glob(pattern string) ([]string, error) {
	pattern = path.Clean(toSlash(pattern))
	// A name such as [id].mdx is tried as a file name first, and then as a pattern.
	if info, err := fs.Stat(p.locate(pattern)); err == nil && !info.IsDir() {
		return []string{pattern}, nil
	}
	return p.glob(doublestar.SplitPattern(pattern))
}

func (p *Project) glob(folder, pattern string) ([]string, error) {
	var matches []string
	if fsys, name := p.locate(folder); isDir(fsys, name) {
		under, err := fs.Sub(fsys, name)
		if err == nil {
			matches, err = doublestar.Glob(under, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithNoHidden(), doublestar.WithFailOnIOErrors())
		}
		if err != nil {
			return nil, fmt.Errorf("cannot match %s: %w", path.Join(folder, pattern), err)
		}
	}
	matches = slices.DeleteFunc(matches, func(name string) bool {
		return strings.Contains(name, "node_modules/") && !strings.Contains(pattern, "node_modules") || path.Base(name) == ConfigFile ||
			strings.HasSuffix("/"+path.Join(folder, name), "/"+OutputsFile) || isDir(p.locate(path.Join(folder, name)))
	})
	if len(matches) == 0 {
		return nil, fmt.Errorf("%s matches no file", path.Join(folder, pattern))
	}
	for i, name := range matches {
		matches[i] = path.Join(folder, name)
	}
	slices.Sort(matches)
	return matches, nil
}
