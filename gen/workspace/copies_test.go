package workspace_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/gen/workspace"
)

const (
	copiesConfig = "sources: ['s/*.json']\ngenerate: {runtime: module}"
	address      = `{"type": "object", "properties": {"city": {"type": "string"}}}`
	order        = `{"type": "object", "properties": {"to": ` + address + `}}`
)

func TestACopyStaysWithItsOriginal(t *testing.T) {
	f := newFolder(t, files{"go.mod": goMod(module), "charter.yaml": copiesConfig, "s/Address.json": address, "s/Order.json": order})
	f.gen()
	f.write(files{"s/A.json": address})
	f.gen()
	if text := f.read("api/aliases.go"); !strings.Contains(text, "type OrderTo = Address\n") || f.stale() != nil {
		t.Error(text, f.stale())
	}
	// Without the record, the shorter name wins.
	f.edit("ledger/names.txt", "= Address\n", "")
	f.gen()
	if text := f.read("api/aliases.go"); !strings.Contains(text, "type OrderTo = A\n") {
		t.Error(text)
	}
}

func TestABundleBesideItsFilesIsReported(t *testing.T) {
	f := newFolder(t, files{"go.mod": goMod(module), "charter.yaml": copiesConfig, "s/Address.json": address, "s/Order.json": order,
		// A schema that brings its own copies is no bundle.
		"s/Cart.json": `{"items": {"$ref": "#/$defs/Order"}, "$defs": {"Address": ` + address + `, "Order": ` + order + `}}`,
	})
	f.gen()
	before := f.read("api/json.go")
	f.write(files{"s/all.json": `{"$defs": {"s/Address": ` + address + `, "s/Order": ` + order + `}}`})
	result, err := workspace.Generate(f.open())
	f.must(err)
	if found := result.Findings; len(found) != 1 || found[0].Rule != "source-repeated" || found[0].Pos.File != "s/all.json" {
		t.Errorf("got %v", found)
	}
	if after := f.read("api/json.go"); strings.Count(after, ") decode(") != strings.Count(before, ") decode(") {
		t.Errorf("the bundle added codecs:\n%s", after)
	}
}
