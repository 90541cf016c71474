package diff

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// call is one recorded request with its response.
type call struct {
	*replay
	request *http.Request
	// sent is the request's body. unrecorded is set if it had one that the file lacks.
	sent       []byte
	unrecorded bool
	old        impl.Request
	now        func() impl.Request
	// oldBody is old.Body if that is valid JSON.
	oldBody []byte

	status       int
	responseType string
	// response returns the response's body if it was recorded and is JSON, and else nil.
	response func() []byte
}

// newCall returns nil for an entry that is not an HTTP request.
func (r *replay) newCall(e *harEntry) *call {
	request := e.request()
	if request == nil {
		return nil
	}
	c := &call{replay: r, request: request, status: e.Response.Status, sent: e.Request.PostData.bytes(request.Header.Get("Content-Type"))}
	length, _ := strconv.Atoi(request.Header.Get("Content-Length"))
	c.unrecorded = c.sent == nil && (e.Request.BodySize > 0 || length > 0 || e.Request.PostData.Text != "")
	c.old = impl.ReadRequest(r.catalogs[0], c.rewound())
	c.now = sync.OnceValue(func() impl.Request { return impl.ReadRequest(r.catalogs[1], c.rewound()) })
	c.oldBody = validBody(c.old)
	c.responseType = cmp.Or(headerOf(e.Response.Headers).Get("Content-Type"), e.Response.Content.MimeType)
	c.response = sync.OnceValue(func() []byte { return validJSON(bytes.TrimSpace(e.Response.Content.bytes(c.responseType))) })
	return c
}

// rewound returns the request with its body unread.
func (c *call) rewound() *http.Request {
	c.request.Body, c.request.ContentLength = io.NopCloser(bytes.NewReader(c.sent)), int64(len(c.sent))
	return c.request
}

// asWebhooks returns the call as each old webhook that it may be. The URL is the receiver's own, so only the message
// tells: the webhook accepts it, and declares one of its properties.
func (c *call) asWebhooks() (deliveries []*call) {
	if c.sent == nil {
		return nil
	}
	for _, route := range c.catalogs[0].Webhooks {
		read, op := impl.ReadWebhook(c.catalogs[0], route, c.rewound()), c.operations[route]
		if read.Failure != nil || read.Body == nil {
			continue
		}
		declared := false
		c.comparison.compiler.Schema(c.comparison.bodySchema(op, read)).VisitProperties(read.Body, &wire.Options{Direction: wire.Response},
			func(*wire.Schema, *wire.Property) { declared = true })
		if !declared {
			continue
		}
		delivery := *c
		delivery.old, delivery.oldBody = read, read.Body
		delivery.now = sync.OnceValue(func() impl.Request {
			if successor := c.comparison.successors[op]; successor != nil {
				return impl.ReadWebhook(c.catalogs[1], c.catalogs[1].Route(successor.ID), c.rewound())
			}
			return impl.Request{}
		})
		deliveries = append(deliveries, &delivery)
	}
	return deliveries
}

// bodySchema returns the schema that a request's body was read with. The request must have a BodyType.
func (c *comparison) bodySchema(op *model.Operation, read impl.Request) *model.Schema {
	return c.compiler.Payload(mediaFor(op.Body.Content, mediatype.Key(read.BodyType)), false).Schema
}

func validBody(r impl.Request) []byte {
	if r.Failure == nil {
		return r.Body
	}
	return validJSON(r.Body)
}

func validJSON(text []byte) []byte {
	if !jsontext.Value(text).IsValid() {
		return nil
	}
	return text
}

// wasRefused reports whether the call had failed anyway: the old contract refuses it, and so did the server.
func (c *call) wasRefused() bool {
	return c.old.Failure != nil && !c.unrecorded && (c.status == 0 || c.status >= http.StatusBadRequest)
}

func (c *call) newOperation() *model.Operation { return c.operations[c.now().Route] }

func (c *call) contentType(ofResponse bool) string {
	if ofResponse {
		return c.responseType
	}
	return c.request.Header.Get("Content-Type")
}

// body returns the JSON of the request or the response. A response that was not recorded may have any part.
func (c *call) body(ofResponse bool) (value []byte, known bool) {
	if ofResponse {
		return c.response(), c.response() != nil
	}
	return c.oldBody, true
}

// given returns the value of an old parameter, or nil if the request lacks it.
func (c *call) given(p *model.Parameter) []byte { return valueOf(c.old, c.old.Given, p) }

func valueOf(r impl.Request, values [][]byte, p *model.Parameter) []byte {
	if r.Route != nil {
		for i, listed := range r.Route.Params.List {
			if listed.Name == p.Name && string(listed.In) == p.In {
				return values[i]
			}
		}
	}
	return nil
}

func hasViolation(r impl.Request, p *model.Parameter) bool {
	return r.Failure != nil && slices.ContainsFunc(r.Failure.Violations(), func(v runtime.Violation) bool { return v.Name == p.Name && string(v.In) == p.In })
}
