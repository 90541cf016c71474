package docs

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// checkRequest checks a request against the operation that it matches. It returns that operation, or nil.
func (fc *fenceCheck) checkRequest(m *message.Message, bound *model.Operation) *model.Operation {
	fc.showsRequest = true
	if bound != nil && fc.isWebhook(bound) { // the receiver chooses a webhook's path
		fc.checkMessageBody(m, bound, "")
		return bound
	}
	op, u := fc.route(m.Method, m.Target)
	if bound != nil && op != bound {
		fc.fatal = append(fc.fatal, problemf("Its route is "+bound.Method+" "+bound.BasePath+bound.Path+".",
			"the request line does not reach %s", bound.ID).at(rule.DocsRequest, m.Pos))
		return nil
	}
	if op == nil {
		fc.uncheckedReason = "no route matches " + m.Method + " " + m.Target
		return nil
	}
	fc.checkRouted(m, op, u)
	return op
}

func (fc *fenceCheck) checkRouted(m *message.Message, op *model.Operation, u *url.URL) {
	fc.chooseContentType(m, op)
	if m.Curl != nil && m.Curl.UnquotedQuery {
		fc.warn(rule.DocsSyntax, m.Pos, problemf("Put the URL in quotes.", "the shell ends the command at the & in its URL"))
	}
	catalog, route := fc.catalog(op)
	r := fc.newRequest(m, route, u)
	contentType := r.Header.Get("Content-Type")
	// A JSON body is checked like any other value on a page: with positions, partial, and the rule on undeclared keys.
	showsJSON := len(m.Body) > 0 && route.Body != nil && mediatype.IsJSON(contentType)
	bodyCheckedSeparately := showsJSON || len(m.Body) > 0 && (r.Body == http.NoBody || isPlaceholderBody(m.Body))
	// Pages often put just a method and a path in a fence, as a heading.
	heading := !m.Versioned && len(m.Header)+len(m.Body) == 0 && u.RawQuery == ""

	_, failure := impl.CheckRequest(catalog, r)
	if failure != nil && failure.Violations() == nil && (failure.Code().Status() == http.StatusUnsupportedMediaType || !unknown.HasEllipsis(string(m.Body))) {
		f := problemf(failure.Detail(), "the request of %s is refused with %s", op.ID, failure.Code().Name())
		fc.violations = append(fc.violations, f.at(rule.DocsRequest, m.Locate("Content-Type")))
		showsJSON = false
	} else if failure != nil {
		for _, v := range failure.Violations() {
			ignored := v.In == runtime.InBody && bodyCheckedSeparately || v.Code == "required" && (fc.fence.Partial || heading || m.Elided)
			ignored = ignored || v.Code == "required" && v.Pointer == "" && fc.mayBeEmpty(op, v)
			if fc.dependsOnUnknown(m, r, op, v) {
				fc.undecided = true
			} else if !ignored {
				fc.addViolation(m, v, "the request of "+op.ID)
			}
		}
	}
	if showsJSON {
		fc.checkMessageBody(m, op, "")
	} else {
		fc.examples = append(fc.examples, Example{Operation: op})
	}
	fc.warnAboutIgnored(m, op, u.Query())
	if f := fc.formOf(m.Body, contentType, op); f != nil && (failure == nil || failure.Violations() != nil) {
		fc.checkForm(m, op, f)
	}
}

// mayBeEmpty reports whether v is about an object that is spread over the query, and may have no key.
func (k *checker) mayBeEmpty(op *model.Operation, v runtime.Violation) bool {
	return v.In == runtime.InQuery && slices.ContainsFunc(op.Parameters, func(p *model.Parameter) bool {
		return p.Name == v.Name && k.isSpread(p) && k.merger.Types(p.Schema)&wire.String == 0 && k.compiler.Schema(p.Schema).Accepts([]byte("{}"), &wire.Options{})
	})
}

func (k *checker) isSpread(p *model.Parameter) bool {
	return p.In == "query" && k.merger.Types(p.Schema)&wire.Object != 0 && p.Style == "form" && p.Explode
}

func looksLikeJSON(body []byte) bool {
	body = bytes.TrimSpace(body)
	return len(body) > 0 && (body[0] == '{' || body[0] == '[')
}

var lineBreak = lazyregexp.New(`\s*\n\s*`)

// newRequest leaves out a body that the runtime would not read, such as XML.
func (fc *fenceCheck) newRequest(m *message.Message, route *runtime.Route, u *url.URL) *http.Request {
	r := &http.Request{Method: m.Method, URL: u, Host: m.Header.Get("Host"), Header: headerWithoutFraming(m), Body: http.NoBody}
	if len(m.Body) == 0 || route.Body == nil {
		return r
	}
	// A method and a path above a body are a sketch, which shows no headers.
	sketch := !m.Versioned && len(m.Header) == 0
	if r.Header.Get("Content-Type") == "" && (fc.fence.Partial || m.Elided || sketch) {
		preferred := slices.IndexFunc(route.Body.Content, func(media runtime.Media) bool { return media.Kind == runtime.MediaJSON && looksLikeJSON(m.Body) })
		r.Header.Set("Content-Type", route.Body.Content[max(preferred, 0)].Type)
	}
	contentType, body := r.Header.Get("Content-Type"), m.Body
	if slices.ContainsFunc(route.Body.Content, func(media runtime.Media) bool {
		return media.Kind == runtime.MediaUnchecked && mediatype.Essence(media.Type) == mediatype.Essence(contentType)
	}) {
		r.Header.Del("Content-Type")
		return r
	}
	switch kind, _ := mediatype.Syntax(mediatype.Essence(contentType)); kind {
	case runtime.MediaForm: // a long form may continue on the next lines
		body = lineBreak.ReplaceAll(body, nil)
	case runtime.MediaMultipart:
		body = withCRLF(body)
	}
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return r
}

// warnAboutIgnored warns about a body or a query parameter that a server accepts but never reads.
func (fc *fenceCheck) warnAboutIgnored(m *message.Message, op *model.Operation, query url.Values) {
	if op.Body == nil && len(m.Body) > 0 {
		fix := "If this is the response, put its status line before it."
		if m.Curl != nil {
			fix = "Remove it. With -G, curl sends data in the query."
		}
		fc.warn(rule.DocsRequest, m.BodyPos(), problemf(fix, "%s takes no body, so this one is not checked", op.ID))
	}
	var declared []string
	for _, p := range op.Parameters {
		if p.In == "querystring" || fc.isSpread(p) {
			return // any key may belong to this parameter
		}
		if p.In == "query" {
			declared = append(declared, p.Name)
		}
	}
	for _, scheme := range fc.contract.Schemes {
		declared = append(declared, scheme.Parameter)
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		name, _, _ := strings.Cut(key, "[")
		if !slices.Contains(declared, key) && !slices.Contains(declared, name) && !strings.Contains(op.Path, key) && !isPlaceholder(key) {
			fc.warn(rule.DocsUndeclaredKey, m.Locate(key), problemf(cmp.Or(suggest.Hint(name, declared), "Remove it, or declare it."),
				"%s has no query parameter %q, so a server ignores it", op.ID, key))
		}
	}
}
