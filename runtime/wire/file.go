package wire

import (
	"bytes"
	"hash/maphash"
	"io"
	"math"
	"slices"
	"unicode/utf8"
)

// Files are [Options.Attachments] for which strings of the JSON stand in. Every keyword
// is then checked against a file's own bytes.
type Files interface {
	// Find returns the file that a string stands for, or nil. Such a string starts with [FileMark].
	Find(text []byte) File
}

// File is one of [Files]. Its methods are called only if a keyword needs them.
type File interface {
	Size() int64
	// Open returns a reader from the first byte.
	Open() io.Reader
}

// FileMark is a Unicode noncharacter. As it is not ASCII, no fast path takes a string that has it.
const FileMark = "\U0010FFFF"

const (
	// isFile is the length that scanText gives a file, and the index in an enum that checkString gives it.
	isFile = -2
	// maxFileText is the size of the largest file that is read into memory.
	maxFileText = 8 << 20
)

func (d *Decoder) fileOf(text []byte) File {
	if files, ok := d.options.Attachments.(Files); ok {
		return files.Find(text)
	}
	return nil
}

func fileContent(f File) (content []byte, ok bool) {
	if f.Size() > maxFileText {
		return nil, false
	}
	content = make([]byte, f.Size())
	_, err := io.ReadFull(f.Open(), content)
	return content, err == nil
}

// checkFile validates the file at start against n's own keywords. Its length counts bytes.
func (d *Decoder) checkFile(n *node, f File, start int) {
	r := &n.text
	if n.source.Length != (Range{}) {
		if size := int(min(f.Size(), math.MaxInt)); !r.fits(size) {
			d.refuseCount(start, size, r.min, r.max, "Length", "byte", "bytes")
		}
	}
	if r.format != nil || r.digits {
		d.refuse("format", start, "must be a text, not a file")
	}
	if r.pattern == nil && n.enum == nil || d.stopped {
		return
	}
	content, ok := fileContent(f)
	if n.enum != nil && (!ok || n.enum.strings.find(content) < 0) {
		d.refuseEnum(n.enum, start)
	}
	switch {
	case r.pattern == nil:
	case !ok:
		d.abort("limit", start, "is too large to match against its pattern")
	case !d.matches(r.pattern, asCharacters(content), start):
		d.refuse("pattern", start, "must match "+n.source.Pattern)
	}
}

// asCharacters returns content if it is UTF-8. Otherwise each byte is a character, so that \x89 matches that byte.
func asCharacters(content []byte) (text []byte) {
	if utf8.Valid(content) {
		return content
	}
	for _, c := range content {
		text = utf8.AppendRune(text, rune(c))
	}
	return text
}

// fileFingerprint equals the fingerprint of a string with the same bytes.
func fileFingerprint(f File) Fingerprint {
	var first, second maphash.Hash
	first.SetSeed(seeds[0])
	second.SetSeed(seeds[1])
	_, _ = io.Copy(io.MultiWriter(&first, &second), f.Open()) // whoever reads the file next gets the error
	return Fingerprint{first.Sum64() + '"', second.Sum64()}
}

// peekFile returns the file that the value at pos stands for, or nil.
func (d *Decoder) peekFile() File {
	if d.options.Attachments == nil || d.peek() != '"' {
		return nil
	}
	return d.fileOf(Unquote(d.data[d.pos:valueEnd(d.data, d.pos)]))
}

// isTextBesideFile reports whether the value at pos is a file, and the union has a branch for files that is not branch i.
func (d *Decoder) isTextBesideFile(u *union, i int) bool {
	forFiles := func(b branch) bool { return b.node.source.Format == "binary" }
	return !forFiles(u.branches[i]) && slices.ContainsFunc(u.branches, forFiles) && d.peekFile() != nil
}

// readFile reads a string, and returns the file that it stands for, or else its text.
func (d *Decoder) readFile(n *node) (f File, text string) {
	f = d.peekFile()
	if f == nil {
		return nil, d.readStringSlow(d.enter(n, String), 0)
	}
	d.check(n, false)
	return f, ""
}

// fileText returns the content of the file at start, for a Go type that has no place for a file.
func (d *Decoder) fileText(f File, start int) []byte {
	if d.violationCount > 0 || d.stopped {
		return nil
	}
	content, ok := fileContent(f)
	d.spend(len(content))
	if ok && utf8.Valid(content) {
		return content
	}
	if !d.options.Tolerant {
		d.outOfRange(start, "a text, since its schema does not describe a file")
	}
	return nil
}

// withFileTexts returns the value from start to pos, with the content of each file in its place.
func (d *Decoder) withFileTexts(start int) (value []byte) {
	for at := start; ; {
		i := bytes.Index(d.data[at:d.pos], []byte(`"`+FileMark))
		if i < 0 {
			d.spend(d.pos - start)
			return append(value, d.data[at:d.pos]...)
		}
		value, at = append(value, d.data[at:at+i]...), at+i
		length := 1 + bytes.IndexByte(d.data[at+1:d.pos], '"')
		if f := d.fileOf(d.data[at+1 : at+length]); f != nil {
			value, at = AppendString(value, string(d.fileText(f, at))), at+length+1
		} else {
			value, at = append(value, '"'), at+1
		}
	}
}
