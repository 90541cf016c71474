package impl

import "bytes"

// extrasMark starts what [Document] puts after the served document.
const extrasMark = "\x00what is not served\x00"

// Document returns the served document. Two more JSON texts follow it in the slice's spare capacity, where only
// [CompleteDocument] and [ExampleCalls] look, and either may be empty. So the one value can be published, enforced
// and shown. A table in this package would not do: generated code may use a copy of the runtime.
//
//go:noinline
func Document(served, complete, calls string) []byte {
	return []byte(served + extrasMark + complete + "\x00" + calls + "\x00")[:len(served)]
}

// CompleteDocument returns the document with the server-only operations if [Document] was given one, and otherwise
// document itself.
func CompleteDocument(document []byte) []byte {
	if complete, _ := extras(document); len(complete) > 0 {
		return complete
	}
	return document
}

// ExampleCalls returns the calls that [Document] was given. It is empty for any other document.
func ExampleCalls(document []byte) []byte {
	_, calls := extras(document)
	return calls
}

func extras(document []byte) (complete, calls []byte) {
	rest, marked := bytes.CutPrefix(document[len(document):cap(document)], []byte(extrasMark))
	if !marked {
		return nil, nil
	}
	complete, rest, _ = bytes.Cut(rest, []byte{0}) // JSON has no NUL, and the capacity may be rounded up
	calls, _, _ = bytes.Cut(rest, []byte{0})
	return complete, calls
}
