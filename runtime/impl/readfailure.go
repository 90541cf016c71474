package impl

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// Failure is what the body of a failed response says.
type Failure struct {
	// Problem has the ledger's name for the code, if the ledger has the code.
	Problem *runtime.Problem
	// Spelling is the code as it was sent, or empty.
	Spelling string
	// Code is zero if the ledger lacks it.
	Code runtime.Code
}

// ReadFailure reads a body in the contract's form of a failure. It returns nil for any other body.
func ReadFailure(c *runtime.Catalog, status int, body []byte) *Failure {
	if c.ErrorFormat != nil {
		return readErrorBody(c, status, body)
	}
	p := parseProblem(body)
	if p == nil {
		return nil
	}
	code, _ := c.Code(p.Code)
	return &Failure{Problem: p, Spelling: p.Code, Code: code}
}

func parseProblem(body []byte) *runtime.Problem {
	p := new(runtime.Problem)
	_ = json.Unmarshal(body, p) // another service's problem may use some members in other ways
	if p.Type+p.Code+p.Title+p.Detail == "" {
		return nil
	}
	if isJSON(body) {
		p.Details = withoutKeys(wire.At(body, ""), func(key string) bool { return slices.Contains(problemKeys, key) })
	}
	return p
}

// isJSON reports whether the functions of package wire that take valid JSON can read body.
func isJSON(body []byte) bool { return (*wire.Schema)(nil).Accepts(body, nil) }

// textAt returns the string or the number at a pointer. It is empty for any other value, and for no pointer.
func textAt(data []byte, pointer string) string {
	if pointer == "" {
		return ""
	}
	value := wire.At(data, pointer)
	if wire.TypeOf(value) == wire.Number {
		return string(value)
	}
	return string(wire.Unquote(value))
}

func readErrorBody(c *runtime.Catalog, status int, body []byte) *Failure {
	if !isJSON(body) {
		return nil
	}
	f := c.ErrorFormat
	p := &runtime.Problem{Status: status, Title: textAt(body, f.Title), Detail: textAt(body, f.Message), Instance: textAt(body, f.Instance)}
	spelling := textAt(body, f.Code)
	if f.Violations != "" {
		p.Errors = readViolations(&f.Violation, wire.At(body, f.Violations))
	}
	if spelling+p.Detail+p.Title == "" && p.Errors == nil {
		return nil
	}
	code := codeSpelled(c, spelling, status)
	p.Code, p.Title = cmp.Or(code.Name(), spelling), cmp.Or(p.Title, code.Title())
	if schema := detailsSchema(c, p.Code); schema != nil {
		reserved := ReservedKeys(f)
		p.Details = withoutKeys(wire.At(body, f.Details), func(key string) bool {
			return slices.Contains(reserved, key) || slices.Contains(f.BodyKeys, key) && !declaresKey(schema, key)
		})
	}
	return &Failure{Problem: p, Spelling: spelling, Code: code}
}

// codeSpelled returns the code that a spelling in the API's own error body stands for, or
// the zero Code. If several have that spelling, the status decides.
func codeSpelled(c *runtime.Catalog, spelling string, status int) runtime.Code {
	var substitute, otherStatus runtime.Code
	for _, t := range c.ErrorFormat.Templates {
		if t.Spelling != spelling {
			continue
		}
		switch code, _ := c.Code(t.Code); {
		case !isBuiltin(code):
		case code.Status() == status && !t.Substitute:
			return code
		case code.Status() == status:
			substitute = cmp.Or(substitute, code)
		case !t.Substitute:
			otherStatus = cmp.Or(otherStatus, code)
		}
	}
	row, _ := c.Code(spelling)
	return cmp.Or(row, substitute, otherStatus)
}

func readViolations(form *runtime.ViolationFormat, entries []byte) (violations []runtime.Violation) {
	if form.Template == "" {
		_ = json.Unmarshal(entries, &violations) // entries of another form are still in the body
		return slices.DeleteFunc(violations, func(v runtime.Violation) bool { return v.Message == "" })
	}
	add := func(field string, entry []byte) {
		v := runtime.Violation{
			In: runtime.Location(textAt(entry, form.In)), Name: cmp.Or(field, textAt(entry, form.Field)), Pointer: textAt(entry, form.Pointer),
			Code: textAt(entry, form.Code), Message: string(wire.Unquote(wire.At(entry, form.Message))),
		}
		if path := wire.At(entry, form.Path); form.Path != "" && wire.TypeOf(path) == wire.Array {
			v.In, v.Pointer = "", ""
			for step := range wire.Elements(path) {
				if text := cmp.Or(string(wire.Unquote(step)), string(step)); v.In == "" {
					v.In = runtime.Location(text)
				} else {
					v.Pointer += pointerTo(text)
				}
			}
		}
		if v.Message != "" {
			violations = append(violations, v)
		}
	}
	switch wire.TypeOf(entries) {
	case wire.Array:
		for entry := range wire.Elements(entries) {
			add("", entry)
		}
	case wire.Object:
		for field, entry := range wire.Members(entries) {
			add(string(field), entry)
		}
	}
	return violations
}

// Unlisted says why route may not answer with the failure's code and that status, or returns "". A contract
// with no codes of its own keeps no ledger, so it allows any.
func (f *Failure) Unlisted(c *runtime.Catalog, route *runtime.Route, status int) string {
	known, builtin := f.Code != (runtime.Code{}), isBuiltin(f.Code)
	switch {
	case !known && f.Spelling != "" && len(c.Errors) > 0:
		return "which the ledger lacks"
	case !known:
	case !builtin && !slices.Contains(route.Errors, f.Code.Name()):
		return "which the operation does not list in x-charter-errors"
	case builtin && f.Spelling != f.Code.Name(): // a service's own spelling may go with other statuses
	case f.Code.Status() != 0 && f.Code.Status() != status:
		return "whose status is " + strconv.Itoa(f.Code.Status())
	}
	return ""
}

var printableCode = regexp.MustCompile(`^[\w.:/#-]{1,128}$`)

// String returns the code as it was sent, if it looks like one. Other text from a service is never logged.
func (f *Failure) String() string {
	if printableCode.MatchString(f.Spelling) {
		return f.Spelling
	}
	return "not printable"
}
