package impl

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/spool"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// messageReader reads one message, a request or a response: it has the parameters
// and the body validated, in place or as JSON.
type messageReader struct {
	limits  *runtime.Limits
	options wire.Options
	// placer is nil if nothing is to be read in place.
	placer *style.Placer

	// refusal is a failure that comes before any violation.
	refusal    *runtime.Error
	violations []runtime.Violation

	// media is nil where the message has no body.
	media *mediaPlan
	kind  runtime.MediaKind
	// data is the result of json, unless formPending is set.
	data []byte
	// formPending is set while raw holds a form that has not become JSON, since it may be read in place.
	formPending bool
	// file is a raw or multipart body. If replays is set it is any body, and its Content is what has not been read.
	file runtime.File

	// replays is whether the body will be forwarded, so that all of it must be kept.
	replays bool
	spool   spool.Spool
	// items reads a stream that is validated in several pieces.
	items *itemReader

	raw, transcoded, params []byte
}

// isUsed reports whether reset has anything to do.
func (in *messageReader) isUsed() bool {
	return in.refusal != nil || in.violations != nil || in.file.Content != nil || in.media != nil || cap(in.params) > bridge.MaxPooled
}

// reset forgets the message, and keeps the buffers. It stores few pointers, which is slow while the collector runs.
func (in *messageReader) reset() {
	if in.refusal != nil || in.violations != nil || cap(in.params) > bridge.MaxPooled {
		in.refusal, in.violations, in.params = nil, nil, recycle(in.params)
	}
	if in.file.Content != nil {
		in.file.Content = nil
	}
	if in.media == nil {
		return
	}
	if in.kind == runtime.MediaForm && in.formPending {
		in.formPending = false
	} else if in.kind != runtime.MediaJSON {
		in.spool.Close()
		if attached, ok := in.options.Attachments.(*attachments); ok {
			attached.spool.Close()
		}
		in.options.Attachments, in.items, in.transcoded, in.formPending = nil, nil, recycle(in.transcoded), false
	}
	in.media, in.data = nil, nil
	in.raw = in.raw[:0]
	if cap(in.raw) > bridge.MaxPooled {
		in.raw = nil
	}
}

func (in *messageReader) add(v runtime.Violation) {
	if len(in.violations) < in.limits.Violations {
		in.violations = append(in.violations, v)
	}
}

func (in *messageReader) refuseBody(pointer, code, message string) {
	in.add(runtime.Violation{In: runtime.InBody, Pointer: pointer, Code: code, Message: message})
}

// failure returns what is wrong with the message, or nil.
func (in *messageReader) failure() *runtime.Error {
	if in.refusal == nil && in.violations != nil {
		return in.invalid()
	}
	return in.refusal
}

//go:noinline
func (in *messageReader) invalid() *runtime.Error {
	return runtime.ErrValidationFailed.WithViolations(in.violations...)
}

func (in *messageReader) validate(data []byte, s *wire.Schema, v any) error {
	if v == nil {
		return s.Validate(data, &in.options)
	}
	return wire.Decode(data, s, &in.options, v)
}

func violationsOf(err error) []wire.Violation {
	if err == nil {
		return nil
	}
	invalid, _ := errors.AsType[*wire.Invalid](err) // wire has no other error
	return invalid.Violations
}

// json returns the body as JSON, or nil where it is raw or malformed.
func (in *messageReader) json() []byte {
	if in.formPending {
		in.transcodePendingForm()
	}
	return in.data
}

// hasValue reports whether the body has been read into memory, to be validated.
func (in *messageReader) hasValue() bool { return in.data != nil || in.formPending }

// decodeBody validates the body and decodes it into v, which may be nil.
func (in *messageReader) decodeBody(v any) {
	if in.formPending && in.readFormInPlace(v) || in.json() == nil {
		return
	}
	if err := in.validate(in.data, in.media.Schema, v); err != nil {
		for _, v := range violationsOf(err) {
			in.refuseBody(v.Pointer, v.Code, v.Message)
		}
	}
	if in.kind == runtime.MediaMultipart {
		if err := in.options.Attachments.(*attachments).err; err != nil {
			in.refusal = runtime.ErrInternalError.Wrap(err)
		}
	}
}

// incoming is a body that has not been read.
type incoming struct {
	reader io.Reader // nil where it is known to be empty
	length int64     // or -1
}

// newIncoming finds out whether a body of unknown length is empty.
func newIncoming(body io.Reader, length int64) incoming {
	switch {
	case body == nil || body == http.NoBody:
		return incoming{}
	case length > 0:
		return incoming{body, length}
	}
	first := make([]byte, 1)
	n, err := io.ReadFull(body, first)
	if n == 0 && err == io.EOF {
		return incoming{}
	}
	if err != nil {
		body = failingReader{err}
	}
	return incoming{io.MultiReader(bytes.NewReader(first[:n]), body), -1}
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// contentTypeOf returns the Content-Type. If the header is repeated, it returns a list, which matches no media type.
func contentTypeOf(header http.Header) string {
	switch lines := header["Content-Type"]; len(lines) {
	case 0:
		return ""
	case 1:
		return lines[0]
	default:
		return mediatype.Essence(lines[0]) + ", " + lines[1]
	}
}

func tooLarge(limit int64) *runtime.Error {
	return runtime.ErrPayloadTooLarge.WithDetail("The limit is " + strconv.FormatInt(limit, 10) + " bytes.")
}

func tooMany(limit int, what string) *runtime.Error {
	return runtime.ErrPayloadTooLarge.WithDetail("The limit is " + strconv.Itoa(limit) + " " + what + ".")
}

// limitOf returns the most bytes that a body of this kind may have.
func (in *messageReader) limitOf(kind runtime.MediaKind) int64 {
	if kind.Raw() || kind == runtime.MediaMultipart {
		return in.limits.Upload
	}
	return in.limits.Body
}

// readBody reads a body, as in.media and in.kind say, into in.data or in.file.
func (in *messageReader) readBody(contentType string, body incoming) {
	if body.reader == nil {
		body.reader = http.NoBody
	}
	if in.replays || in.kind.Raw() || in.kind == runtime.MediaMultipart {
		in.file.Content, in.file.ContentType, in.file.Size = body.reader, contentType, max(body.length, 0)
	}
	switch limit := in.limitOf(in.kind); {
	case body.length > limit:
		in.refusal = tooLarge(limit)
	case in.kind.Raw():
		in.readRaw()
	case in.kind == runtime.MediaMultipart:
		in.readMultipart()
	default:
		raw, err := readAll(in.raw, body.reader, body.length, limit)
		if cap(raw) == cap(in.raw) {
			in.raw = in.raw[:len(raw)] // which stores no pointer
		} else {
			in.raw = raw
		}
		if err != nil {
			in.unreadable(err, limit)
		} else if in.checkCharset(contentType) {
			in.transcode()
		}
	}
}

func (in *messageReader) unreadable(err error, limit int64) {
	in.refusal = readError(err, limit)
	if in.spool.Err() != nil {
		in.refusal = runtime.ErrInternalError.Wrap(in.spool.Err())
	}
}

// readError returns the error for a body that could not be read.
func readError(err error, limit int64) *runtime.Error {
	if exceeded, outer := errors.AsType[*http.MaxBytesError](err); outer {
		return tooLarge(exceeded.Limit)
	}
	if errors.Is(err, errTooLarge) {
		return tooLarge(limit)
	}
	return runtime.ErrValidationFailed.Wrap(err).WithViolations(runtime.Violation{Code: "syntax", Message: "could not be read to its end"})
}

// upload is a raw body on its way to a handler. It fails with errors that have
// a 4xx code, so that a handler which returns one does not answer 500.
type upload struct {
	source io.Reader
	limit  int64
}

func (u upload) Read(p []byte) (int, error) {
	n, err := u.source.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // an error that wraps io.EOF is a cut upload
		err = readError(err, u.limit).Wrap(err)
	}
	return n, err
}

// readRaw leaves the body unread, unless its length must be checked and is not known.
func (in *messageReader) readRaw() {
	source := in.file.Content
	if in.file.Size == 0 && source != http.NoBody {
		source = &limitedReader{source, in.limits.Upload, in.limits.Upload}
	}
	if binary := in.media.shape().Binary(); binary != nil && binary.Length != (wire.Range{}) {
		if in.file.Size == 0 && (binary.Length.Min > 1 || binary.Length.HasMax) {
			if _, err := io.Copy(&in.spool, source); err != nil {
				in.unreadable(err, in.limits.Upload)
				return
			}
			in.file.Content, in.file.Size = in.spool.From(0), in.spool.Size()
			in.checkSize(binary, in.file.Size, "")
			return
		}
		if in.file.Size > 0 || source == http.NoBody {
			in.checkSize(binary, in.file.Size, "")
		}
	}
	in.file.Content = source
}

// checkSize checks minLength and maxLength for raw bytes, which the validator never sees.
func (in *messageReader) checkSize(s *wire.Schema, size int64, pointer string) {
	if size < int64(s.Length.Min) {
		in.refuseBody(pointer, "minLength", "must have at least "+strconv.Itoa(s.Length.Min)+" bytes")
	} else if s.Length.HasMax && size > int64(s.Length.Max) {
		in.refuseBody(pointer, "maxLength", "must have at most "+strconv.Itoa(s.Length.Max)+" bytes")
	}
}

// limitedReader fails past its limit, with an error that is served as 413.
type limitedReader struct {
	source      io.Reader
	left, limit int64
}

func (r *limitedReader) Read(p []byte) (n int, err error) {
	if r.left >= 0 {
		n, err = r.source.Read(p[:min(int64(len(p))-1, r.left)+1])
		r.left -= int64(n)
	}
	if r.left < 0 {
		return max(n-1, 0), tooLarge(r.limit).Wrap(errTooLarge)
	}
	return n, err
}
