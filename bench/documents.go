package main

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/charter/charter/bench/codec"
	"github.com/charter/charter/bench/generated/documents"
	"github.com/charter/charter/bench/workload"
)

// realDocuments yields the codecs and the text of each real document.
func realDocuments() iter.Seq2[codec.Document, []byte] {
	return func(yield func(codec.Document, []byte) bool) {
		folder := os.Getenv(workload.DocumentsVariable)
		if folder == "" || len(documents.All) == 0 {
			fmt.Printf("  real documents are left out: %s must be set, for go generate too\n", workload.DocumentsVariable)
			return
		}
		for _, d := range documents.All {
			if !yield(d, must(os.ReadFile(filepath.Join(folder, d.Name+".json")))) {
				return
			}
		}
	}
}

func byOgen(d codec.Document) codec.Codec  { return d.Ogen }
func bySonic(d codec.Document) codec.Codec { return d.Sonic }

func decodingDocuments(peer func(codec.Document) codec.Codec) func() []comparison {
	return func() (cases []comparison) {
		for d, text := range realDocuments() {
			side := func(c codec.Codec) func() { return func() { check(c.Decode(text)) } }
			cases = append(cases, inProcess(d.Name, orFloor(side(d.Charter), d.Charter), side(peer(d))))
		}
		return cases
	}
}

func encodingDocuments() (cases []comparison) {
	for d, text := range realDocuments() {
		cases = append(cases, encodingOf(d.Name, text, d.Charter, d.Sonic))
	}
	return cases
}
