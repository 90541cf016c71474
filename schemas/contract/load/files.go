package load

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// maxFileSize bounds one file, in bytes.
const maxFileSize = 64 << 20

// file is one file that was opened. Its Root is nil if it could not be parsed.
type file struct {
	model.Document
	path string // absolute
	// url is the URL through which the file was found.
	url *url.URL
	// res is nil until the file's dialect is known.
	res *resource
}

var errOutside = errors.New("it is outside the project")

// setAllowedFolders sets the folders that references may reach.
func (l *loader) setAllowedFolders() {
	if abs, err := filepath.Abs(l.Root); err == nil {
		l.Root = abs
	}
	l.allowFolder(l.Root)
	if l.FS == nil {
		l.searchFolders = []string{l.Root}
		l.allowRepository(l.Root)
	}
	for _, dir := range l.Map {
		l.allowFolder(l.abs(dir))
	}
}

// allowRepository lets references reach the git repository and the Go module that hold a folder.
func (l *loader) allowRepository(dir string) {
	for _, marker := range []string{".git", "go.mod"} {
		if top := Enclosing(dir, marker); top != "" {
			l.allowFolder(top)
		}
	}
}

// Enclosing returns the nearest folder, from the absolute folder dir upwards, that has an entry with this name, or "".
func Enclosing(dir, name string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// allowFolder lets references reach a folder.
func (l *loader) allowFolder(dir string) {
	if actual, err := filepath.EvalSymlinks(dir); err == nil && !l.isAllowed(actual) {
		l.allowedFolders = append(l.allowedFolders, actual)
	}
}

func (l *loader) isAllowed(actual string) bool {
	return slices.ContainsFunc(l.allowedFolders, func(dir string) bool {
		// git's own files may hold credentials.
		return isInside(dir, actual) && !slices.Contains(strings.Split(strings.ToLower(actual[len(dir):]), string(filepath.Separator)), ".git")
	})
}

func isInside(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

func (l *loader) abs(name string) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(l.Root, name)
}

// relative returns a path in the form that positions use: relative to Root, with forward slashes.
func (l *loader) relative(abs string) string {
	if rel, err := filepath.Rel(l.Root, abs); err == nil {
		abs = rel
	}
	return filepath.ToSlash(abs)
}

func fileURL(abs string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")}
}

func filePath(u *url.URL) string {
	if name := filepath.FromSlash(strings.TrimPrefix(u.Path, "/")); filepath.VolumeName(name) != "" {
		return filepath.Clean(name)
	}
	return filepath.Clean(filepath.FromSlash(u.Path))
}

// locate returns where a path is to be read from, or errOutside.
func (l *loader) locate(abs string) (fs.FS, string, error) {
	if l.FS != nil && isInside(l.Root, abs) {
		return l.FS, l.relative(abs), nil
	}
	actual, err := filepath.EvalSymlinks(abs)
	if err != nil {
		// The error must not reveal whether a file outside the project exists.
		if _, _, err := l.locate(filepath.Dir(abs)); abs == filepath.Dir(abs) || errors.Is(err, errOutside) {
			return nil, "", errOutside
		}
		return nil, "", err
	}
	if !l.isAllowed(actual) {
		return nil, "", errOutside
	}
	return os.DirFS(filepath.Dir(actual)), filepath.Base(actual), nil
}

func (l *loader) read(abs string) ([]byte, error) {
	fsys, name, err := l.locate(abs)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxFileSize>>20)
	}
	return fs.ReadFile(fsys, name)
}

// open reads and parses a file, once.
func (l *loader) open(abs string, reachedBy *url.URL) (*file, *refError) {
	if f := l.files[abs]; f != nil {
		return f, nil
	}
	root, findings, err := l.parse(abs)
	if err != nil {
		return nil, err
	}
	f := &file{path: abs, url: reachedBy}
	f.File, f.Root, f.OpenAPI = l.relative(abs), root, openAPIVersion(root)
	l.files[abs], l.findings = f, append(l.findings, findings...)
	if root != nil {
		l.opened = append(l.opened, f)
	}
	return f, nil
}

// parse returns a file's tree, with the overlays' changes. The tree is nil if the file cannot be read or parsed.
func (l *loader) parse(abs string) (*source.Node, finding.List, *refError) {
	if f := l.overlaid[abs]; f != nil {
		return f.root, f.findings, nil
	}
	data, err := l.read(abs)
	if err != nil {
		return nil, nil, l.readError(abs, err)
	}
	root, err := source.Parse(l.relative(abs), data)
	var problems *source.Error
	if !errors.As(err, &problems) {
		return root, nil, nil
	}
	findings := finding.FromParse(err)
	for i := range findings {
		if problems.Problems[i].Harmless {
			findings[i].Severity = finding.Warning
		}
	}
	return root, findings, nil
}

// openAPIVersion returns the version that a document states, or "".
func openAPIVersion(root *source.Node) string {
	for _, key := range []string{"openapi", "swagger"} {
		if version := root.Get(key); version.Is(source.String) || version.Is(source.Number) {
			return version.Text
		}
	}
	return ""
}

// readError says why a file cannot be read.
func (l *loader) readError(abs string, err error) *refError {
	name := l.relative(abs)
	if errors.Is(err, errOutside) {
		return &refError{rule: rule.RefOutside, cause: outermostFolder(name),
			message: name + " is outside the project and its git repository or Go module, or is a link to a file outside them",
			fix:     "Move it and the files beside it into the repository, or refer to it by a URL that is mapped to its folder."}
	}
	if errors.Is(err, fs.ErrNotExist) {
		problem := &refError{cause: name, message: "the file " + name + " does not exist", fix: l.hint(filepath.Base(abs), func() []string { return l.namesInSameFolder(abs) })}
		if folder := path.Dir(name); folder != "." && l.namesInSameFolder(abs) == nil {
			problem.cause, problem.fix = folder, "There is no folder "+folder+"."
		}
		return problem
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	return &refError{message: fmt.Sprintf("cannot read %s: %v", name, err)}
}

// outermostFolder returns a relative path up to its first name, such as ../common for ../common/money/amount.yaml.
func outermostFolder(name string) string {
	rest := name
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	first, _, _ := strings.Cut(rest, "/")
	return name[:len(name)-len(rest)] + first
}

func (l *loader) namesInSameFolder(abs string) []string {
	fsys, dir, err := l.locate(filepath.Dir(abs))
	if err != nil {
		return nil
	}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return nil // they are only for a hint
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// openSources returns the files that could be parsed, each once.
func (l *loader) openSources(names []string) []*file {
	var sources []*file
	for _, name := range names {
		abs := l.abs(name)
		f, err := l.openSource(abs)
		if err != nil {
			l.fail(rule.FileUnreadable, locatedNode{key: source.Position{File: l.relative(abs)}}, err.fix, "%s", err.message)
		} else if f.Root != nil && !f.Source {
			f.Source, f.Imported = true, false
			sources = append(sources, f)
		}
	}
	for _, f := range sources {
		if f.OpenAPI != "" || f.Root.Get("$schema") != nil {
			l.root(f, dialect{Dialect: l.Dialect})
		}
	}
	return sources
}

// openSource opens a source, even outside the project. References may then reach
// its folder and its repository too. If it is a symbolic link, they may reach its target, but not the target's folder.
func (l *loader) openSource(abs string) (*file, *refError) {
	l.allowSource(abs)
	f, problem := l.open(abs, fileURL(abs))
	if problem == nil || problem.rule != rule.RefOutside || l.FS != nil {
		return f, problem
	}
	l.allowFolder(filepath.Dir(abs)) // it may be a link
	if _, err := os.Stat(abs); err != nil {
		return nil, l.readError(abs, err)
	}
	l.allowFolder(abs)
	return l.open(abs, fileURL(abs))
}

// allowSource lets references reach the folder and the repository of a source outside the project.
func (l *loader) allowSource(abs string) {
	if dir := filepath.Dir(abs); l.FS == nil && !slices.ContainsFunc(l.searchFolders, func(searched string) bool { return isInside(searched, dir) }) {
		l.allowFolder(dir)
		l.allowRepository(dir)
		l.searchFolders, l.pathsByID = append(l.searchFolders, dir), nil
	}
}

// SplitReference splits FILE#FRAGMENT. The file's path may contain a # too.
func SplitReference(reference string) (file, fragment string) {
	for i := range len(reference) {
		if reference[i] == '#' && isDocumentFile(reference[:i]) {
			return reference[:i], reference[i+1:]
		}
	}
	if isDocumentFile(reference) {
		return reference, ""
	}
	file, fragment, _ = strings.Cut(reference, "#")
	return file, fragment
}

// baseName is the name that a file gives to the schema at its root.
func baseName(file string) string {
	name := path.Base(file)
	if isDocumentFile(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if short := strings.TrimSuffix(name, ".schema"); short != "" {
		return short
	}
	return name
}

func isDocumentFile(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}
