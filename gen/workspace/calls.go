package workspace

import (
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
)

// Calls returns the example calls of the client that charter gen would write. It is nil, which has no
// calls, if the project generates no client or its imports cannot be generated.
func Calls(p *project.Project, c *model.Contract) *gen.Calls {
	config := p.Config.Generate
	if !slices.Contains(config.Parts, "client") || len(c.Operations) == 0 {
		return nil
	}
	o := gen.Options{Package: filepath.Base(config.Output), Parts: config.Parts, Tags: config.Tags, Exported: config.Exports}
	record, _ := p.ReadText(namesFile) // there is none before the first charter gen
	o.Originals = recordedOriginals(string(record))
	if len(p.Imports) > 0 {
		module, err := gomod.Find(p.Root)
		if err != nil || module == nil {
			return nil
		}
		plan, err := New(p).newPlan(p, c, module, false)
		if err != nil || plan.Code == nil {
			return nil
		}
		o.Imports = plan.usableImports()
	}
	return gen.NewCalls(c, o)
}
