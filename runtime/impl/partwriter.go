package impl

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// partWriter builds a multipart body as a chain of readers, so that files are never held in memory.
type partWriter struct {
	media    *mediaPlan
	attached *attachments
	encoding runtime.Encoding // of what is being written
	parts    []outgoingPart
	err      error
}

type outgoingPart struct {
	head string
	file runtime.File
}

// multipartBody returns a JSON value as a multipart body, whose Size is 0 unless all the files' are known.
func (m *mediaPlan) multipartBody(value []byte, attached *attachments) (runtime.File, error) {
	w := &partWriter{media: m, attached: attached}
	switch {
	case m.Positional && value[0] == '[':
		i := 0
		for item := range wire.Elements(value) {
			w.encoding = m.encodingAt(i)
			w.writeValue("", item, m.shape().Item(i))
			if w.err != nil {
				return runtime.File{}, &style.FieldError{Name: strconv.Itoa(i), Err: w.err}
			}
			i++
		}
	case !m.Positional && value[0] == '{':
		for name, member := range wire.Members(value) {
			w.encoding = m.encodingOf(string(name))
			if err := w.writeProperty(string(name), member); err != nil {
				return runtime.File{}, &style.FieldError{Name: string(name), Err: err}
			}
		}
	default:
		return runtime.File{}, errors.New("has a type that " + m.essence + " cannot carry")
	}
	return w.body(), nil
}

func (w *partWriter) body() runtime.File {
	boundary := w.boundary()
	var chain []io.Reader
	var size int64
	known, before := true, "--"
	link := func(r io.Reader, length int64) {
		chain, size, known = append(chain, r), size+length, known && length >= 0
	}
	text := func(s string) { link(strings.NewReader(s), int64(len(s))) }
	for _, part := range w.parts {
		text(before + boundary + "\r\n" + part.head + "\r\n")
		if part.file.Content != nil {
			link(measured(part.file))
		}
		before = "\r\n--"
	}
	text(before + boundary + "--\r\n")
	if !known {
		size = 0
	}
	essence, parameters := "multipart/form-data", map[string]string{}
	if w.media.Positional {
		essence = strings.Replace(w.media.essence, "*", "mixed", 1)
		maps.Copy(parameters, w.media.parameters)
	}
	parameters["boundary"] = boundary
	return runtime.File{Content: readCloser{io.MultiReader(chain...), w.attached}, ContentType: mime.FormatMediaType(essence, parameters), Size: size}
}

// boundary returns a text that no part holds. It is the parts' hash if they are all
// in memory, so that equal values are sent as equal bytes.
func (w *partWriter) boundary() string {
	hash := sha256.New()
	for _, part := range w.parts {
		content, inMemory := part.file.Content.(interface {
			io.ReaderAt
			Len() int
			Size() int64
		})
		if !inMemory && part.file.Content != nil {
			return rand.Text()
		}
		_, _ = io.WriteString(hash, part.head) // a hash never fails
		if inMemory {
			left := int64(content.Len())
			_, _ = io.CopyN(hash, io.NewSectionReader(content, content.Size()-left, left), left)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))[:48]
}

func (w *partWriter) writeProperty(name string, value []byte) (err error) {
	f := *w.media.multipart().Field(name)
	hasFile, item := w.attached.within(value), f.Shape.Item(0)
	switch {
	case hasFile && bytes.IndexByte(value, '{') >= 0:
		f.Style = style.Deep // a file cannot be inside a JSON text
	case !hasFile && f.ObjectsAsJSON && mediatype.IsJSON(concreteType(w.encoding.ContentType)),
		f.ObjectsAsJSON && item.Binary() == nil && (string(value) == "null" || string(value) == "[]" || value[0] == '[' && item.Allows(wire.Array)):
		err = f.Shape.EachJSON(value, func(text []byte) { w.writeJSON(name, text) })
		return errors.Join(err, w.err)
	case !f.Explode && f.Style != style.Deep && !hasFile:
		text, err := f.WriteText(nil, value)
		w.writePart(name, runtime.File{Content: bytes.NewReader(text)})
		return errors.Join(err, w.err)
	}
	err = f.EachPair(value, w.writeValue)
	return errors.Join(err, w.err)
}

func (w *partWriter) writeJSON(key string, value []byte) {
	contentType := concreteType(w.encoding.ContentType)
	if !mediatype.IsJSON(contentType) {
		contentType = "application/json"
	}
	w.writePart(key, runtime.File{Content: bytes.NewReader(bytes.Clone(value)), ContentType: contentType})
}

func (w *partWriter) writeValue(key string, value []byte, g *style.Shape) {
	declared := concreteType(w.encoding.ContentType)
	text := dataText(value, nil)
	f, attached := runtime.File{Content: bytes.NewReader(bytes.Clone(text))}, w.attached.find(text)
	if attached != nil {
		if attached.sent && attached.stored == nil {
			w.err = errors.New("has the same reader as another file, and that can be read only once")
		}
		f, attached.sent = attached.toSend(), true
	}
	switch {
	case attached != nil || value[0] == '"' && g.OnlyBinary():
		f.Name, f.ContentType = cmp.Or(f.Name, key), cmp.Or(f.ContentType, declared, "application/octet-stream")
		if !allowsType(w.encoding.ContentType, f.ContentType) {
			w.err = errors.New("must have the media type " + w.encoding.ContentType)
		}
	case w.attached.within(value):
		w.err = errors.New("has a file inside a JSON text")
	case value[0] == '{' || value[0] == '[' || value[0] == 'n' && w.media.Positional || w.encoding.Style == "" && mediatype.IsJSON(declared):
		w.writeJSON(key, value)
		return
	default:
		_, err := g.Text(value)
		w.err = cmp.Or(w.err, err)
		if w.encoding.Style == "" { // a style takes the place of the media type
			f.ContentType = declared
		}
	}
	w.writePart(key, f)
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

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")

func (w *partWriter) writePart(key string, f runtime.File) {
	if strings.ContainsAny(key+f.ContentType, "\r\n") {
		w.err = errors.New("has a line break in its name or media type")
		return
	}
	header, disposition := http.Header{}, "attachment"
	if !w.media.Positional {
		disposition = `form-data; name="` + quoteEscaper.Replace(key) + `"`
	}
	if f.Name != "" {
		disposition += `; filename="` + quoteEscaper.Replace(f.Name) + `"`
	}
	if f.Name != "" || !w.media.Positional {
		header.Set("Content-Disposition", disposition)
	}
	if f.ContentType != "" {
		header.Set("Content-Type", f.ContentType)
	}
	for _, added := range w.attached.added {
		if added.property == w.encoding.Property || w.media.Positional && added.property == strconv.Itoa(len(w.parts)) {
			w.addHeaders(header, added.header)
		}
	}
	w.attached.noteHead(w.media, w.encoding.Property, header)
	var head strings.Builder
	_ = header.Write(&head) // writing to a buffer cannot fail
	w.parts = append(w.parts, outgoingPart{head.String(), f})
}

// addHeaders adds all headers except Content-Type, and the Content-Disposition of a part that has a name.
func (w *partWriter) addHeaders(header, added http.Header) {
	for name, lines := range added {
		switch {
		case strings.ContainsAny(name, ":\r\n") || strings.ContainsAny(strings.Join(lines, ""), "\r\n"):
			w.err = errors.New("has a line break in a header, or a colon in the name of one")
		case name == "Content-Disposition" && w.media.Positional:
			header[name] = lines
		case name != "Content-Disposition" && name != "Content-Type":
			header[name] = append(header[name], lines...)
		}
	}
}
