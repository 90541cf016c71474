package docs

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// isPlaceholderBody reports whether a body is not shown, as when curl reads it from a file.
func isPlaceholderBody(body []byte) bool {
	text := string(bytes.TrimSpace(body))
	return wholePlaceholder.MatchString(text) || unknown.HasEllipsis(text) && strings.Trim(text, "&."+unknown.Ellipsis) == ""
}

func withCRLF(text []byte) []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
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
	fields, path := formFields(m.Body, r.Header.Get("Content-Type")), source.Tokens(v.Pointer)
	if fields == nil || len(path) == 0 {
		return unknown.HasEllipsis(string(m.Body))
	}
	return fieldIsUnknown(fields, path[0], v) || slices.ContainsFunc(schemasOf(op.Body.Content, r.Header.Get("Content-Type")), func(s *model.Schema) bool {
		return k.isChosenByUnknown(k.merger.Flat(s), fields, path[0])
	})
}

// isChosenByUnknown reports whether then or else names a field of a form, and if looks at one that is a placeholder.
func (k *checker) isChosenByUnknown(flat *model.Schema, fields url.Values, name string) bool {
	keys := func(s *model.Schema) []string { return k.merger.Keys(k.merger.Flat(s)) }
	return slices.ContainsFunc(append(k.merger.Possible(flat), flat), func(s *model.Schema) bool {
		return s.If != nil && slices.Contains(slices.Concat(keys(s.Then), keys(s.Else)), name) &&
			slices.ContainsFunc(keys(s.If), func(key string) bool { return slices.ContainsFunc(fields[key], isPlaceholder) })
	})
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

// isPlaceholderFor takes a name in capitals for a placeholder, unless it may be a misspelled value of an enum.
func isPlaceholderFor(text string, v runtime.Violation) bool {
	return isPlaceholder(text) || wholePlaceholder.MatchString(text) || v.Code != "enum" && v.Code != "const" && strings.Contains(text, "_") && isPlaceholderName(text)
}

// formFields returns the fields of a form or a multipart body, and nil for any other body.
func formFields(body []byte, contentType string) url.Values {
	switch kind, _ := mediatype.Syntax(mediatype.Essence(contentType)); kind {
	case runtime.MediaForm:
		fields, _ := url.ParseQuery(string(lineBreak.ReplaceAll(body, nil))) // the runtime reports a malformed one
		return fields
	case runtime.MediaMultipart:
		_, parameters, _ := mime.ParseMediaType(contentType)
		fields, parts := url.Values{}, multipart.NewReader(bytes.NewReader(withCRLF(body)), parameters["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			content, _ := io.ReadAll(part)
			fields.Add(part.FormName(), string(content))
		}
		return fields
	}
	return nil
}
