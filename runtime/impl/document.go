package impl

import "bytes"

// completeMark starts what [Document] puts after the served document.
const completeMark = "\x00with what is not served\x00"

// Document returns the served document. The one with the server-only operations follows it in the slice's spare
// capacity, where only [CompleteDocument] looks. So programs can publish and enforce the one []byte that they have.
// A table in this package would not do: generated code may use a copy of the runtime.
func Document(served, complete string) []byte {
	return []byte(served + completeMark + complete + "\x00")[:len(served)]
}

// CompleteDocument returns the document with the server-only operations if document is from [Document], and otherwise
// document itself.
func CompleteDocument(document []byte) []byte {
	rest, marked := bytes.CutPrefix(document[len(document):cap(document)], []byte(completeMark))
	if !marked {
		return document
	}
	complete, _, _ := bytes.Cut(rest, []byte{0}) // JSON has no NUL, and the capacity may be rounded up
	return complete
}
