package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
)

// discovery is what a repository has.
type discovery struct {
	sources []contractSource
	// others are further OpenAPI documents, which may be copies or describe other services.
	others []string
	// schemas are paths and globs of JSON Schemas that are no sources, if there is no other contract.
	schemas []string
	// pages are paths and globs.
	pages []string
	// literals has the keys of literals that each of those needs.
	literals map[string][]string
}

// contractSource is a source, and the errors that keep it from loading.
type contractSource struct {
	name   string
	errors finding.List
}

var (
	versionKey = lazyregexp.New(`(?m)(^|")(openapi|swagger)["']?\s*:\s*["']?[23]\.`)
	schemaKey  = lazyregexp.New(`\$schema["']?\s*:\s*["']?https?://json-schema\.org/`)
	codeFence  = lazyregexp.New("(?m)^[ \t>]*(```|~~~)")
)

// discover looks for the docs pages, and for the contract unless sources are given.
func discover(root string, sources []string) (discovery, error) {
	var d discovery
	documents, schemas, pages, err := scan(root, len(sources) == 0)
	if err != nil {
		return d, err
	}
	switch module, _ := gomod.Find(root); {
	case len(sources) > 0:
	case len(documents) > 0:
		sources, d.others = documents[:1], documents[1:]
	case module != nil: // a service's schemas may as well describe its settings
		d.schemas = schemaGlobs(root, schemas)
	case slices.ContainsFunc(schemas, func(name string) bool { return path.Dir(name) != path.Dir(schemas[0]) }):
		// They may be versions or copies of each other.
		var l lines
		l.list("The JSON Schemas are", schemaGlobs(root, schemas))
		return d, fmt.Errorf("several folders have JSON Schemas: name those of the contract, as in charter adopt %s\n%s", path.Dir(schemas[len(schemas)-1]), strings.Join(l, "\n"))
	default:
		sources = schemaGlobs(root, schemas)
	}
	p := &project.Project{Root: root, Config: project.Config{Node: &source.Node{}, Errors: &project.Errors{}}}
	if err := d.addSources(p, sources); err != nil {
		return d, err
	}
	contract := d.load(p)
	if len(p.Config.Sources) > 0 {
		d.pages, d.literals = globs(pages), map[string][]string{}
	}
	for _, pattern := range d.pages {
		d.literals[pattern] = docs.LiteralKeys(p, contract, pattern)
	}
	return d, nil
}

// addSources adds each of the names once. A folder or a glob that would match an output is replaced by its files.
func (d *discovery) addSources(p *project.Project, sources []string) error {
	for _, name := range sources {
		name = relative(p.Root, name)
		p.Config.Sources = []string{name}
		if err := p.Expand(); err != nil {
			return fmt.Errorf("%s matches no file", name)
		}
		names := []string{name}
		if matchesOutput(name) {
			names = p.Sources
		}
		for _, name := range names {
			if !slices.ContainsFunc(d.sources, func(s contractSource) bool { return s.name == name }) {
				d.sources = append(d.sources, contractSource{name: name})
			}
		}
	}
	return nil
}

// load gives p the sources that load, and returns their contract. The others get their errors:
// they would stop every gate, and no baseline can excuse that.
func (d *discovery) load(p *project.Project) *model.Contract {
	try := func(sources []string) (*model.Contract, finding.List) {
		p.Config.Sources = sources
		_ = p.Expand() // each has matched before
		return p.Load()
	}
	var all, loading []string
	for _, s := range d.sources {
		all = append(all, s.name)
	}
	if contract, findings := try(all); !findings.Failed() {
		return contract
	}
	for i, s := range d.sources {
		if _, findings := try(append(slices.Clip(loading), s.name)); findings.Failed() {
			d.sources[i].errors = findings.Errors()
		} else {
			loading = append(loading, s.name)
		}
	}
	contract, _ := try(loading)
	return contract
}

// matchesOutput reports whether a folder or a glob would also match files that adopt writes.
func matchesOutput(pattern string) bool {
	return slices.ContainsFunc(outputs, func(name string) bool {
		return pattern == "." || pattern == path.Dir(name) || name != project.ConfigFile && doublestar.MatchUnvalidated(pattern, name)
	})
}

func relative(root, name string) string {
	return (&project.Project{Root: root}).Relative(project.Absolute(root, name))
}

// scan returns the OpenAPI documents, the likeliest first, the JSON Schemas, and the pages that have code fences.
// Without findSources, it reads only the pages.
func scan(root string, findSources bool) (documents, schemas, pages []string, err error) {
	fsys := os.DirFS(root)
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil, entry.IsDir() && isForeign(root, name):
			return fs.SkipDir
		case !entry.Type().IsRegular(), strings.HasPrefix(entry.Name(), "."):
			return nil
		}
		switch extension := path.Ext(name); strings.ToLower(extension) {
		case ".json", ".yaml", ".yml":
			if !findSources {
				break
			}
			if text := readText(fsys, name); isDocument(name, text) {
				documents = append(documents, name)
			} else if isSchema(name, text) {
				schemas = append(schemas, name)
			}
		case ".md", ".mdx":
			if !strings.EqualFold(strings.TrimSuffix(name, extension), "CHANGELOG") && codeFence.Match(readText(fsys, name)) {
				pages = append(pages, name)
			}
		}
		return nil
	})
	slices.SortStableFunc(documents, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return documents, schemas, pages, err
}

// readText returns nothing for a file that cannot be read.
func readText(fsys fs.FS, name string) []byte {
	data, _ := fs.ReadFile(fsys, name)
	return source.Text(data)
}

// isForeign reports whether a folder has other people's files, test data or another project.
func isForeign(root, folder string) bool {
	base := path.Base(folder)
	_, err := os.Stat(filepath.Join(root, folder, project.ConfigFile))
	return err == nil || strings.HasPrefix(base, ".") || slices.Contains([]string{"node_modules", "vendor", "third_party", "testdata", "fixtures"}, base)
}

// isDocument is also true of a document that does not parse, so that the user learns of its errors.
func isDocument(name string, text []byte) bool {
	// The expression is slow, and few files have one of its words.
	if !bytes.Contains(text, []byte("openapi")) && !bytes.Contains(text, []byte("swagger")) || !versionKey.Match(text) {
		return false
	}
	root, err := source.Parse(name, text)
	return err != nil || root.Get("openapi") != nil || root.Get("swagger") != nil
}

// isSchema reports whether a file names a dialect of JSON Schema at its root.
func isSchema(name string, text []byte) bool {
	if !schemaKey.Match(text) {
		return false
	}
	root, err := source.Parse(name, text)
	return err == nil && root.Get("$schema") != nil && strings.Contains(root.Get("$schema").Text, "//json-schema.org/")
}

// schemaGlobs covers the schemas with few patterns. A subfolder that has no other files of their kind gets a glob.
func schemaGlobs(root string, schemas []string) []string {
	byGlob := map[string][]string{}
	for _, name := range schemas {
		glob := path.Join(path.Dir(name), "*"+path.Ext(name))
		byGlob[glob] = append(byGlob[glob], name)
	}
	var patterns []string
	for glob, names := range byGlob {
		if matches, _ := (&project.Project{Root: root}).Glob(glob); path.Dir(glob) != "." && slices.Equal(matches, names) {
			names = []string{glob}
		}
		patterns = append(patterns, names...)
	}
	slices.Sort(patterns)
	return patterns
}

// distance ranks a document: nearer the root is better, then the name openapi, then YAML, from which JSON is often made.
func distance(name string) int {
	d := 4 * strings.Count(name, "/")
	if !strings.HasPrefix(strings.ToLower(path.Base(name)), "openapi.") {
		d += 2
	}
	if strings.EqualFold(path.Ext(name), ".json") {
		d++
	}
	return d
}

// globs covers the pages with few patterns. A folder of docs gets a glob, so that new pages are checked too.
func globs(pages []string) []string {
	var patterns []string
	for _, name := range pages {
		folders := strings.Split(path.Dir(name), "/")
		i := slices.IndexFunc(folders, func(folder string) bool {
			return slices.Contains([]string{"doc", "docs", "documentation", "content", "website", "site"}, strings.ToLower(folder))
		})
		switch folder := path.Join(folders[:i+1]...); {
		case i >= 0 && !strings.ContainsAny(folder, `*?[{\`):
			patterns = append(patterns, folder+"/**/*"+path.Ext(name))
		case path.Dir(name) == ".":
			patterns = append(patterns, name)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
