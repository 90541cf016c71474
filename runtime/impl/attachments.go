package impl

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"io"
	"reflect"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/spool"
	"github.com/charter/charter/runtime/wire"
)

// attachments are the files of a multipart body. In its JSON, each is a placeholder: a
// prefix and the file's index. The prefix is random, so that no text can pass for a file.
type attachments struct {
	prefix string
	files  []*attachment
	// placeholders gives a file that is encoded again the placeholder that it has. It covers files[:indexed].
	placeholders map[runtime.File]string
	indexed      int
	// heads are the headers of the parts that have been read or written. added are those that a sender adds.
	heads, added []partHead

	// load, if set, stores the files whose content was passed over when the body was read.
	load func()
	// spool holds the files that a keyword has had to read, and err is the first failure to do that.
	spool spool.Spool
	err   error
}

// attachment is a [wire.File].
type attachment struct {
	runtime.File
	owner       *attachments
	placeholder string
	// stored is the content, once it can be read more than once.
	stored *io.SectionReader
	sent   bool
}

// add returns the placeholder for a file, which may have one already.
func (a *attachments) add(f runtime.File) string {
	isKey := func(f runtime.File) bool { return f.Content != nil && reflect.ValueOf(f).Comparable() }
	for ; a.indexed < len(a.files); a.indexed++ {
		if a.placeholders == nil {
			a.placeholders = map[runtime.File]string{}
		}
		if known := a.files[a.indexed]; isKey(known.File) {
			a.placeholders[known.File] = known.placeholder
		}
	}
	if isKey(f) && a.placeholders[f] != "" {
		return a.placeholders[f]
	}
	return a.attach(f).placeholder
}

// attach adds a file that is known to be new.
func (a *attachments) attach(f runtime.File) *attachment {
	if a.files == nil {
		a.prefix = wire.FileMark + rand.Text()
	}
	attached := &attachment{File: f, owner: a, placeholder: a.prefix + strconv.Itoa(len(a.files))}
	a.files = append(a.files, attached)
	return attached
}

func (a *attachments) find(text []byte) *attachment {
	if digits, ok := bytes.CutPrefix(text, []byte(a.prefix)); ok {
		if i, err := strconv.Atoi(string(digits)); err == nil && i >= 0 && i < len(a.files) {
			return a.files[i]
		}
	}
	return nil
}

// Find implements [wire.Files].
func (a *attachments) Find(text []byte) wire.File {
	if f := a.find(text); f != nil {
		return f
	}
	return nil
}

// within reports whether a JSON value holds a file.
func (a *attachments) within(value []byte) bool {
	return a.files != nil && bytes.Contains(value, []byte(a.prefix))
}

// Close closes the files, which were only read.
func (a *attachments) Close() error {
	for _, f := range a.files {
		_ = f.Close()
	}
	a.spool.Close()
	return nil
}

// Size reads a file that is to be sent only if its length is not known.
func (f *attachment) Size() int64 {
	if f.stored == nil && f.owner.load != nil {
		return f.File.Size
	}
	if length := lengthOf(f.File); f.stored == nil && length >= 0 {
		return length
	}
	return f.content().Size()
}

func (f *attachment) Open() io.Reader { return f.content() }

func (f *attachment) content() *io.SectionReader {
	if load := f.owner.load; load != nil {
		f.owner.load = nil
		load()
	}
	if f.stored == nil {
		content, _ := measured(f.File)
		f.store(runtime.File{Content: content})
	}
	return io.NewSectionReader(f.stored, 0, f.stored.Size())
}

func (f *attachment) store(content io.Reader) {
	a, start := f.owner, f.owner.spool.Size()
	_, err := io.Copy(&a.spool, content)
	a.err, f.stored = cmp.Or(a.err, err), a.spool.From(start)
}

// toSend returns the file, with a reader of all its content.
func (f *attachment) toSend() runtime.File {
	file := f.File
	if f.stored != nil {
		file.Content, file.Size = f.content(), f.stored.Size()
	}
	return file
}
