package sample_test

import (
	"errors"
	"flag"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/oracle"
)

var everyBody = flag.Bool("every-body", false, "violate every request body of the real contracts, not some")

func TestRealSchemas(t *testing.T) {
	entries := schematest.Sources(t, "corpus")
	maps.Copy(entries, schematest.Sources(t, "schemas"))
	for name, entry := range entries {
		t.Run(name, func(t *testing.T) {
			c, findings := load.Sources([]string{filepath.Base(entry)}, load.Options{Root: filepath.Dir(entry)})
			if findings.Failed() {
				t.Fatal(findings.Err())
			}
			g := sample.New(compile.New(), 1)
			checkValid(t, c, g)
			checkViolations(t, c, g)
		})
	}
}

// checkValid expects a value, or a proof that there is none, for each named schema and
// each schema of an operation.
func checkValid(t *testing.T, c *model.Contract, g *sample.Generator) {
	roots := slices.Clone(c.Schemas)
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		roots = slices.AppendSeq(roots, op.Schemas())
	}
	found, largest := 0, 0
	for _, options := range []sample.Options{{Direction: wire.Request}, {Direction: wire.Response, Full: true, Examples: true}} {
		o := oracle.New(options.Direction)
		for _, s := range roots {
			value, err := g.Valid(s, options)
			if errors.Is(err, sample.ErrImpossible) {
				t.Logf("%s: %v", s.Pos, err)
				continue
			}
			if err != nil {
				t.Errorf("%s: %v", s.Pos, err)
				continue
			}
			confirm(t, o, s, value, true, s.Pos.String())
			found, largest = found+1, max(largest, len(value))
		}
	}
	if largest > 100_000 {
		t.Errorf("a value has %d bytes", largest)
	}
	t.Logf("values: %d of %d, the largest of %d bytes", found, 2*len(roots), largest)
}

func checkViolations(t *testing.T, c *model.Contract, g *sample.Generator) {
	o, found, all := oracle.New(wire.Request), 0, 0
	operations := slices.Concat(c.Operations, c.Webhooks)
	for i, op := range operations {
		if op.Body == nil || len(op.Body.Content) == 0 || i%(len(operations)/25+1) != 0 && !*everyBody {
			continue
		}
		s := op.Body.Content[0].Schema
		for v := range g.Violations(s, wire.Request) {
			all++
			if v.Value == nil {
				t.Logf("%s: no case for %s at %s", v.Pos, v.Keyword, v.Pointer)
				continue
			}
			confirm(t, o, s, v.Value, false, v.Pos.String())
			found++
		}
	}
	if found < all*9/10 {
		t.Errorf("only %d of %d constraints have a case", found, all)
	}
	t.Logf("violations: %d of %d", found, all)
}
