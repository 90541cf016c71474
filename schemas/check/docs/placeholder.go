package docs

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// isPlaceholderBody reports whether a body is not shown, as when curl reads it from a file.
func isPlaceholderBody(body []byte) bool {
	text := string(bytes.TrimSpace(body))
	return wholePlaceholder.MatchString(text) || unknown.HasEllipsis(text) && strings.Trim(text, "&."+unknown.Ellipsis) == ""
}

// dependsOnUnknown reports whether a violation that the runtime found could go away once the request's
// placeholders are filled in.
func (k *checker) dependsOnUnknown(m *message.Message, r *http.Request, op *model.Operation, v runtime.Violation) bool {
	switch v.In {
	case runtime.InQuery:
		return fieldIsUnknown(r.URL.Query(), v.Name, v)
	case runtime.InHeader:
		return fieldIsUnknown(url.Values{v.Name: r.Header.Values(v.Name)}, v.Name, v)
	case runtime.InCookie:
		cookies := url.Values{}
		for pair := range strings.SplitSeq(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			cookies.Add(name, value)
		}
		return fieldIsUnknown(cookies, v.Name, v)
	case runtime.InPath:
		_, route := k.catalog(op)
		templates, segments := strings.Split(route.Pattern(), "/"), strings.Split(r.URL.Path, "/")
		i := slices.IndexFunc(templates, func(template string) bool { return strings.Contains(template, "{"+v.Name+"}") })
		return i >= 0 && i < len(segments) && isPlaceholderFor(segments[i], v)
	}
	if f := k.formOf(m.Body, r.Header.Get("Content-Type"), op); f != nil {
		return f.dependsOnUnknown(v)
	}
	return unknown.HasEllipsis(string(m.Body))
}

// fieldIsUnknown reports whether a placeholder is the value of a field, or may stand for a missing one.
func fieldIsUnknown(fields url.Values, name string, v runtime.Violation) bool {
	for key, values := range fields {
		isOwn := key == name || strings.HasPrefix(key, name+"[") || strings.HasPrefix(key, name+".")
		// An object parameter may be spread over the fields, with the keys of the object as their names.
		isOwn = isOwn || v.In != runtime.InBody && strings.HasPrefix(v.Pointer+"/", "/"+source.Escape(key)+"/")
		if isPlaceholder(key) && (v.Code == "required" || isOwn) || isOwn && slices.ContainsFunc(values, func(text string) bool { return isPlaceholderFor(text, v) }) {
			return true
		}
	}
	return false
}

var capitals = lazyregexp.New(`^[A-Z]+$`)

// isPlaceholderFor takes a name in capitals for a placeholder, unless it may be a misspelled constant.
func isPlaceholderFor(text string, v runtime.Violation) bool {
	switch {
	case isPlaceholder(text), wholePlaceholder.MatchString(text):
		return true
	case strings.Contains(text, "_"):
		return v.Code != "enum" && v.Code != "const" && isPlaceholderName(text)
	}
	return v.Code == "type" && capitals.MatchString(text) && !slices.Contains([]string{"TRUE", "FALSE", "NULL"}, text)
}
