package docs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/project"
)

// usualKeys are the keys of literals under which a page names a schema itself: as a type, or as a Zod schema.
var usualKeys = []string{"*", "*Schema.parse", "*Schema.safeParse"}

// LiteralKeys returns the keys of literals, each for the schema *, that the pages of a path or a glob show a need for.
// That takes a literal which has a schema's name, and mostly its keys too, since a name alone may be a coincidence.
func LiteralKeys(p *project.Project, c *model.Contract, pages string) []string {
	k, needed := newChecker(c, compile.New()), map[string]bool{}
	files, _ := pagesOf(p, pages) // the gate reports what cannot be read
	for _, file := range files {
		text, _ := p.ReadText(file)
		for _, f := range fence.Scan(file, text).Fences {
			for _, key := range usualKeys {
				needed[key] = needed[key] || k.binds(key, f)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(usualKeys), func(key string) bool { return !needed[key] })
}

// binds reports whether a key of literals binds a literal of the fence to a schema that it resembles.
func (k *checker) binds(key string, f *fence.Fence) bool {
	fc := k.newFenceCheck(f, &pageState{settings: settings{literals: []literalRule{{key, "*"}}}})
	if f.Skip || fc.bound() || !slices.Contains(scriptLanguages, f.Language) || !bytes.Contains(f.Body, []byte(strings.TrimPrefix(key, "*"))) {
		return false
	}
	fc.checkScript()
	return slices.ContainsFunc(fc.examples, func(e Example) bool { return k.resembles(e.Value, &target{schemas: []*model.Schema{e.Schema}}) })
}
