package docs

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// form is a URL-encoded or multipart body.
type form struct {
	*checker
	fields url.Values
	schema *model.Schema
	// possible has the flat schema, and each one inside it that may apply to the whole form.
	possible []*model.Schema
}

// formOf returns nil if the body is not a form that op takes.
func (k *checker) formOf(body []byte, contentType string, op *model.Operation) *form {
	fields := formFields(body, contentType)
	if fields == nil || op.Body == nil || len(op.Body.Content) == 0 {
		return nil
	}
	schema := schemasOf(op.Body.Content, contentType)[0]
	flat := k.merger.Flat(schema)
	return &form{k, fields, schema, append(slices.Clip(k.merger.Possible(flat)), flat)}
}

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

func withCRLF(text []byte) []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}

// dependsOnUnknown reports whether a violation could go away once the form's placeholders are filled in.
func (f *form) dependsOnUnknown(v runtime.Violation) bool {
	if path := source.Tokens(v.Pointer); len(path) > 0 {
		return fieldIsUnknown(f.fields, path[0], v) || f.isChosenByUnknown(path[0])
	}
	return f.hasUnknown() // then certainViolations takes its place
}

// certainViolations returns those of a form with placeholders as a whole, such as a union's, that hold
// whatever the placeholders are.
func (f *form) certainViolations(partial bool) (certain []runtime.Violation) {
	if !f.hasUnknown() {
		return nil
	}
	object, parts := f.object()
	for _, v := range unknown.NewValidator(parts, wire.Options{Direction: wire.Request, Partial: partial}).Violations(f.compiler.Schema(f.schema), object) {
		if v.Pointer == "" {
			certain = append(certain, runtime.Violation{In: runtime.InBody, Code: v.Code, Message: v.Message})
		}
	}
	return certain
}

func (f *form) hasUnknown() bool {
	for key, values := range f.fields {
		if isPlaceholder(key) || slices.ContainsFunc(values, isPlaceholder) {
			return true
		}
	}
	return false
}

// object returns the form as a value. Only a field that must be a string is known, since the runtime
// converts the others by their schemas.
func (f *form) object() (*source.Node, unknown.Parts) {
	object, parts := &source.Node{Kind: source.Object}, unknown.Parts{}
	for _, key := range slices.Sorted(maps.Keys(f.fields)) {
		name, _, _ := strings.Cut(key, "[")
		if isPlaceholder(key) || f.members(name) == nil && f.maySpread() {
			parts.Open(object, 0)
			continue
		}
		if object.Get(name) != nil {
			continue
		}
		values := f.fields[key]
		value := &source.Node{Kind: source.String, Text: values[0]}
		if name != key || len(values) > 1 || isPlaceholder(value.Text) || !f.isString(name) {
			parts.SetValue(value)
		}
		object.Members = append(object.Members, source.Member{Key: name, Value: value})
	}
	return object, parts
}

// members returns the schemas that may apply to a field.
func (f *form) members(name string) (schemas []*model.Schema) {
	for _, s := range f.possible {
		if member := f.merger.Member(s, name); member != nil {
			schemas = append(schemas, member)
		}
	}
	return schemas
}

func (f *form) isString(name string) bool {
	return !slices.ContainsFunc(f.members(name), func(s *model.Schema) bool { return f.merger.Types(s)&^wire.String != 0 })
}

// maySpread reports whether a field may be a key of an object that is spread over the form.
func (f *form) maySpread() bool {
	return slices.ContainsFunc(f.possible, func(s *model.Schema) bool {
		return slices.ContainsFunc(s.Properties, func(p model.Property) bool {
			return f.fields[p.Name] == nil && f.merger.Types(p.Schema)&(wire.Object|wire.String) == wire.Object
		})
	})
}

// isChosenByUnknown reports whether then or else names a field, and if looks at one that is a placeholder.
func (f *form) isChosenByUnknown(name string) bool {
	keys := func(s *model.Schema) []string { return f.merger.Keys(f.merger.Flat(s)) }
	return slices.ContainsFunc(f.possible, func(s *model.Schema) bool {
		return s.If != nil && slices.Contains(slices.Concat(keys(s.Then), keys(s.Else)), name) &&
			slices.ContainsFunc(keys(s.If), func(key string) bool { return slices.ContainsFunc(f.fields[key], isPlaceholder) })
	})
}

// checkForm adds what the runtime does not report.
func (fc *fenceCheck) checkForm(m *message.Message, op *model.Operation, f *form) {
	for _, v := range f.certainViolations(fc.fence.Partial || m.Elided) {
		fc.extended = true
		fc.addViolation(m, v, "the request of "+op.ID)
	}
	declared := fc.merger.Keys(fc.merger.Flat(f.schema))
	if len(declared) == 0 || f.maySpread() {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(f.fields)) {
		name, _, _ := strings.Cut(key, "[")
		if f.members(key) == nil && f.members(name) == nil && !slices.Contains(declared, name) && !isPlaceholder(key) {
			fc.warn(rule.DocsUndeclaredKey, m.Locate(key), problemf(cmp.Or(suggest.Hint(name, declared), "Remove it, or declare it."),
				"%s has no form field %q, so a server ignores it", op.ID, key))
		}
	}
}
