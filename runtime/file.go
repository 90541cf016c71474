package runtime

import (
	"errors"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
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

// length returns the number of bytes that are left to read, or -1.
func (f File) length() int64 {
	switch content := f.Content.(type) {
	case nil:
		return 0
	case interface{ Len() int }:
		return int64(content.Len())
	case interface {
		io.Seeker
		Stat() (fs.FileInfo, error)
	}:
		if info, err := content.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			if at, err := content.Seek(0, io.SeekCurrent); err == nil {
				return info.Size() - at
			}
		}
	}
	if f.Size > 0 {
		return f.Size
	}
	return -1
}

// attachments are the files of a multipart body. In its JSON, each is a
// placeholder: a mark that Unicode keeps for internal use, and the file's index.
type attachments struct {
	files []File
	// heads are those of the parts that have been read or written, and added what a sender puts on them.
	heads, added []partHead
}

const placeholderMark = "\U0010FFFF"

var errMark = errors.New("holds the noncharacter U+10FFFF where it could be taken for a file")

// holdsMark reports whether a text, which may be JSON, could pose as another part's file.
func holdsMark(text string) bool {
	return strings.Contains(text, placeholderMark) || strings.Contains(text, `\u`) && strings.Contains(strings.ToLower(text), `\udbff\udfff`)
}

// add returns a placeholder of at least minLength characters.
func (a *attachments) add(f File, minLength int) string {
	a.files = append(a.files, f)
	return placeholderMark + strconv.Itoa(len(a.files)-1) + strings.Repeat(" ", max(minLength-2, 0))
}

func (a *attachments) find(text string) (File, bool) {
	if digits, ok := strings.CutPrefix(text, placeholderMark); ok && a != nil {
		if i, err := strconv.Atoi(strings.TrimSpace(digits)); err == nil && i >= 0 && i < len(a.files) {
			return a.files[i], true
		}
	}
	return File{}, false
}

func (a *attachments) close() {
	for _, f := range a.files {
		_ = f.Close() // it was only read
	}
}

// DecodeFile is for generated code.
func DecodeFile(d *wire.Decoder) File {
	text := d.ReadString()
	attached, _ := d.Attachments().(*attachments)
	if f, ok := attached.find(text); ok {
		return f
	}
	return File{Content: strings.NewReader(text), Size: int64(len(text))}
}

// EncodeFile is for generated code.
func EncodeFile(e *wire.Encoder, key string, f File) {
	if attached, ok := e.Attachments.(*attachments); ok {
		e.String(key, attached.add(f, 0))
		return
	}
	// Content that can seek is put back, so that a value can be encoded twice.
	var text strings.Builder
	n, err := io.Copy(&text, f)
	if seeker, ok := f.Content.(io.Seeker); ok && err == nil {
		_, _ = seeker.Seek(-n, io.SeekCurrent)
	}
	if err != nil {
		e.Fail(err)
	}
	e.String(key, text.String())
}
