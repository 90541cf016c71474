package impl

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"

	"github.com/charter/charter/runtime"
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
}

func (in *messageReader) readMultipart() {
	_, parameters, _ := mime.ParseMediaType(in.file.ContentType)
	if parameters["boundary"] == "" {
		in.refuseBody("", "syntax", "has no boundary in its Content-Type")
		return
	}
	source := in.file.Content
	if in.replays {
		source = io.TeeReader(source, &in.spool)
	}
	limited := &limitedReader{source, in.limits.Upload, in.limits.Upload}
	r := &partReader{messageReader: in, form: in.media.multipart(), room: in.limits.Body}
	// mime/multipart would accept a body that ends inside the headers of a part.
	closed := io.MultiReader(limited, strings.NewReader("\r\n"), failingReader{io.ErrUnexpectedEOF})
	err := r.readParts(multipart.NewReader(closed, parameters["boundary"]))
	if err == nil && in.refusal == nil {
		_, err = io.Copy(io.Discard, limited)
	}
	switch {
	case limited.left < 0:
		in.refusal = tooLarge(in.limits.Upload)
	case err != nil:
		in.unreadable(err, in.limits.Body)
	case in.refusal == nil:
		in.checkHeads(in.media, r.attached.heads)
		in.options.Attachments = &r.attached
		in.takeJSON(r.form.Read(in.transcoded[:0], r.fields, in.limits.Depth))
	}
}

func (r *partReader) readParts(parts *multipart.Reader) error {
	for n := 0; r.refusal == nil; n++ {
		part, err := parts.NextRawPart()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case n == r.limits.Parts:
			r.refusal = tooMany(r.limits.Parts, "parts")
		case part.FormName() == "":
			r.refuseBody("", "syntax", "has a part with no name")
		default:
			if err := r.readPart(part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *partReader) readPart(part *multipart.Part) (err error) {
	field := style.Pair{Key: part.FormName()}
	r.keys += 1 + strings.Count(field.Key, "[")
	if r.keys > r.limits.Fields {
		r.refusal = tooMany(r.limits.Fields, "fields")
		return nil
	}
	name, path := r.form.Shape.SplitKey(field.Key)
	g := r.form.Shape.Member(name).At(path)
	if g.Allows(wire.Array) && g.Item(0).Binary() != nil {
		g = g.Item(0)
	}
	r.room -= int64(len(field.Key)) + r.attached.noteHead(r.media, name, http.Header(part.Header))
	switch strings.ToLower(part.Header.Get("Content-Transfer-Encoding")) {
	case "", "binary", "8bit", "7bit":
	default:
		r.refusal = runtime.ErrUnsupportedMediaType.WithDetail("A part cannot have a Content-Transfer-Encoding.")
		return nil
	}
	contentType := part.Header.Get("Content-Type")
	if isFile(g, part) {
		field.Raw, err = r.readFile(part, name, g.Binary())
	} else {
		field.Raw, err = r.readText(part, contentType)
		if (g.Allows(wire.Object|wire.Array) || g.Binary() != nil) && containsMark(field.Raw) {
			r.refuseBody(pointerTo(name), "syntax", errMark.Error())
		}
		declared := r.media.encodingOf(name).ContentType
		// A text that is labelled JSON is a document of its own if the schema requires a string.
		field.JSON = (mediatype.IsJSON(contentType) || contentType == "" && mediatype.IsJSON(declared)) &&
			(!g.Allows(wire.String) || g.Allows(wire.Object|wire.Array) || strings.HasPrefix(field.Raw, `"`))
	}
	r.fields = append(r.fields, field)
	return err
}

// isFile decides by the schema, and where that allows both by whether the part has a file name.
func isFile(g *style.Shape, part *multipart.Part) bool {
	if part.FileName() != "" {
		return g.Binary() != nil || g.Untyped() && !mediatype.IsJSON(part.Header.Get("Content-Type"))
	}
	return g.OnlyBinary() || g.Untyped() && mediatype.Essence(part.Header.Get("Content-Type")) == "application/octet-stream"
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

// readFile spools a part, and returns its placeholder. binary may be nil.
func (r *partReader) readFile(part *multipart.Part, name string, binary *wire.Schema) (placeholder string, err error) {
	f := runtime.File{Name: part.FileName(), ContentType: part.Header.Get("Content-Type")}
	f.Name = f.Name[strings.LastIndexByte(f.Name, '\\')+1:]
	r.room -= int64(len(f.Name) + len(f.ContentType))
	if r.room < 0 {
		return "", errTooLarge
	}
	if start := r.spool.Size(); r.replays {
		f.Size, err = io.Copy(io.Discard, part)
	} else {
		f.Size, err = io.Copy(&r.spool, part)
		f.Content = r.spool.From(start)
	}
	if declared := r.media.encodingOf(name).ContentType; !allowsType(declared, f.ContentType) {
		r.refuseBody(pointerTo(name), "contentType", "must have the media type "+declared)
	}
	if binary == nil {
		return r.attached.add(f, 0), err
	}
	r.checkSize(binary, f.Size, pointerTo(name))
	return r.attached.add(f, int(min(int64(binary.Length.Min), f.Size))), err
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

func (m *mediaPlan) encodingOf(property string) runtime.Encoding {
	for _, e := range m.Encodings {
		if e.Property == property {
			return e
		}
	}
	return runtime.Encoding{}
}

// concreteType returns the first media type of a list that is no wildcard, or "".
func concreteType(list string) string {
	for mediaType := range strings.SplitSeq(list, ",") {
		if !strings.Contains(mediaType, "*") {
			return strings.TrimSpace(mediaType)
		}
	}
	return ""
}

// partWriter builds a multipart body as a chain of readers, so that files are never held in memory.
type partWriter struct {
	media    *mediaPlan
	attached *attachments
	property string // that is being written
	// written holds the placeholders seen so far. If one comes twice, one of the two is the caller's own text.
	written map[string]bool
	parts   *multipart.Writer
	pending bytes.Buffer
	chain   []io.Reader
	length  int64 // or negative
	err     error
}

// multipartBody returns a JSON object as a multipart body, whose Size is 0 unless all the files' are known.
func (m *mediaPlan) multipartBody(object []byte, attached *attachments) (runtime.File, error) {
	if object[0] != '{' {
		return runtime.File{}, errors.New("has a type that multipart/form-data cannot carry")
	}
	w := &partWriter{media: m, attached: attached, written: map[string]bool{}}
	w.parts = multipart.NewWriter(&w.pending)
	for name, value := range wire.Members(object) {
		if err := w.writeProperty(string(name), value); err != nil {
			return runtime.File{}, &style.FieldError{Name: string(name), Err: err}
		}
	}
	_ = w.parts.Close() // writing to a buffer cannot fail
	w.cut()
	content := readCloser{io.MultiReader(w.chain...), closerFunc(attached.close)}
	return runtime.File{Content: content, ContentType: w.parts.FormDataContentType(), Size: max(w.length, 0)}, nil
}

type closerFunc func()

func (f closerFunc) Close() error {
	f()
	return nil
}

func (w *partWriter) writeProperty(name string, value []byte) error {
	w.property = name
	f := *w.media.multipart().Field(name)
	declared := concreteType(w.media.encodingOf(name).ContentType)
	containsFile := bytes.Contains(value, []byte(placeholderMark))
	switch {
	case containsFile && bytes.IndexByte(value, '{') >= 0:
		f.Style = style.Deep // a file cannot be inside a JSON text
	case !containsFile && f.ObjectsAsJSON && value[0] != '"' && mediatype.IsJSON(declared),
		f.ObjectsAsJSON && f.Shape.Item(0).Binary() == nil && (string(value) == "null" || string(value) == "[]" || value[0] == '[' && f.Shape.Item(0).Allows(wire.Array)):
		w.writePart(name, runtime.File{Content: bytes.NewReader(bytes.Clone(value)), ContentType: "application/json"})
		return w.err
	case !f.Explode && f.Style != style.Deep && !containsFile:
		text, err := f.WriteText(nil, value)
		w.writePart(name, runtime.File{Content: bytes.NewReader(text)})
		return errors.Join(err, w.err)
	}
	err := f.EachPair(value, func(key string, value []byte, g *style.Shape) { w.writeValue(key, value, g, declared) })
	return errors.Join(err, w.err)
}

func (w *partWriter) writeValue(key string, value []byte, g *style.Shape, declared string) {
	text, err := g.Text(value)
	w.err = cmp.Or(w.err, err)
	f, attached := w.attached.find(string(text))
	if attached && w.written[string(text)] {
		w.err = errMark
	}
	if attached {
		w.written[string(text)] = true
	} else {
		f.Content = bytes.NewReader(bytes.Clone(text))
	}
	switch {
	case attached || value[0] == '"' && g.OnlyBinary():
		f.Name, f.ContentType = cmp.Or(f.Name, key), cmp.Or(f.ContentType, declared, "application/octet-stream")
	case value[0] == '{' || value[0] == '[':
		f.ContentType = "application/json"
	case mediatype.IsJSON(declared):
		f.Content, f.ContentType = bytes.NewReader(bytes.Clone(value)), declared
	default:
		f.ContentType = declared
	}
	w.writePart(key, f)
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")

func (w *partWriter) writePart(key string, f runtime.File) {
	if strings.ContainsAny(key+f.ContentType, "\r\n") {
		w.err = errors.New("has a line break in its name or media type")
		return
	}
	disposition := `form-data; name="` + quoteEscaper.Replace(key) + `"`
	if f.Name != "" {
		disposition += `; filename="` + quoteEscaper.Replace(f.Name) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if f.ContentType != "" {
		header.Set("Content-Type", f.ContentType)
	}
	for _, added := range w.attached.added {
		if added.property == w.property {
			w.addHeaders(header, added.header)
		}
	}
	w.attached.noteHead(w.media, w.property, http.Header(header))
	_, _ = w.parts.CreatePart(header) // writing to a buffer cannot fail
	w.cut()
	if f.Content != nil {
		w.link(measured(f))
	}
}

// addHeaders adds all headers except Content-Disposition and Content-Type.
func (w *partWriter) addHeaders(header textproto.MIMEHeader, added http.Header) {
	for name, lines := range added {
		if strings.ContainsAny(name, ":\r\n") || strings.ContainsAny(strings.Join(lines, ""), "\r\n") {
			w.err = errors.New("has a line break in a header, or a colon in the name of one")
		} else if name != "Content-Disposition" && name != "Content-Type" {
			header[name] = append(header[name], lines...)
		}
	}
}

// cut moves the boundaries and headers that are pending into the chain.
func (w *partWriter) cut() {
	text := w.pending.String()
	w.pending.Reset()
	w.link(strings.NewReader(text), int64(len(text)))
}

func (w *partWriter) link(r io.Reader, length int64) {
	w.chain = append(w.chain, r)
	if length < 0 || w.length < 0 {
		w.length = -1
	} else {
		w.length += length
	}
}
