package lint

import (
	"cmp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkMetaSchemas validates each schema against its dialect's meta-schema. The loader
// has already rejected unclear schemas, so what is found here matters only to other tools.
func (l *linter) checkMetaSchemas() {
	metas := map[string]*jsonschema.Schema{}
	for _, d := range l.contract.Documents {
		if d.MetaSchema != "" {
			metas[d.File] = jsonschema.MustCompile(d.MetaSchema) // built in, and compiled already
		} else if d.Schema != nil {
			l.NotChecked = append(l.NotChecked, "contract: "+d.File+" against its own meta-schema")
		}
	}
	valid := map[*jsonschema.Schema]map[string]bool{}
	for _, s := range l.schemas {
		meta := metas[s.Pos.Document()]
		if meta == nil || !s.Node.Is(source.Object) || s.Pointer != "" && s.Node.Get("$schema") != nil {
			continue
		}
		own := ownKeywords(s.Node)
		text := string(own.JSON())
		if valid[meta][text] {
			continue
		}
		found := builtin.Validate(meta, own, rule.MetaSchema)
		if valid[meta] == nil {
			valid[meta] = map[string]bool{}
		}
		valid[meta][text] = found == nil
		for _, f := range found {
			keyword, _, _ := strings.Cut(strings.TrimPrefix(f.Pointer, "/"), "/")
			if at := (location{s.Pos.Document(), strings.TrimSuffix(s.Pointer+"/"+keyword, "/")}); !l.reported[at] {
				l.reported[at] = true
				f.Severity, f.Pointer, f.Message = finding.Warning, s.Pointer+f.Pointer, "the schema does not fit its meta-schema: "+f.Message
				l.Findings = append(l.Findings, f.WithFix("%s", cmp.Or(f.Fix, "Fix it, because other tools may refuse the schema.")))
			}
		}
	}
}

// ownKeywords returns a schema with {} in place of each subschema. Subschemas are
// checked separately, which keeps the work linear. It leaves out patterns, which the
// library would read in Go's syntax, and the data and text that the loader has checked.
func ownKeywords(schema *source.Node) *source.Node {
	own := &source.Node{Kind: source.Object, Pos: schema.Pos}
	for _, m := range schema.Members {
		switch holds := load.SubschemaFormOf(m.Key); {
		case m.Key == "type" && m.Value.Text == "file", m.Value.Kind == source.String && (m.Key == "pattern" || m.Key == "description" || m.Key == "title" || m.Key == "$ref"):
			continue
		case strings.HasPrefix(m.Key, "x-"), m.Key == "patternProperties", m.Key == "default", m.Key == "const", m.Key == "example", m.Key == "examples":
			continue
		case holds == load.Subschemas && m.Value.Kind == source.Object:
			m.Value = emptyIfObject(m.Value)
		case holds != load.NoSchemas:
			container := *m.Value
			container.Items, container.Members = nil, nil
			for _, item := range m.Value.Items {
				container.Items = append(container.Items, emptyIfObject(item))
			}
			for _, entry := range m.Value.Members {
				if entry.Value.Kind != source.Object {
					container.Members = append(container.Members, entry)
				}
			}
			m.Value = &container
		}
		own.Members = append(own.Members, m)
	}
	return own
}

func emptyIfObject(n *source.Node) *source.Node {
	if n.Kind != source.Object {
		return n
	}
	return &source.Node{Kind: source.Object, Pos: n.Pos}
}
