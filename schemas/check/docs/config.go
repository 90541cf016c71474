package docs

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// settings are what the entries of docs say about a page.
type settings struct {
	unions   []*union
	literals []literalRule
	// schema is the target of the values that nothing else binds, or nil.
	schema *target
	// module is the folder in which Go fences are compiled.
	module string
}

// with adds the settings of a later entry, whose schema and module replace those of s.
func (s settings) with(later settings) settings {
	literals := slices.Concat(later.literals, s.literals)
	slices.SortStableFunc(literals, compareLiteralRules)
	return settings{slices.Concat(s.unions, later.unions), literals, cmp.Or(later.schema, s.schema), cmp.Or(later.module, s.module)}
}

// selectPages returns each page with the settings of all the entries that match it.
func (k *checker) selectPages(p *project.Project) map[string]settings {
	pages := map[string]settings{}
	for i, entry := range p.Config.Docs {
		written := p.Config.Node.At("/docs/" + strconv.Itoa(i))
		files, err := pagesOf(p, entry.Pages)
		if err != nil {
			k.findings = append(k.findings, finding.Errorf(rule.DocsConfig, written.Locate("/pages"), "%v", err).
				WithFix("Write a page's path or a glob, such as docs/**/*.md."))
		}
		s := settings{
			unions: k.pageUnion(written.Get("union")), literals: k.literalRules(written.Get("literals")),
			schema: k.pageSchema(written.Get("schema")), module: entry.Module,
		}
		for _, file := range files {
			pages[file] = pages[file].with(s)
		}
	}
	return pages
}

func pagesOf(p *project.Project, pattern string) ([]string, error) {
	files, err := p.Glob(pattern)
	if err != nil { // a folder stands for the pages under it
		if under, _ := p.Glob(pattern + "/**"); under != nil {
			files, err = slices.DeleteFunc(under, isNotPage), nil
		}
	}
	// A glob such as docs/* also matches images.
	if len(files) != 1 || strings.ContainsAny(path.Base(pattern), "*?") {
		files = slices.DeleteFunc(files, isNotPage)
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s matches no Markdown or MDX page", pattern)
	}
	return files, err
}

func isNotPage(file string) bool {
	return !slices.Contains([]string{".md", ".mdx", ".markdown", ".mdoc"}, strings.ToLower(path.Ext(file)))
}

// pageSchema returns the target that an entry's schema names, or nil.
func (k *checker) pageSchema(name *source.Node) *target {
	if name == nil {
		return nil
	}
	found, problem := k.namedTarget(name.Text)
	if problem != nil {
		k.findings = append(k.findings, problem.at(rule.DocsConfig, name.Pos))
	}
	return found
}

// pageUnion returns an entry's union, if it has one with a tag.
func (k *checker) pageUnion(name *source.Node) []*union {
	found := k.pageSchema(name)
	if found == nil {
		return nil
	}
	u := k.union(found.schemas[0])
	if u == nil {
		k.findings = append(k.findings, finding.Errorf(rule.DocsConfig, name.Pos, "%s has no tag that tells its branches apart", name.Text).
			WithFix("Give every branch a const or an enum under one key, or add a discriminator."))
		return nil
	}
	return []*union{u}
}
