package docs

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// checkMessages checks an http fence. A response belongs to the request before it, or to operation=.
func (fc *fenceCheck) checkMessages() {
	var bound *model.Operation
	if fc.fence.Operation != "" {
		bound = fc.operation()
		if bound == nil {
			return
		}
	}
	messages := message.Split(fc.fence.Body)
	op := bound
	for _, m := range messages {
		switch {
		case m.Method != "":
			op = fc.checkRequest(m, bound)
			// An http fence may show any request, such as one that a webhook's receiver gets.
			if op == nil && bound == nil && fc.fence.Language != "http" {
				fc.warnAboutRoute(m)
			}
		case op == nil:
		case m.Status != "":
			fc.checkResponse(m, op)
		default:
			fc.checkMessageBody(m, op, fc.fence.Status)
		}
		if op == nil && !fc.bound() && len(m.Body) > 0 {
			fc.checkUnbound(bodyReader(m), m.Body, false)
		}
	}
	if fc.fence.Schema != "" {
		fc.checkLastBody(messages)
	} else if bound != nil && len(fc.examples)+len(fc.fatal) == 0 {
		fc.fail(rule.DocsSyntax, problemf("Write one, or mark the fence skip.", "the fence holds no message"))
	}
	fc.uncheckedReason = cmp.Or(fc.uncheckedReason, "the fence has no request line, and no schema= or operation=")
}

// hasOnlyMessages tells a fence of HTTP messages from a log, or from a list of routes with remarks.
func (fc *fenceCheck) hasOnlyMessages() bool {
	return !slices.ContainsFunc(message.Split(fc.fence.Body), func(m *message.Message) bool {
		_, err := readJSON(m.Body, unknown.Parts{})
		return len(m.Body) > 0 && err != nil || strings.ContainsAny(m.Target, " \t|") || fc.kindOfHost(splitAddress(m.Target).host) == otherHost
	})
}

// bodyReader returns a reader of m's body that gives positions in the fence.
func bodyReader(m *message.Message) reader {
	return func(text []byte, parts unknown.Parts) ([]*source.Node, error) {
		locate := m.BodyLocator()
		values, err := readJSON(text, parts)
		if parse, ok := errors.AsType[*source.Error](err); ok {
			for i := range parse.Problems {
				parse.Problems[i].Pos = locate(parse.Problems[i].Pos)
				if m.Curl != nil { // the usual fixes are about the fence's language
					parse.Problems[i].Fix = "Correct the body, or mark the fence skip."
				}
			}
		}
		walk(values, func(n *source.Node) {
			n.Pos = locate(n.Pos)
			for i := range n.Members {
				n.Members[i].Pos = locate(n.Members[i].Pos)
			}
			// A reader has to fill in a command before running it.
			if m.Curl != nil && wholePlaceholder.MatchString(n.Str()) {
				parts.SetValue(n)
			} else if m.Curl != nil && isPlaceholder(n.Str()) {
				parts[n] = unknown.Part{Kind: unknown.Text}
			}
		})
		return values, err
	}
}

var wholePlaceholder = lazyregexp.New(`^(?:<[^<>]+>|\{\{[^{}]+\}\}|\$\{\w+\}|\$[A-Z_]\w*|(?i:your)[_-][\w-]+)$`)

func walk(values []*source.Node, visit func(*source.Node)) {
	for _, value := range values {
		visit(value)
		walk(value.Items, visit)
		for _, m := range value.Members {
			walk([]*source.Node{m.Value}, visit)
		}
	}
}

// checkLastBody applies schema= to the last body, which is the response if the fence shows a request too.
func (fc *fenceCheck) checkLastBody(messages []*message.Message) {
	var last *message.Message
	for _, m := range messages {
		if len(m.Body) > 0 {
			last = m
		}
	}
	switch target := fc.target(); {
	case target == nil:
	case last == nil:
		fc.fail(rule.DocsSyntax, problemf("Write one after the headers and a blank line.", "the fence holds no body"))
	case len(fc.fatal) == 0:
		fc.checkBound(bodyReader(last), last.Body, target)
	}
}

// checkMessageBody checks a JSON body against an operation's response with that status, or against its
// request if status is empty.
func (fc *fenceCheck) checkMessageBody(m *message.Message, op *model.Operation, status string) {
	if target, problem := fc.bodyTarget(op, status, m.Header.Get("Content-Type")); problem != nil {
		fc.fatal = append(fc.fatal, problem.at(rule.DocsUnknownName, m.Pos))
	} else {
		fc.checkBound(bodyReader(m), m.Body, target)
	}
}

// checkResponse checks the status and the body. It skips headers, because a page rarely shows them all.
func (fc *fenceCheck) checkResponse(m *message.Message, op *model.Operation) {
	contentType := m.Header.Get("Content-Type")
	switch declared := responseOf(op, m.Status); {
	case fc.fence.Status != "" && fc.fence.Status != m.Status && (declared == nil || !strings.EqualFold(declared.Status, fc.fence.Status)):
		fc.fatal = append(fc.fatal, problemf("", "the status is %s, but the fence is bound to status=%s", m.Status, fc.fence.Status).at(rule.DocsMarker, m.Pos))
	case len(m.Body) > 0 && (contentType == "" || mediatype.IsJSON(contentType)), declared == nil && fc.problemSchema(op, m.Status) == nil:
		fc.checkMessageBody(m, op, m.Status)
	default:
		fc.examples = append(fc.examples, Example{Operation: op, Status: m.Status})
		if len(m.Body) > 0 {
			fc.checkNonJSONResponse(m, op)
		}
	}
}

// checkNonJSONResponse uses the runtime to check a body that is not JSON, such as an event stream.
func (fc *fenceCheck) checkNonJSONResponse(m *message.Message, op *model.Operation) {
	catalog, route := fc.catalog(op)
	status, _ := strconv.Atoi(m.Status)
	body := string(m.Body)
	if mediatype.KindOf(m.Header.Get("Content-Type"), nil).Streamed() {
		body += "\n\n" // ends the last event
	}
	response := &http.Response{StatusCode: status, Header: headerWithoutFraming(m), Body: io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body))}
	for _, v := range impl.CheckResponse(catalog, route, response) {
		if (v.In != runtime.InHeader || v.Code == "contentType") && (v.Code != "required" || !fc.fence.Partial) {
			fc.addViolation(m, v, "the "+m.Status+" response of "+op.ID)
		}
	}
}

// headerWithoutFraming drops the headers that describe the body's encoding, because a page shows it decoded.
func headerWithoutFraming(m *message.Message) http.Header {
	header := m.Header.Clone()
	for _, name := range []string{"Content-Length", "Content-Encoding", "Transfer-Encoding"} {
		header.Del(name)
	}
	return header
}

// addViolation reports a violation that the runtime found in a message.
func (fc *fenceCheck) addViolation(m *message.Message, v runtime.Violation, subject string) {
	pos := m.Locate(v.Name)
	if v.In == runtime.InBody && len(m.Body) > 0 {
		pos = m.BodyPos()
	}
	f := problemf("", "%s: %s", subject, v).at(rule.DocsRequest, pos)
	f.Pointer = v.Pointer
	if v.Code == "required" {
		f.Fix = fixMissingKey
	}
	fc.violations = append(fc.violations, f)
}
