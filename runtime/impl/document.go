package impl

import "bytes"

// completeMark starts what [Document] puts after the served document.
const completeMark = "\x00the complete contract\x00"

// Document returns the served document. The complete one, which has the server-only operations too,
// follows it in the slice's spare capacity, where only [CompleteDocument] looks. So the one value can be
// published and enforced. A table in this package would not do: generated code may use a copy of the runtime.
func Document(served, complete string) []byte {
	return []byte(served + completeMark + complete + "\x00")[:len(served)]
}

// CompleteDocument returns the complete document if [Document] made this one, and otherwise document itself.
func CompleteDocument(document []byte) []byte {
	rest, marked := bytes.CutPrefix(document[len(document):cap(document)], []byte(completeMark))
	if !marked {
		return document
	}
	complete, _, _ := bytes.Cut(rest, []byte{0}) // JSON has no NUL, and the capacity may be rounded up
	return complete
}
