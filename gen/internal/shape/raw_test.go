package shape_test

import (
	"path/filepath"
	"testing"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
)

func TestFewPropertiesOfRealContractsFallBackToRaw(t *testing.T) {
	properties, raw := 0, 0
	for name, entry := range schematest.Sources(t, "corpus") {
		contract, findings := load.Sources([]string{filepath.Base(entry)}, load.Options{Root: filepath.Dir(entry)})
		if findings.Failed() {
			t.Fatal(name, findings)
		}
		b := shape.NewBuilder(contract, compile.New())
		for _, s := range contract.Schemas {
			b.Type(s, shape.NameHint{})
		}
		for _, o := range append(contract.Operations, contract.Webhooks...) {
			for s := range o.Schemas() {
				b.Type(s, shape.NameHint{Text: o.ID})
			}
		}
		b.Finish()
		for _, d := range b.Decls {
			for _, f := range d.Fields {
				if d.Form != shape.Struct {
					continue
				}
				properties++
				if fellBack(b.Compiler.Merger, d, f) {
					raw++
					t.Logf("%s: %s.%s", name, d.Name, f.Name)
				}
			}
		}
	}
	t.Logf("%d of %d properties", raw, properties)
	if raw*100 >= properties {
		t.Error("that is 1% or more")
	}
}

// fellBack reports whether a field, or its items or values, are raw although a keyword describes them.
func fellBack(m *model.Merger, d *shape.Decl, f *shape.Field) bool {
	schemas := []*model.Schema{f.Schema}
	for _, other := range m.Possible(m.Flat(d.Layout)) {
		schemas = append(schemas, other.Property(f.Key))
	}
	t := f.Type.Value().Basis()
	for depth := 0; depth < 4 && (t.Kind == shape.List || t.Kind == shape.Map); depth++ {
		var inner []*model.Schema
		for _, s := range schemas {
			if s == nil {
				continue
			}
			for _, one := range append(m.Possible(m.Flat(s)), m.Flat(s)) {
				inner = append(inner, one.Items, one.AdditionalProperties)
				for _, p := range one.PatternProperties {
					inner = append(inner, p.Schema)
				}
			}
		}
		t, schemas = t.Elem.Value().Basis(), inner
	}
	for _, s := range schemas {
		// Null alone has no better type.
		if t.Kind == shape.Raw && s != nil && m.Flat(s).Keywords() != 0 && m.Types(s)&^wire.Null != 0 {
			return true
		}
	}
	return false
}
