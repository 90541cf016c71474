package impl

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/formdata"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// partReader collects the fields and files of one multipart body.
type partReader struct {
	*messageReader
	form     *style.Object
	attached attachments
	fields   []style.Pair
	room     int64 // for the fields' names and texts
	keys     int
	// index is that of the current part. skipped holds, by that, the files whose content was not stored.
	index   int
	skipped map[int]*attachment
}

func (in *messageReader) readMultipart() {
	boundary := formdata.Boundary(in.file.ContentType)
	if boundary == "" {
		in.refuseBody("", "syntax", "has no boundary in its Content-Type")
		return
	}
	source := in.file.Content
	if in.replays {
		source = io.TeeReader(source, &in.spool)
	}
	limited := &limitedReader{source, in.limits.Upload, in.limits.Upload}
	r := &partReader{messageReader: in, form: in.media.multipart(), room: in.limits.Body}
	err := r.readParts(limited, boundary)
	if err == nil && in.refusal == nil {
		_, err = io.Copy(io.Discard, limited)
	}
	switch {
	case limited.left < 0:
		in.refusal = tooLarge(in.limits.Upload)
	case err != nil:
		in.unreadable(err, in.limits.Body)
	case in.refusal == nil:
		if in.replays {
			r.attached.load = func() { r.storeSkipped(boundary) }
		}
		in.checkHeads(in.media, r.attached.heads)
		in.options.Attachments = &r.attached
		if in.media.Positional {
			in.takeJSON(r.form.Shape.ReadItems(in.transcoded[:0], r.fields))
		} else {
			in.takeJSON(r.form.Read(in.transcoded[:0], r.fields, in.limits.Depth))
		}
	}
}

// storeSkipped reads the files again from the copy of the body, which few schemas need.
func (r *partReader) storeSkipped(boundary string) {
	parts := multipart.NewReader(io.MultiReader(r.spool.From(0), strings.NewReader("\r\n")), boundary)
	for i := 0; i < r.index && r.attached.err == nil; i++ {
		part, err := parts.NextRawPart()
		if err != nil {
			r.attached.err = err
		} else if f := r.skipped[i]; f != nil {
			f.store(part)
		}
	}
}

// smallMultipart is the size up to which a body is read whole, and split in memory.
const smallMultipart = 256 << 10

func (r *partReader) readParts(body io.Reader, boundary string) error {
	if size := r.file.Size; size > 0 && size <= smallMultipart && !r.replays && len(r.media.partHeaders) == 0 {
		var err error
		r.raw, err = readAll(r.raw, body, size, smallMultipart)
		if err != nil && !errors.Is(err, errTooLarge) {
			return err
		}
		if parts, ok := formdata.Split(make([]formdata.Part, 0, 32), r.raw, boundary); ok && err == nil {
			r.fields = make([]style.Pair, 0, len(parts))
			for ; r.index < len(parts) && r.refusal == nil && err == nil; r.index++ {
				err = r.readNextPart(&parts[r.index])
			}
			return err
		}
		body = io.MultiReader(bytes.NewReader(r.raw), body)
	}
	// mime/multipart would accept a body that ends inside the headers of a part.
	parts := multipart.NewReader(io.MultiReader(body, strings.NewReader("\r\n"), failingReader{io.ErrUnexpectedEOF}), boundary)
	for ; r.refusal == nil; r.index++ {
		part, err := formdata.Next(parts)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = r.readNextPart(&part)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *partReader) readNextPart(part *formdata.Part) error {
	switch {
	case r.index == r.limits.Parts:
		r.refusal = tooMany(r.limits.Parts, "parts")
	case r.media.Positional:
		return r.readPart(part, strconv.Itoa(r.index), r.media.encodingAt(r.index), r.form.Shape.Item(r.index))
	case part.Name == "":
		r.refuseBody("", "syntax", "has a part with no name")
	default:
		return r.readNamedPart(part)
	}
	return nil
}

func (r *partReader) readNamedPart(part *formdata.Part) error {
	key := part.Name
	r.keys += 1 + strings.Count(key, "[")
	if r.keys > r.limits.Fields {
		r.refusal = tooMany(r.limits.Fields, "fields")
		return nil
	}
	name, path := r.form.Shape.SplitKey(key)
	g := r.form.Shape.Member(name).At(path)
	if g.Allows(wire.Array) && g.Item(0).Binary() != nil {
		g = g.Item(0)
	}
	return r.readPart(part, name, r.media.encodingOf(name), g)
}

// readPart adds a part to the fields. name is that of its property, or its index.
func (r *partReader) readPart(part *formdata.Part, name string, e runtime.Encoding, g *style.Shape) (err error) {
	switch transfer := strings.ToLower(part.TransferEncoding); transfer {
	case "", "binary", "8bit", "7bit", e.TransferEncoding:
	default:
		r.refusal = runtime.ErrUnsupportedMediaType.WithDetail("A part cannot have a Content-Transfer-Encoding that its schema does not name.")
		return nil
	}
	field, contentType := style.Pair{Key: part.Name}, part.ContentType
	r.room -= int64(len(field.Key))
	content := part.Reader
	// An empty part with a blank name is what a browser sends for a file input in which nothing was chosen.
	if part.BlankFileName && !r.media.Positional && (g.Binary() != nil || g.Untyped()) {
		content = newIncoming(content, -1).reader
		if content == nil {
			return nil
		}
	}
	r.room -= r.attached.noteHead(r.media, e.Property, part.Header)
	file := isFile(g, part)
	if (file || r.media.Positional) && !allowsType(e.ContentType, contentType) {
		r.refuseBody(pointerTo(name), "contentType", "must have the media type "+e.ContentType)
	}
	if file {
		field.Raw, err = r.readFile(runtime.File{Content: content, Name: part.FileName, ContentType: contentType})
	} else {
		field.Raw, err = r.readText(content, contentType)
		// A text that is labelled JSON is a document of its own if the schema requires a string.
		field.JSON = (mediatype.IsJSON(contentType) || contentType == "" && e.Style == "" && mediatype.IsJSON(e.ContentType)) &&
			(!g.Allows(wire.String) || g.Allows(wire.Object|wire.Array) || strings.HasPrefix(field.Raw, `"`))
	}
	r.fields = append(r.fields, field)
	return err
}

// isFile decides by the schema, and where that allows both by whether the part has a file name.
func isFile(g *style.Shape, part *formdata.Part) bool {
	if part.FileName != "" {
		return g.Binary() != nil || g.Untyped() && !mediatype.IsJSON(part.ContentType)
	}
	return g.OnlyBinary() || g.Untyped() && mediatype.Essence(part.ContentType) == "application/octet-stream"
}

func (r *partReader) readText(part io.Reader, contentType string) (text string, err error) {
	r.transcoded, err = readAll(r.transcoded, part, 0, r.room)
	if err != nil {
		return "", err
	}
	r.room -= int64(len(r.transcoded))
	if !readsAsUTF8(contentType, r.transcoded) {
		r.refusal = runtime.ErrUnsupportedMediaType.WithDetail("The charset of a field must be UTF-8.")
	}
	return string(r.transcoded), nil
}

// readFile spools a part, and returns its placeholder.
func (r *partReader) readFile(f runtime.File) (placeholder string, err error) {
	f.Name = f.Name[strings.LastIndexByte(f.Name, '\\')+1:]
	r.room -= int64(len(f.Name) + len(f.ContentType))
	if r.room < 0 {
		return "", errTooLarge
	}
	if r.replays { // the spool has the whole body
		f.Size, err = io.Copy(io.Discard, f.Content)
		f.Content = nil
		if r.skipped == nil {
			r.skipped = map[int]*attachment{}
		}
		r.skipped[r.index] = r.attached.attach(f)
		return r.skipped[r.index].placeholder, err
	}
	start := r.spool.Size()
	r.transcoded = slices.Grow(r.transcoded[:0], 32<<10)
	f.Size, err = io.CopyBuffer(&r.spool, f.Content, r.transcoded[:cap(r.transcoded)])
	f.Content = r.spool.From(start)
	attached := r.attached.attach(f)
	attached.stored = r.spool.From(start)
	return attached.placeholder, err
}

// allowsType reports whether a part's media type is in an encoding's list. Senders
// that do not know a file's type call it application/octet-stream, or nothing.
func allowsType(declared, given string) bool {
	const unknown = "application/octet-stream"
	given = mediatype.Essence(given)
	if declared == "" || given == "" || given == unknown {
		return true
	}
	for pattern := range strings.SplitSeq(declared, ",") {
		pattern = mediatype.Essence(pattern)
		if pattern == unknown || mediatype.Covers(pattern, given) > 0 {
			return true
		}
	}
	return false
}

// encodingOf returns a property's encoding, which may be empty but for its name.
func (m *mediaPlan) encodingOf(property string) runtime.Encoding {
	for _, e := range m.Encodings {
		if e.Property == property {
			return e
		}
	}
	return runtime.Encoding{Property: property}
}

// encodingAt returns the encoding of the part with an index, in a body whose parts have no names.
func (m *mediaPlan) encodingAt(index int) runtime.Encoding {
	if index < len(m.Encodings) && m.Encodings[index].Property == strconv.Itoa(index) {
		return m.Encodings[index]
	}
	return m.encodingOf("*")
}
