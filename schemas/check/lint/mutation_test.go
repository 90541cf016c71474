package lint

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/casetest"
	"github.com/charter/charter/schemas/report/finding"
)

// TestMutatedSources replaces random values in valid sources. If the result loads,
// the gate must handle it, and its bundle must load too.
func TestMutatedSources(t *testing.T) {
	casetest.Each(t, "../../*/l*/testdata/*.txtar", func(t *testing.T, c *casetest.Case) {
		first := c.Contract.Documents[0]
		for seed := range uint64(60) {
			root, _ := source.ParseJSON("", first.Root.JSON())
			mutate(root, rand.New(rand.NewPCG(seed, 1)))
			files := maps.Clone(c.Files)
			files[first.File] = &fstest.MapFile{Data: root.JSON()}
			contract, findings := load.Sources([]string{first.File}, load.Options{FS: files, Map: casetest.Mapped})
			if !findings.Failed() {
				findings = Check(contract).Findings
				if _, again := load.Bytes("bundle.json", bundle.Document(contract)); again.Failed() {
					t.Fatalf("seed %d: %v\n%s", seed, again.Err(), root.JSON())
				}
			}
			if i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Pos.Line == 0 }); i >= 0 {
				t.Fatalf("seed %d: no position: %s", seed, findings[i])
			}
		}
	})
}

// mutate replaces a few values with others of the document, or with empty ones.
func mutate(root *source.Node, random *rand.Rand) {
	nodes := []*source.Node{root}
	for i := 0; i < len(nodes); i++ {
		nodes = append(nodes, nodes[i].Items...)
		for _, m := range nodes[i].Members {
			nodes = append(nodes, m.Value)
		}
	}
	for range 1 + random.IntN(3) {
		text := nodes[random.IntN(len(nodes))].JSON()
		if empties := []string{`null`, `{}`, `[]`, `""`, `true`, `0`, `[null]`}; random.IntN(2) == 0 {
			text = []byte(empties[random.IntN(len(empties))])
		}
		replacement, _ := source.ParseJSON("", text)
		*nodes[1+random.IntN(len(nodes)-1)] = *replacement
	}
}
