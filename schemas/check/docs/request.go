package docs

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checkRequest holds a request against the operation that it reaches, and returns that, or nil.
func (t *trial) checkRequest(m *message.Message, bound *model.Operation) *model.Operation {
	if bound != nil && t.isWebhook(bound) { // its path is the receiver's choice
		t.checkMessageBody(m, bound, "")
		return bound
	}
	op, u := t.route(m.Method, m.Target)
	if bound != nil && op != bound {
		t.faults = append(t.faults, problemf("Its route is "+bound.Method+" "+bound.BasePath+bound.Path+".",
			"the request line does not reach %s", bound.ID).at(rule.DocsRequest, m.Pos))
		return nil
	}
	if op == nil {
		t.unchecked = "no route matches " + m.Method + " " + m.Target
		return nil
	}
	t.checkRouted(m, op, u)
	return op
}

func (t *trial) checkRouted(m *message.Message, op *model.Operation, u *url.URL) {
	catalog, route := t.catalog(op)
	r := t.newRequest(m, route, u)
	contentType := r.Header.Get("Content-Type")
	// A JSON body is judged as any value on a page is: with positions, partial and the rule on undeclared keys.
	showsJSON := len(m.Body) > 0 && route.Body != nil && compile.IsJSON(contentType)
	bodyApart := showsJSON || len(m.Body) > 0 && r.Body == http.NoBody
	// Pages often put just a method and a path in a fence, as a heading.
	heading := !m.Versioned && len(m.Header)+len(m.Body) == 0 && u.RawQuery == ""

	_, failure := catalog.CheckRequest(r)
	if failure != nil && failure.Violations() == nil {
		f := problemf(failure.Detail(), "the request of %s is refused with %s", op.ID, failure.Code().Name())
		t.refusals = append(t.refusals, f.at(rule.DocsRequest, m.Locate("Content-Type")))
		showsJSON = false
	} else if failure != nil {
		for _, v := range failure.Violations() {
			excused := v.In == runtime.InBody && bodyApart || v.Code == "required" && (t.fence.Partial || heading) || isPlaceholder(shown(r, route, v))
			if !excused {
				t.refuse(m, v, "the request of "+op.ID)
			}
		}
	}
	if showsJSON {
		t.checkMessageBody(m, op, "")
	} else {
		t.examples = append(t.examples, Example{Operation: op})
	}
	t.warnOfIgnored(m, op, u.Query())
}

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

// newRequest leaves out a body that the runtime would not read, such as XML.
func (t *trial) newRequest(m *message.Message, route *runtime.Route, u *url.URL) *http.Request {
	r := &http.Request{Method: m.Method, URL: u, Host: m.Header.Get("Host"), Header: wireHeader(m), Body: http.NoBody}
	if len(m.Body) == 0 || route.Body == nil {
		return r
	}
	if r.Header.Get("Content-Type") == "" && t.fence.Partial {
		r.Header.Set("Content-Type", route.Body.Content[0].Type)
	}
	contentType, body := r.Header.Get("Content-Type"), m.Body
	if slices.ContainsFunc(route.Body.Content, func(media runtime.Media) bool {
		return media.Kind == runtime.MediaUnchecked && essenceOf(media.Type) == essenceOf(contentType)
	}) {
		r.Header.Del("Content-Type")
		return r
	}
	switch runtime.KindOf(contentType, nil) {
	case runtime.MediaForm: // a long form goes on in the next lines
		body = lineBreak.ReplaceAll(body, nil)
	case runtime.MediaMultipart:
		body = bytes.ReplaceAll(body, []byte("\n"), []byte("\r\n"))
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return r
}

// shown returns what a request has written for the parameter of a violation.
func shown(r *http.Request, route *runtime.Route, v runtime.Violation) string {
	switch v.In {
	case runtime.InQuery:
		return r.URL.Query().Get(v.Name)
	case runtime.InHeader:
		return r.Header.Get(v.Name)
	case runtime.InCookie:
		if cookie, err := r.Cookie(v.Name); err == nil {
			return cookie.Value
		}
	case runtime.InPath:
		templates, segments := strings.Split(route.Pattern(), "/"), strings.Split(r.URL.Path, "/")
		i := slices.IndexFunc(templates, func(template string) bool { return strings.Contains(template, "{"+v.Name+"}") })
		if i >= 0 && i < len(segments) {
			return segments[i]
		}
	}
	return ""
}

// warnOfIgnored points out what a server accepts but never reads.
func (t *trial) warnOfIgnored(m *message.Message, op *model.Operation, query url.Values) {
	if op.Body == nil && len(m.Body) > 0 {
		t.warn(rule.DocsRequest, source.Position{Line: m.BodyLine + 1, Column: 1},
			problemf("If this is the response, put its status line before it.", "%s takes no body, so this one is not checked", op.ID))
	}
	var declared []string
	for _, p := range op.Parameters {
		if p.In == "querystring" || p.In == "query" && t.merger.Types(p.Schema)&wire.Object != 0 && p.Style == "form" && p.Explode {
			return // any key may be its
		}
		if p.In == "query" {
			declared = append(declared, p.Name)
		}
	}
	for _, scheme := range t.contract.Schemes {
		declared = append(declared, scheme.Parameter)
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		name, _, _ := strings.Cut(key, "[")
		if !slices.Contains(declared, key) && !slices.Contains(declared, name) && !strings.Contains(op.Path, key) && !isPlaceholder(key) {
			t.warn(rule.DocsUndeclaredKey, m.Locate(key), problemf(cmp.Or(suggest.Hint(name, declared), "Remove it, or declare it."),
				"%s has no query parameter %q, so a server ignores it", op.ID, key))
		}
	}
}
