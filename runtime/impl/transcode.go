package impl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// checkCharset accepts UTF-8, and ASCII text under the charset names that old clients use.
func (in *messageReader) checkCharset(contentType string) bool {
	if contentType == in.media.essence || slices.Contains(in.media.inUTF8, contentType) {
		return true
	}
	if !readsAsUTF8(contentType, in.raw) {
		in.refusal = runtime.ErrUnsupportedMediaType.WithDetail("The charset must be UTF-8.")
	}
	return in.refusal == nil
}

// readsAsUTF8 reports whether text is the same in UTF-8 as in each charset that a Content-Type may be taken to
// name. It does not parse strictly, because lenient readers find a charset among malformed parameters too.
func readsAsUTF8(contentType string, text []byte) bool {
	for parameter := range strings.SplitSeq(contentType, ";") {
		name, value, _ := strings.Cut(parameter, "=")
		name, _, _ = strings.Cut(name, "*")
		if strings.EqualFold(strings.TrimSpace(name), "charset") && !agreesWithUTF8(strings.Trim(value, "\" \t"), text) {
			return false
		}
	}
	return true
}

func agreesWithUTF8(charset string, text []byte) bool {
	switch strings.ToLower(charset) {
	case "", "utf-8", "utf8":
		return true
	case "us-ascii", "ascii", "iso-8859-1", "latin1", "windows-1252":
		return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
	}
	return false
}

// transcode turns in.raw into JSON.
func (in *messageReader) transcode() {
	b := in.transcoded[:0]
	var err error
	switch in.kind {
	case runtime.MediaJSON:
		if bytes.HasPrefix(in.raw, []byte("\ufeff")) {
			in.refuseBody("", "syntax", "starts with a byte order mark, which JSON does not have")
		} else {
			in.data = append(in.raw, tailPadding...)
		}
		return
	case runtime.MediaForm:
		switch {
		case len(in.raw) >= in.limits.Fields && bytes.Count(in.raw, []byte("&"))+1+countBrackets(in.raw) > in.limits.Fields:
			in.refusal = tooMany(in.limits.Fields, "fields")
		case in.placer != nil && len(in.raw) > 0:
			in.formPending = true
		default:
			in.transcodeForm()
		}
		return
	case runtime.MediaLines:
		b, err = in.appendLines(b)
	default:
		b, err = in.media.shape().AppendScalar(b, string(in.raw))
	}
	in.takeJSON(b, err)
}

func (in *messageReader) transcodeForm() {
	in.takeJSON(in.media.form().Read(in.transcoded[:0], style.SplitQuery(make([]style.Pair, 0, 16), string(in.raw)), in.limits.Depth))
}

func countBrackets(form []byte) int {
	return bytes.Count(form, []byte("[")) + bytes.Count(form, []byte("%5B")) + bytes.Count(form, []byte("%5b"))
}

// takeJSON stores the result of transcoding.
func (in *messageReader) takeJSON(b []byte, err error) {
	in.transcoded = b
	if err == nil {
		in.data = b
	} else {
		in.add(bodyViolation("syntax", err))
	}
}

func pointerTo(key string) string { return "/" + wire.EscapeToken(key) }

func bodyViolation(code string, err error) runtime.Violation {
	if field, ok := errors.AsType[*style.FieldError](err); ok {
		return runtime.Violation{In: runtime.InBody, Pointer: pointerTo(field.Name), Code: code, Message: field.Err.Error()}
	}
	return runtime.Violation{In: runtime.InBody, Code: code, Message: err.Error()}
}

// appendLines makes one array of JSON Lines, so that all are validated before a handler sees one.
func (in *messageReader) appendLines(b []byte) ([]byte, error) {
	n := 0
	for line, err := range in.lines() {
		if err == nil && !json.Valid(line) {
			err = errors.New("is not JSON")
		}
		if err != nil {
			return b, &style.FieldError{Name: strconv.Itoa(n), Err: err}
		}
		b, n = append(append(b, ','), line...), n+1
	}
	return wire.CloseContainer(b, 0, "[]"), nil
}

// lines yields the lines of in.raw that are not blank, or the records of a JSON text sequence.
func (in *messageReader) lines() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if !in.media.sequence() {
			for line := range bytes.Lines(in.raw) {
				line = bytes.Trim(line, " \t\r\n")
				if len(line) > 0 && !yield(line, nil) {
					return
				}
			}
			return
		}
		for records := sse.NewReader(bytes.NewReader(in.raw), in.limits.Body); ; {
			record, err := records.Record()
			if errors.Is(err, io.EOF) || !yield(record, err) {
				return
			}
		}
	}
}
