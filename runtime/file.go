package runtime

import (
	"fmt"
	"io"
	"sync"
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

// FileFrom returns a File whose content write produces while it is being sent, so that it is never all in memory.
// write is called at most once, and not at all if nothing reads the File. If it fails, the connection
// is broken, so that the receiver does not take a part for the whole.
func FileFrom(write func(io.Writer) error) File {
	p := &producer{write: write}
	p.reader, p.writer = io.Pipe()
	return File{Content: p}
}

type producer struct {
	write  func(io.Writer) error
	once   sync.Once
	reader *io.PipeReader
	writer *io.PipeWriter
}

// WriteTo calls write directly, which saves a goroutine and a copy.
func (p *producer) WriteTo(w io.Writer) (int64, error) {
	unread := false
	p.once.Do(func() { unread = true })
	if !unread {
		return io.Copy(w, p.reader)
	}
	counted := &countingWriter{Writer: w}
	err := p.produce(counted)
	return counted.n, err
}

func (p *producer) Read(b []byte) (int, error) {
	p.once.Do(func() { go p.fillPipe() })
	return p.reader.Read(b)
}

func (p *producer) fillPipe() {
	defer func() {
		if cause := recover(); cause != nil {
			_ = p.writer.CloseWithError(fmt.Errorf("writing the file: panic: %v", cause))
		}
	}()
	_ = p.produce(p.writer) // the reader gets the error
}

func (p *producer) produce(w io.Writer) error {
	err := p.write(w)
	if err != nil {
		err = fmt.Errorf("writing the file: %w", err) // a bare io.EOF would be read as the end
	}
	_ = p.writer.CloseWithError(err)
	return err
}

func (p *producer) Close() error {
	p.once.Do(func() {})
	return p.reader.Close()
}

type countingWriter struct {
	io.Writer
	n int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.n += int64(n)
	return n, err
}
