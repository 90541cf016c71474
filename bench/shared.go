package main

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// shared yields the name and entry file of each real document of a set, "corpus"
// or "schemas". They are other people's work, and so are not in this repository.
func shared(set string) iter.Seq2[string, string] {
	return func(yield func(name, entry string) bool) {
		root := os.Getenv("CHARTER_SHARED")
		if root == "" {
			fmt.Println("  real documents are left out: CHARTER_SHARED is not set")
			return
		}
		folder := must(filepath.Abs(filepath.Join(root, "acceptance", set)))
		_, rows, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(folder, "manifest.tsv")))), "\n")
		for row := range strings.Lines(rows) {
			if cells := strings.Split(row, "\t"); !yield(cells[0], filepath.Join(folder, cells[0], cells[1])) {
				return
			}
		}
	}
}
