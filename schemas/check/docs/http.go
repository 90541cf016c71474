package docs

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// checkMessages checks an http fence. A response belongs to the request before it, or to operation=.
func (t *trial) checkMessages() {
	var bound *model.Operation
	if t.fence.Operation != "" {
		bound = t.operation()
		if bound == nil {
			return
		}
	}
	messages := message.Split(t.fence.Body)
	op := bound
	for _, m := range messages {
		switch {
		case m.Method != "":
			op = t.checkRequest(m, bound)
		case op == nil:
		case m.Status != "":
			t.checkResponse(m, op)
		default:
			t.checkMessageBody(m, op, t.fence.Status)
		}
		if op == nil && !t.bound() && len(m.Body) > 0 {
			t.checkUnbound(readerIn(m), m.Body, false)
		}
	}
	if t.fence.Schema != "" {
		t.checkLastBody(messages)
	} else if bound != nil && len(t.examples)+len(t.faults) == 0 {
		t.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no message"))
	}
	t.unchecked = cmp.Or(t.unchecked, "the fence has no request line, and no schema= or operation=")
}

// readerIn returns a reader of m's body that gives positions in the fence.
func readerIn(m *message.Message) reader {
	return func(text []byte) ([]*source.Node, error) {
		values, err := readJSON(text)
		if parse, ok := errors.AsType[*source.Error](err); ok {
			for i := range parse.Problems {
				parse.Problems[i].Pos.Line += m.BodyLine
			}
		}
		moveDown(m.BodyLine, values...)
		return values, err
	}
}

func moveDown(lines int, values ...*source.Node) {
	for _, value := range values {
		value.Pos.Line += lines
		moveDown(lines, value.Items...)
		for i := range value.Members {
			value.Members[i].Pos.Line += lines
			moveDown(lines, value.Members[i].Value)
		}
	}
}

// checkLastBody applies schema=. Where a request is shown with its response, that is about the response.
func (t *trial) checkLastBody(messages []*message.Message) {
	var last *message.Message
	for _, m := range messages {
		if len(m.Body) > 0 {
			last = m
		}
	}
	switch target := t.target(); {
	case target == nil:
	case last == nil:
		t.fail(rule.DocsSyntax, problemf("Write one after the headers and a blank line.", "the fence holds no body"))
	case len(t.faults) == 0:
		t.checkBound(readerIn(last), last.Body, target)
	}
}

// checkMessageBody holds a JSON body against an operation's request, or its response of a status.
func (t *trial) checkMessageBody(m *message.Message, op *model.Operation, status string) {
	if target, problem := t.bodyTarget(op, status, m.Header.Get("Content-Type")); problem != nil {
		t.faults = append(t.faults, problem.at(rule.DocsUnknownName, m.Pos))
	} else {
		t.checkBound(readerIn(m), m.Body, target)
	}
}

// checkResponse looks at the status and the body. A page rarely shows every header.
func (t *trial) checkResponse(m *message.Message, op *model.Operation) {
	contentType := m.Header.Get("Content-Type")
	switch declared := responseOf(op, m.Status); {
	case t.fence.Status != "" && t.fence.Status != m.Status && (declared == nil || !strings.EqualFold(declared.Status, t.fence.Status)):
		t.faults = append(t.faults, problemf("", "the status is %s, but the fence is bound to status=%s", m.Status, t.fence.Status).at(rule.DocsMarker, m.Pos))
	case len(m.Body) > 0 && (contentType == "" || compile.IsJSON(contentType)), declared == nil && t.problemSchema(op, m.Status) == nil:
		t.checkMessageBody(m, op, m.Status)
	default:
		t.examples = append(t.examples, Example{Operation: op, Status: m.Status})
		if len(m.Body) > 0 {
			t.checkOtherResponse(m, op)
		}
	}
}

// checkOtherResponse has the runtime read a body that is not JSON, such as a stream of events.
func (t *trial) checkOtherResponse(m *message.Message, op *model.Operation) {
	catalog, route := t.catalog(op)
	status, _ := strconv.Atoi(m.Status)
	body := string(m.Body)
	if runtime.KindOf(m.Header.Get("Content-Type"), nil).Streamed() {
		body += "\n\n" // which ends the last event
	}
	response := &http.Response{StatusCode: status, Header: wireHeader(m), Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body))}
	for _, v := range catalog.CheckResponse(route, response) {
		if (v.In != runtime.InHeader || v.Code == "contentType") && (v.Code != "required" || !t.fence.Partial) {
			t.refuse(m, v, "the "+m.Status+" response of "+op.ID)
		}
	}
}

// wireHeader drops the headers that speak of bytes which a page does not show.
func wireHeader(m *message.Message) http.Header {
	header := m.Header.Clone()
	for _, name := range []string{"Content-Length", "Content-Encoding", "Transfer-Encoding"} {
		header.Del(name)
	}
	return header
}

// refuse reports a violation that the runtime found in a message.
func (t *trial) refuse(m *message.Message, v runtime.Violation, subject string) {
	pos := m.Locate(v.Name)
	if v.In == runtime.InBody && len(m.Body) > 0 {
		pos = source.Position{Line: m.BodyLine + 1, Column: 1}
	}
	f := problemf("", "%s: %s", subject, v).at(rule.DocsRequest, pos)
	f.Pointer = v.Pointer
	if v.Code == "required" {
		f.Fix = "Add it, or mark the fence partial."
	}
	t.refusals = append(t.refusals, f)
}
