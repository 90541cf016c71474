package finding

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// repositoryPaths makes paths relative to the repository's root, as GitHub needs them.
type repositoryPaths struct {
	root, repository string
	known            map[string]string
}

// newRepositoryPaths takes as the repository the nearest folder from root upwards
// that has a .git or is $GITHUB_WORKSPACE. If there is none, it takes root.
func newRepositoryPaths(root string) *repositoryPaths {
	root, _ = filepath.Abs(root)
	p := &repositoryPaths{root: root, repository: resolveLinks(root), known: map[string]string{}}
	workspace := resolveLinks(os.Getenv("GITHUB_WORKSPACE"))
	for dir := p.repository; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == workspace {
			p.repository = dir
			break
		}
	}
	return p
}

// of returns the path of a finding's file, with forward slashes. It is absolute for a file outside the repository.
func (p *repositoryPaths) of(file string) string {
	if p.known[file] == "" {
		// GitHub cannot show a result whose path is a symbolic link.
		name := resolveLinks(inFolder(p.root, file))
		if relative, err := filepath.Rel(p.repository, name); err == nil && filepath.IsLocal(relative) {
			name = relative
		}
		p.known[file] = filepath.ToSlash(name)
	}
	return p.known[file]
}

// resolveLinks follows the symbolic links in the part of a path that exists.
func resolveLinks(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(resolveLinks(parent), filepath.Base(name))
	}
	return name
}

func inFolder(root, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(root, file)
}

// lineReader returns the source lines of findings. Findings come sorted, so it keeps only the last file and line.
type lineReader struct {
	root       string
	file       string
	lines      [][]byte
	lineNumber int
	line       []rune
}

func (l *lineReader) lineOf(f Finding) []rune {
	if f.Pos.File != l.file {
		l.file, l.lines, l.lineNumber, l.line = f.Pos.File, nil, 0, nil
	}
	if f.Pos.Line == l.lineNumber {
		return l.line
	}
	text := f.Line
	if text == "" {
		if l.lines == nil {
			l.lines = bytes.Split(l.read(), []byte("\n"))
		}
		if f.Pos.Line > 0 && f.Pos.Line <= len(l.lines) {
			text = string(l.lines[f.Pos.Line-1])
		}
	}
	l.lineNumber, l.line = f.Pos.Line, l.line[:0]
	for _, r := range strings.TrimRight(text, " \t\r\n") {
		l.line = append(l.line, r)
	}
	return l.line
}

// read returns the current file's text. A finding can be shown without its line,
// so a file that cannot be read counts as empty.
func (l *lineReader) read() []byte {
	name := inFolder(l.root, l.file)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(name)
	return source.Text(data)
}
