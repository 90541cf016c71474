package impl

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/wire"
)

// failureType returns the media type of the contract's failures.
func failureType(c *runtime.Catalog) string {
	if c.ErrorFormat != nil {
		return c.ErrorFormat.MediaType
	}
	return bridge.ProblemType
}

// failureWriter returns the function that answers in the contract's form of a failure.
func failureWriter(c *runtime.Catalog) func(http.ResponseWriter, *http.Request, *runtime.Problem) {
	if c.ErrorFormat == nil {
		return nil
	}
	return func(w http.ResponseWriter, r *http.Request, p *runtime.Problem) {
		w.Header().Set("Content-Type", c.ErrorFormat.MediaType)
		bridge.WriteBody(w, r, p.Status, failureBody(c, p, r))
	}
}

// FailureBody returns the JSON with which a server sends p, without the facts of a request.
func FailureBody(c *runtime.Catalog, p *runtime.Problem) []byte { return failureBody(c, p, nil) }

// failureBody leaves out of the API's own error body each fact that the schema refuses. r may be nil.
func failureBody(c *runtime.Catalog, p *runtime.Problem, r *http.Request) []byte {
	f := c.ErrorFormat
	if f == nil {
		return p.AppendJSON(nil)
	}
	body := withDetails(f, templateOf(f, p.Code), p.Details)
	add := func(pointer string, value []byte) {
		// A template that is not valid is for the contract gate to report. It must not cost the caller the message.
		if next := wire.With(body, pointer, value); c.ErrorSchema.Accepts(next, &asResponse) || !c.ErrorSchema.Accepts(body, &asResponse) {
			body = next
		}
	}
	if r != nil {
		for _, pointer := range f.Times {
			add(pointer, quoted(time.Now().UTC().Format(time.RFC3339)))
		}
		for _, pointer := range f.Paths {
			add(pointer, quoted(r.URL.EscapedPath()))
		}
	}
	if f.Message != "" && (p.Detail != "" || p.Errors != nil) {
		message := []rune(messageOf(p))
		add(f.Message, quoted(string(message[:min(len(message), cmp.Or(f.MaxMessage, len(message)))])))
	}
	if f.Instance != "" && p.Instance != "" {
		add(f.Instance, quoted(p.Instance))
	}
	if f.Violations != "" && p.Errors != nil {
		add(f.Violations, violationEntries(f, body, p))
	}
	return body
}

func templateOf(f *runtime.ErrorFormat, code string) []byte {
	if i := slices.IndexFunc(f.Templates, func(t runtime.ErrorTemplate) bool { return t.Code == code }); i >= 0 {
		return []byte(f.Templates[i].JSON)
	}
	return []byte("{}")
}

func withDetails(f *runtime.ErrorFormat, body, details []byte) []byte {
	for key, value := range wire.Members(orEmptyObject(details)) {
		body = wire.With(body, f.Details+pointerTo(string(key)), value)
	}
	return body
}

// messageOf returns all that a problem says in one text, since many error bodies have no other place for it.
func messageOf(p *runtime.Problem) string {
	head := cmp.Or(p.Detail, p.Title)
	if p.Errors != nil {
		head = strings.TrimSuffix(head, ".")
	}
	return bridge.Describe(head, "", p.Errors)
}

func quoted(text string) []byte { return wire.AppendString(nil, text) }

func tokensOf(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = wire.UnescapeToken(token)
	}
	return tokens
}

// fieldOf returns the steps from a request to the value that a violation is about.
func fieldOf(v runtime.Violation) []string {
	if v.Name == "" {
		return tokensOf(v.Pointer)
	}
	return append([]string{v.Name}, tokensOf(v.Pointer)...)
}

// violationEntries returns the value for f.Violations.
func violationEntries(f *runtime.ErrorFormat, body []byte, p *runtime.Problem) (entries []byte) {
	form := f.Violation
	if form.Template == "" {
		return wire.At((&runtime.Problem{Errors: p.Errors}).AppendJSON(nil), "/errors")
	}
	if !form.Keyed {
		// Where the body is itself a list of errors, each violation is one of them.
		if first := f.Violations + "/" + wire.FirstItem; strings.HasPrefix(f.Message+"/", first+"/") || strings.HasPrefix(f.Code, first+"/") {
			form.Template = string(wire.At(body, first))
		}
		for _, v := range p.Errors {
			entries = append(append(entries, ','), violationEntry(&form, v)...)
		}
		return wire.CloseContainer(entries, 0, "[]")
	}
	var fields []string
	byField := map[string]runtime.Violation{}
	for _, v := range p.Errors {
		field := cmp.Or(strings.Join(fieldOf(v), "."), string(v.In))
		if earlier, seen := byField[field]; seen {
			v.Message = earlier.Message + "; " + v.Message
		} else {
			fields = append(fields, field)
		}
		byField[field] = v
	}
	for _, field := range fields {
		entries = append(wire.AppendKey(entries, field), violationEntry(&form, byField[field])...)
	}
	return wire.CloseContainer(entries, 0, "{}")
}

func violationEntry(form *runtime.ViolationFormat, v runtime.Violation) []byte {
	message := v.Message
	if !form.Keyed && form.Field+form.Path == "" && (form.Pointer == "" || v.Name != "") {
		message = v.String() // nothing else names the field
	}
	entry := wire.With([]byte(form.Template), form.Message, quoted(message))
	set := func(pointer string, value []byte) {
		if pointer != "" {
			entry = wire.With(entry, pointer, value)
		}
	}
	path := append([]byte{','}, quoted(string(v.In))...)
	for _, step := range fieldOf(v) {
		path = wire.AppendString(append(path, ','), step)
	}
	set(form.Field, quoted(strings.Join(fieldOf(v), ".")))
	set(form.Path, wire.CloseContainer(path, 0, "[]"))
	set(form.Pointer, quoted(v.Pointer))
	set(form.In, quoted(string(v.In)))
	set(form.Code, quoted(v.Code))
	return entry
}
