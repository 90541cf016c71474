package builtin_test

import (
	"testing"

	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

func TestEverySchemaLoadsCleanlyAndRefusesSomething(t *testing.T) {
	for _, name := range builtin.Names() {
		if _, findings := load.Bytes(name+".json", builtin.Schema(name)); findings != nil {
			t.Errorf("%s: %v", name, findings)
		}
		pos := source.Position{File: "a", Line: 2, Column: 3}
		found := builtin.Check(name, &source.Node{Kind: source.Bool, Text: "true", Pos: pos}, rule.ConfigInvalid)
		if len(found) != 1 || found[0].Rule != rule.ConfigInvalid || found[0].Pos != pos {
			t.Errorf("%s: %v", name, found)
		}
	}
}
