package runtime

import (
	"io"
)

// File is bytes that are not parsed: a raw body, a file of a multipart body, or
// a string with format: binary. It is an io.ReadCloser.
//
// A handler can read the files of its request until it returns. The caller of a
// client must close a File that it receives. A raw or multipart File that is
// sent is closed for you.
type File struct {
	Content io.Reader
	// Name is the sender's name for the file, without any folder. It is not safe to use as a path.
	Name string
	// ContentType may be left empty where the contract names exactly one.
	ContentType string
	// Size is the length in bytes, or 0 where that is not known.
	Size int64
}

// Read reads from Content. A File with none is empty.
func (f File) Read(p []byte) (int, error) {
	if f.Content == nil {
		return 0, io.EOF
	}
	return f.Content.Read(p)
}

// Close closes Content, if that can be closed.
func (f File) Close() error {
	if closer, ok := f.Content.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
