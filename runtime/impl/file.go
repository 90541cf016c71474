package impl

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// lengthOf returns the number of bytes that are left to read, or -1.
func lengthOf(f runtime.File) int64 {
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

// measured returns f's content, and its length or -1. If that is only what f.Size says, the
// content fails before its last byte unless it is true, so that no receiver gets a body that looks complete.
func measured(f runtime.File) (content io.Reader, length int64) {
	length = lengthOf(f)
	if _, inMemory := f.Content.(interface{ Len() int }); inMemory || length <= 0 {
		return f.Content, length
	}
	// A LimitedReader lets net/http send a file without copying it.
	head := &io.LimitedReader{R: f.Content, N: length - 1}
	return io.MultiReader(head, lastByte{f.Content}), length
}

// lastByte reads the one byte that must be left of a file.
type lastByte struct{ file io.Reader }

func (r lastByte) Read(p []byte) (int, error) {
	rest, err := io.ReadAll(io.LimitReader(r.file, 2))
	switch {
	case err != nil:
		return 0, err
	case len(rest) != 1:
		return 0, errors.New("the file's content does not have the length that its Size states")
	}
	return copy(p, rest), io.EOF
}

// File is a file in a string. In a multipart body, the string stands for a part.
var File = wire.FileScalar(fileFrom, textOfFile)

func fileFrom(file wire.File, text string) runtime.File {
	if f, ok := file.(*attachment); ok {
		return f.File
	}
	return runtime.File{Content: strings.NewReader(text), Size: int64(len(text))}
}

func textOfFile(attachedTo any, f runtime.File) (string, error) {
	if attached, ok := attachedTo.(*attachments); ok {
		return attached.add(f), nil
	}
	// Content that can seek is put back, so that a value can be encoded twice.
	var text strings.Builder
	n, err := io.Copy(&text, f)
	if seeker, ok := f.Content.(io.Seeker); ok && err == nil {
		_, _ = seeker.Seek(-n, io.SeekCurrent)
	}
	return text.String(), err
}
