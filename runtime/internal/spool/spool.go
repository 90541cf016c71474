// Package spool holds uploads until they have been validated: small ones in
// memory, the rest in one temporary file.
package spool

import (
	"bytes"
	"io"
	"os"
)

// inMemory is how much a Spool holds before it moves to a file.
const inMemory = 256 << 10

// file is what a Spool needs of an *os.File.
type file interface {
	io.ReaderAt
	io.WriteCloser
	Name() string
}

// Spool is a buffer that can grow beyond memory. The zero value is empty.
type Spool struct {
	memory []byte
	file   file
	size   int64
	err    error
}

// Write appends p.
func (s *Spool) Write(p []byte) (n int, err error) {
	if s.file == nil && len(s.memory)+len(p) > inMemory && s.err == nil {
		s.err = s.moveToFile()
	}
	switch {
	case s.err != nil:
	case s.file != nil:
		n, s.err = s.file.Write(p)
	default:
		s.memory, n = append(s.memory, p...), len(p)
	}
	s.size += int64(n)
	return n, s.err
}

func (s *Spool) moveToFile() error {
	created, err := os.CreateTemp("", "charter-upload-")
	if err != nil {
		return err
	}
	// Where an open file can be removed, nothing is left even by a crash.
	_ = os.Remove(created.Name())
	_, err = created.Write(s.memory)
	s.file, s.memory = created, nil
	return err
}

// Err returns the first failure to store, which is never the sender's fault.
func (s *Spool) Err() error { return s.err }

// Size returns the number of bytes written.
func (s *Spool) Size() int64 { return s.size }

// From returns a reader of what has been written from offset on. Later writes
// do not disturb it.
func (s *Spool) From(offset int64) *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, offset, s.size-offset)
	}
	return io.NewSectionReader(bytes.NewReader(s.memory), offset, s.size-offset)
}

// Close removes the file, if there is one, and leaves s empty.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = Spool{}
}

// Abandon empties s, but existing readers can still read its bytes. The file is
// closed once the last of them is collected.
func (s *Spool) Abandon() { *s = Spool{} }
