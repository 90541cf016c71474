package gen

import (
	"cmp"
	"path"
	"slices"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// repeatedSources warns of each source that is a bundle of others: it only holds schemas, and most of them are in
// smaller files too. Each would get a second name, as would everything inside it.
func repeatedSources(c *model.Contract, shapes *shape.Builder) (findings finding.List) {
	type content struct {
		name  string
		table *wire.Schema
	}
	contentOf := func(s *model.Schema) content {
		return content{path.Base(s.Name), shapes.SharedTable(shapes.Compiler.Schema(s))}
	}
	schemasIn, hasMore := map[string][]*model.Schema{}, map[string]bool{}
	for _, decl := range shapes.Decls {
		if s := decl.Schema; s.Name != "" {
			file := s.Pos.Document()
			schemasIn[file], hasMore[file] = append(schemasIn[file], s), hasMore[file] || s.Pointer == "" && s.Keywords() != 0
		}
	}
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		hasMore[op.Pos.Document()] = true
	}
	documents := slices.SortedFunc(slices.Values(c.Documents), func(a, b *model.Document) int {
		return cmp.Or(len(schemasIn[a.File])-len(schemasIn[b.File]), cmp.Compare(a.File, b.File))
	})
	firstIn := map[content]string{}
	for _, document := range documents {
		repeated, example := 0, ""
		for _, s := range schemasIn[document.File] {
			first := cmp.Or(firstIn[contentOf(s)], document.File)
			firstIn[contentOf(s)] = first
			if first != document.File {
				repeated, example = repeated+1, cmp.Or(example, first)
			}
		}
		if document.Source && !hasMore[document.File] && repeated > 1 && 2*repeated > len(schemasIn[document.File]) {
			findings = append(findings, finding.Warnf(rule.SourceRepeated, source.Position{File: document.File, Line: 1, Column: 1},
				"this file repeats the schemas of others, such as %s, so each has two Go names", example).
				WithFix("Keep either the bundle or the files that it bundles in sources."))
		}
	}
	return findings
}
