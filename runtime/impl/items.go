package impl

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// appendItem appends a JSON value as one line or event. event has the fields that the value lacks.
func (m *mediaPlan) appendItem(b, item []byte, event sse.Event) (_ []byte, err error) {
	if m.Kind == runtime.MediaLines {
		return m.appendLine(b, item), nil
	}
	if !m.Envelope || item[0] != '{' {
		event.Data = dataText(item, m.shape())
		return event.Append(b)
	}
	for name, value := range wire.Members(item) {
		if value[0] == 'n' && string(name) != "data" {
			continue
		}
		switch text := dataText(value, nil); string(name) {
		case "data":
			event.Data = dataText(value, m.shape().Member("data"))
		case "event":
			event.Name = string(text)
		case "id":
			event.ID = string(text)
		case "retry":
			event.Retry, _ = strconv.ParseInt(string(text), 10, 64) // what is no integer is left out
		}
	}
	return event.Append(b)
}

// dataText returns the content of a string, unless g has no type, and the JSON of all else.
func dataText(value []byte, g *style.Shape) []byte {
	if value[0] == '"' && (g == nil || !g.Untyped()) {
		return append([]byte{}, wire.Unquote(value)...)
	}
	return value
}

// appendData is the reverse of dataText.
func appendData(b, text []byte, g *style.Shape) ([]byte, error) {
	if (g.Untyped() || !g.AllowsString()) && json.Valid(text) {
		return append(b, text...), nil
	}
	return g.AppendScalar(b, string(text))
}

// itemReader turns the lines or events of a stream into JSON.
type itemReader struct {
	media  *mediaPlan
	source *sse.Reader
	// dataless, if set, makes an item of a named block with no data, if that is valid under these
	// options. Such a block is no event, but a generated server sends one for an item with no data.
	dataless *wire.Options
	event    sse.Event
	item     []byte

	// lastID and retry are from the blocks of events that were complete, since a cut one will come again.
	lastID string
	retry  int64
	// disconnected is whether the source of events has failed or ended.
	disconnected bool
}

// start reads on from a new connection.
func (r *itemReader) start(body io.Reader, limit int64) {
	r.source, r.disconnected = sse.NewReader(body, limit), false
	r.source.SetLastID(r.lastID)
}

// streamProblem is the problem with which a server has ended its events.
type streamProblem struct{ body []byte }

func (p *streamProblem) Error() string { return "the stream ended with a problem" }

// errDone is the marker with which many services end a stream of JSON events. Their schemas leave it out.
var errDone = errors.New("the stream ended with [DONE]")

// next returns the next item, which is valid until the next call, or io.EOF.
func (r *itemReader) next() ([]byte, error) {
	switch {
	case r.media.Kind == runtime.MediaEvents:
		return r.nextEvent()
	case r.media.sequence():
		return r.source.Record()
	}
	return r.nextLine()
}

func (r *itemReader) nextEvent() ([]byte, error) {
	var retry int64 // which a block with no data may set
	for {
		e, err := r.source.Event()
		if err != nil {
			r.disconnected = !errors.Is(err, sse.ErrTooLarge)
			return nil, err
		}
		r.lastID, r.retry = r.source.LastID(), cmp.Or(e.Retry, r.retry)
		if problem, ok := strings.CutPrefix(e.Comment, problemComment+"{"); ok && e.Data == nil {
			return nil, &streamProblem{[]byte("{" + problem)}
		}
		retry = cmp.Or(e.Retry, retry)
		if !r.media.Envelope || r.media.shape().Declares("id") {
			e.ID = r.source.LastID()
		}
		if !r.media.Envelope {
			e.Retry = retry
		}
		r.event = e
		if e.Data != nil {
			return r.transcode()
		}
		if r.dataless != nil && r.media.Envelope && e.Name != "" {
			if item, err := r.transcode(); err == nil && r.media.Schema.Accepts(item, r.dataless) {
				return item, nil
			}
		}
	}
}

func (r *itemReader) nextLine() ([]byte, error) {
	for {
		line, err := r.source.Line("\n")
		last := errors.Is(err, io.EOF)
		line = bytes.Trim(line, " \t\r")
		switch {
		case err != nil && (!last || len(line) == 0):
			return nil, err
		case last && !json.Valid(line):
			return nil, io.ErrUnexpectedEOF
		case len(line) > 0:
			return line, nil
		}
	}
}

func (r *itemReader) transcode() (_ []byte, err error) {
	e, g := &r.event, r.media.shape()
	data := g
	if r.media.Envelope {
		data = g.Member("data")
	}
	if string(e.Data) == "[DONE]" && !data.Allows(wire.String) {
		return nil, errDone
	}
	if !r.media.Envelope {
		r.item, err = appendData(r.item[:0], e.Data, data)
		return r.item, err
	}
	b := r.item[:0]
	if e.Name != "" {
		b = wire.AppendString(append(b, `,"event":`...), e.Name)
	}
	if e.ID != "" {
		b, err = g.Member("id").AppendScalar(append(b, `,"id":`...), e.ID)
	}
	if e.Retry != 0 {
		b = strconv.AppendInt(append(b, `,"retry":`...), e.Retry, 10)
	}
	if e.Data != nil && err == nil {
		b, err = appendData(append(b, `,"data":`...), e.Data, data)
	}
	r.item = wire.CloseContainer(b, 0, "{}")
	return r.item, err
}

// validateItem validates the item with an index and decodes it into v, which may be nil.
func (in *messageReader) validateItem(m *mediaPlan, item []byte, index int, v any) {
	for _, v := range violationsOf(in.validate(item, m.Schema, v)) {
		in.refuseBody("/"+strconv.Itoa(index)+v.Pointer, v.Code, v.Message)
	}
}

// validateItems validates the items of a stream up to the first that is wrong, and returns the next index.
// Each call continues the stream. It reads on after a marker of the end, since other clients do.
func (in *messageReader) validateItems(m *mediaPlan, stream io.Reader, index int) int {
	if in.items == nil {
		in.items = &itemReader{media: m, source: sse.NewReader(stream, in.limits.Body)}
	} else {
		in.items.source.Continue(stream)
	}
	for in.violations == nil {
		item, err := in.items.next()
		_, problem := errors.AsType[*streamProblem](err)
		switch {
		case errors.Is(err, io.EOF):
			return index
		case problem || errors.Is(err, errDone):
			continue
		case err != nil:
			in.refuseBody("/"+strconv.Itoa(index), "syntax", "cannot be read: "+err.Error())
		default:
			in.validateItem(m, item, index, nil)
		}
		index++
	}
	return index
}
