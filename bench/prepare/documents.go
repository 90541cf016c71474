package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

const benchModule = "github.com/charter/charter/bench"

// prepareDocuments writes the package documents, which lists the codecs of the real documents in a
// folder. With no folder the list is empty, so that the benchmark still compiles.
func prepareDocuments(folder string) error {
	imports := fmt.Sprintf("import %q\n", benchModule+"/codec")
	var list, types []byte
	if err := os.RemoveAll(filepath.Join("generated", "real")); err != nil {
		return err
	}
	if folder != "" {
		source, err := os.ReadFile(filepath.Join(folder, "openapi.json"))
		if err != nil {
			return err
		}
		contract, err := prepare("real", source, false)
		if err != nil {
			return err
		}
		imports += fmt.Sprintf("import %q\nimport %q\n", benchModule+"/generated/real/api", benchModule+"/generated/real/ogenserver")
		for _, body := range jsonBodies(contract) {
			list = fmt.Appendf(list, "\t{Name: %q, Charter: codec.Charter(api.Encode%[1]s), Ogen: codec.Ogen[ogenserver.%[1]s](), Sonic: codec.Sonic[plain%[1]s]()},\n", body.Name)
			types = fmt.Appendf(types, "\ntype plain%s %s\n", body.Name, plainType(new(model.Merger), body, false))
		}
	}
	text := fmt.Appendf(nil, header+"package documents\n\n%s\nvar All = []codec.Document{\n%s}\n%s", imports, list, types)
	return write(filepath.Join("generated", "documents"), map[string][]byte{"documents.go": text})
}

// plainType returns the type that users of encoding/json write for a schema that has no cycle:
// structs with tags, and a pointer where a value may be null or absent.
func plainType(m *model.Merger, schema *model.Schema, optional bool) string {
	if schema == nil {
		return "any"
	}
	s, pointer := m.Flat(schema), ""
	if optional || s.Types&wire.Null != 0 {
		pointer = "*"
	}
	switch s.Types &^ wire.Null {
	case wire.Boolean:
		return pointer + "bool"
	case wire.String:
		return pointer + "string"
	case wire.Integer:
		return pointer + "int64"
	case wire.Number, wire.Number | wire.Integer:
		return pointer + "float64"
	case wire.Array:
		return "[]" + plainType(m, s.Items, false)
	case wire.Object:
		if s.AdditionalProperties != nil && len(s.Properties) == 0 {
			return "map[string]" + plainType(m, s.AdditionalProperties, false)
		}
		fields := ""
		for i, p := range s.Properties {
			tag, optional := p.Name, !slices.Contains(s.Required, p.Name)
			if optional {
				tag += ",omitzero"
			}
			fields += fmt.Sprintf("F%d %s `json:%q`\n", i, plainType(m, p.Schema, optional), tag)
		}
		return pointer + "struct {\n" + fields + "}"
	}
	return "any"
}
