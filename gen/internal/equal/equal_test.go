package equal_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/charter/charter/gen/internal/equal"
)

type graph struct {
	labels   []string
	children [][]int
}

func (g graph) classes() map[int]int {
	roots := make([]int, len(g.labels))
	for i := range roots {
		roots[i] = i
	}
	return equal.Classes(roots, func(n int) (string, []int) { return g.labels[n], g.children[n] })
}

// same compares two nodes directly, assuming that the pairs on the way are equal.
func (g graph) same(a, b int, assumed map[[2]int]bool) bool {
	if assumed[[2]int{a, b}] {
		return true
	}
	assumed[[2]int{a, b}] = true
	if g.labels[a] != g.labels[b] || len(g.children[a]) != len(g.children[b]) {
		return false
	}
	for i := range g.children[a] {
		if !g.same(g.children[a][i], g.children[b][i], assumed) {
			return false
		}
	}
	return true
}

func TestClassesAgreeWithComparingEachPair(t *testing.T) {
	equalPairs := 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		var g graph
		size := 2 + r.IntN(14)
		for range size {
			children := make([]int, max(r.IntN(3), r.IntN(2)))
			for i := range children {
				children[i] = r.IntN(size)
			}
			g.labels, g.children = append(g.labels, fmt.Sprint(r.IntN(8)/7)), append(g.children, children)
		}
		classes := g.classes()
		for a := range size {
			for b := range a {
				want := g.same(a, b, map[[2]int]bool{})
				if want != (classes[a] == classes[b]) {
					t.Fatalf("seed %d: nodes %d and %d of %v: want equal to be %v", seed, a, b, g, want)
				}
				if want && len(g.children[a]) > 0 {
					equalPairs++
				}
			}
		}
	}
	if equalPairs < 500 {
		t.Errorf("only %d equal pairs had children", equalPairs)
	}
}

// Refining in rounds would take one round for each node, and the test would not end.
func TestALongCycleThatDiffersInOnePlace(t *testing.T) {
	const size = 200_000
	g := graph{labels: make([]string, size)}
	for i := range size {
		g.children = append(g.children, []int{(i + 1) % size})
	}
	g.labels[0], g.labels[size/2] = "other", "other"
	if classes := g.classes(); classes[1] == classes[2] || classes[1] != classes[size/2+1] {
		t.Error("only the nodes that are half the cycle apart are equal")
	}
}
