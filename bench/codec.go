package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/charter/charter/bench/side"
	"github.com/charter/charter/bench/workload"
)

func decoding() []comparison {
	return eachInput(hasJSON, func(in workload.Input) (ours, peer []func()) { return decodingOf(in, codeFor(in).Ogen) })
}

func encoding() []comparison {
	wanted := func(in workload.Input) bool { return hasJSON(in) && !in.ServerOnly }
	return eachInput(wanted, func(in workload.Input) (ours, peer []func()) { return encodingOf(in, codeFor(in).Ogen) })
}

// decodingOf returns the calls that decode each body. On each side, a value replaces the one before it.
func decodingOf(in workload.Input, other side.Side) (ours, peer []func()) {
	a, b := codeFor(in).Charter.Codecs[in.Schema](), other.Codecs[in.Schema]()
	for _, m := range in.Messages {
		decode := func() { expect(&in, a.Decode(m.Body)) }
		if *floor {
			decode = decodingFloor(in, m)
		}
		ours, peer = append(ours, decode), append(peer, func() { expect(&in, b.Decode(m.Body)) })
	}
	return ours, peer
}

// encodingOf returns the calls that encode each side's value of each body. charter must accept both texts.
func encodingOf(in workload.Input, other side.Side) (ours, peer []func()) {
	encoder := func(c side.Codec) func() {
		c.Encode(func(text []byte) { decoded(in, text) })
		return func() { c.Encode(func([]byte) {}) }
	}
	for _, m := range in.Messages {
		a, b := decoded(in, m.Body), other.Codecs[in.Schema]()
		check(b.Decode(m.Body))
		encode := encoder(a)
		if *floor {
			write, buffer := writingFloor(a), []byte(nil)
			encode = func() { buffer = write(buffer[:0]) }
		}
		ours, peer = append(ours, encode), append(peer, encoder(b))
	}
	return ours, peer
}

// decoded returns charter's codec for an input, with the value of a body.
func decoded(in workload.Input, body []byte) side.Codec {
	c := codeFor(in).Charter.Codecs[in.Schema]()
	expect(&in, c.Decode(body))
	return c
}

// documents is the name of the contract of the real documents.
const documents = "documents"

// onDocuments compares the calls for each real document. A document is read only when its turn comes.
func onDocuments(calls func(workload.Input, side.Side) (ours, peer []func()), other side.Side) func() []comparison {
	return func() (cases []comparison) {
		folder := folderNamedBy(workload.DocumentsVariable, "real documents")
		if folder == "" {
			return nil
		}
		for _, name := range slices.Sorted(maps.Keys(codeFor(workload.Input{Contract: documents}).Charter.Codecs)) {
			file := filepath.Join(folder, workload.HeldOutFolder, name+".json")
			_, err := os.Stat(file)
			heldOut := err == nil
			if !heldOut {
				file = filepath.Join(folder, name+".json")
			}
			described := input{name: name, heldOut: heldOut, size: int(must(os.Stat(file)).Size())}
			cases = append(cases, inProcess(described, func() (ours, peer []func()) {
				return calls(workload.Post(name, documents, "", name, must(os.ReadFile(file))), other)
			}))
		}
		return cases
	}
}
