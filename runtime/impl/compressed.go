package impl

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"iter"
	"net/http"
	"strings"
)

// coding is a content coding whose bodies can be unpacked, and so checked.
type coding struct {
	newReader func(io.Reader) (io.Reader, error)
	newWriter func(io.Writer) packer
}

type packer interface {
	io.WriteCloser
	Flush() error
}

var (
	gzipCoding = &coding{
		func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		func(w io.Writer) packer { return gzip.NewWriter(w) },
	}
	deflateCoding = &coding{
		func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
		func(w io.Writer) packer { return zlib.NewWriter(w) },
	}
)

func codingNamed(name string) *coding {
	switch strings.ToLower(name) {
	case "gzip", "x-gzip":
		return gzipCoding
	case "deflate":
		return deflateCoding
	}
	return nil
}

// codingOf returns the one coding of a message, or nil if it has none that can be unpacked.
func codingOf(header http.Header) *coding {
	if lines := header["Content-Encoding"]; len(lines) == 1 {
		return codingNamed(lines[0])
	}
	return nil
}

// CanUnpack reports whether a response in that content coding can be checked.
func CanUnpack(name string) bool { return codingNamed(name) != nil }

// Unpack makes a response in gzip or deflate read as its unpacked bytes, which
// the caller must limit. It keeps Content-Encoding, since a contract may require that header.
func Unpack(response *http.Response) {
	if c := codingOf(response.Header); c != nil && !response.Uncompressed {
		response.Uncompressed, response.ContentLength = true, -1
		response.Body = struct {
			io.Reader
			io.Closer
		}{&unpacker{coding: c, source: response.Body}, response.Body}
	}
}

// unpacker reads nothing from its source before it is read itself.
type unpacker struct {
	*coding
	source, unpacked io.Reader
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.unpacked == nil {
		r, err := u.newReader(u.source)
		if err != nil {
			r = failingReader{err}
		}
		u.unpacked = r
	}
	return u.unpacked.Read(p)
}

// packedStream unpacks a stream as it is written, and packs again what may be sent. The
// decompressors can only read, so one runs as a coroutine that waits for the next write.
type packedStream struct {
	input  []byte
	wait   func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
	err    error

	packer packer
	output bytes.Buffer
}

func newPackedStream(c *coding, unpacked io.Writer) *packedStream {
	s := new(packedStream)
	s.packer = c.newWriter(&s.output)
	s.resume, s.stop = iter.Pull(func(yield func(struct{}) bool) {
		s.wait = yield
		_, s.err = io.Copy(unpacked, &unpacker{coding: c, source: s})
	})
	return s
}

// Read runs in the coroutine. It reaches the end when the stream is stopped.
func (s *packedStream) Read(p []byte) (int, error) {
	for len(s.input) == 0 {
		if !s.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	n := copy(p, s.input)
	s.input = s.input[n:]
	return n, nil
}

// unpack returns when all of p has been used.
func (s *packedStream) unpack(p []byte) error {
	s.input = p
	s.resume()
	return s.err
}

// pack returns p packed, up to the next call. Writing to a buffer cannot fail.
func (s *packedStream) pack(p []byte) []byte {
	s.output.Reset()
	_, _ = s.packer.Write(p)
	_ = s.packer.Flush()
	return s.output.Bytes()
}

// end returns the bytes that end the packed stream.
func (s *packedStream) end() []byte {
	s.output.Reset()
	_ = s.packer.Close()
	return s.output.Bytes()
}
