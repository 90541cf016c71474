package runtime

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/wire"
)

// Problem is the body of a failure, in the form of RFC 9457.
type Problem struct {
	// Type is the code as a URI, such as "urn:problem-type:RESOURCE_NOT_FOUND".
	Type   string `json:"type,omitempty"`
	Status int    `json:"status"`
	Title  string `json:"title"`
	Code   string `json:"code"`
	Detail string `json:"detail,omitempty"`
	// Instance is a URI reference for this one failure, or empty.
	Instance string      `json:"instance,omitempty"`
	Errors   []Violation `json:"errors,omitempty"`
	// Details is an object of the further members, such as a code's details, or nil.
	// [Problem.AppendJSON] writes them, and encoding/json does not.
	Details json.RawMessage `json:"-"`
}

// Location is the part of a message in which a value is sent.
type Location string

// The locations. InQueryString is a parameter that is the whole query, and
// InStatus the status line of a response.
const (
	InPath        Location = "path"
	InQuery       Location = "query"
	InQueryString Location = "querystring"
	InHeader      Location = "header"
	InCookie      Location = "cookie"
	InBody        Location = "body"
	InStatus      Location = "status"
)

// Violation is one way in which a message breaks the contract.
type Violation struct {
	In Location `json:"in"`
	// Name is the parameter's or header's, and empty for the body.
	Name string `json:"name,omitempty"`
	// Pointer is a JSON Pointer into the body or the parameter's value.
	Pointer string `json:"pointer"`
	// Code is the schema keyword that failed, such as "required".
	Code string `json:"code"`
	// Message is shown to the caller, so it should not repeat the value.
	Message string `json:"message"`
}

// String returns the location and the message, as in "body /quantity: must be at least 1".
func (v Violation) String() string {
	return strings.TrimSpace(string(v.In)+" "+v.Name+v.Pointer) + ": " + v.Message
}

// Problem returns the body with which e is served. It shares e's violations, which must not be changed.
func (e *Error) Problem() *Problem {
	row := bridge.Code(e.code).Row()
	return &Problem{Type: row.Type, Status: row.Status, Title: row.Title, Code: row.Name, Detail: e.detail, Instance: e.instance, Errors: e.violations, Details: e.details}
}

var problemBuffers = sync.Pool{New: func() any { return new([]byte) }}

// WriteProblem answers with p as application/problem+json. It is what a server does,
// unless the contract has an error body of its own or [WithProblemWriter] replaces it.
func WriteProblem(w http.ResponseWriter, r *http.Request, p *Problem) {
	buffer := problemBuffers.Get().(*[]byte)
	*buffer = p.AppendJSON((*buffer)[:0])
	bridge.WriteProblem(w, r, p.Status, *buffer)
	if cap(*buffer) <= bridge.MaxPooled {
		problemBuffers.Put(buffer)
	}
}

// AppendJSON appends the problem to b, as one line of JSON.
func (p *Problem) AppendJSON(b []byte) []byte {
	b = append(b, '{')
	if p.Type != "" {
		b = append(wire.AppendString(append(b, `"type":`...), p.Type), ',')
	}
	b = strconv.AppendInt(append(b, `"status":`...), int64(p.Status), 10)
	b = wire.AppendString(append(b, `,"title":`...), p.Title)
	b = wire.AppendString(append(b, `,"code":`...), p.Code)
	if p.Detail != "" {
		b = wire.AppendString(append(b, `,"detail":`...), p.Detail)
	}
	if p.Instance != "" {
		b = wire.AppendString(append(b, `,"instance":`...), p.Instance)
	}
	if len(p.Errors) > 0 {
		b = append(b, `,"errors":[`...)
		for i := range p.Errors {
			b = append(p.Errors[i].appendJSON(b), ',')
		}
		b[len(b)-1] = ']'
	}
	if wire.TypeOf(p.Details) == wire.Object {
		for key, value := range wire.Members(p.Details) {
			b = append(wire.AppendKey(b, string(key)), value...)
		}
	}
	return append(b, '}')
}

func (v *Violation) appendJSON(b []byte) []byte {
	b = wire.AppendString(append(b, `{"in":`...), string(v.In))
	if v.Name != "" {
		b = wire.AppendString(append(b, `,"name":`...), v.Name)
	}
	if v.Pointer != "" || v.In == InBody {
		b = wire.AppendString(append(b, `,"pointer":`...), v.Pointer)
	}
	b = wire.AppendString(append(b, `,"code":`...), v.Code)
	b = wire.AppendString(append(b, `,"message":`...), v.Message)
	return append(b, '}')
}
