package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// This file writes the ledger, and a schema for each of its codes.

var builtinCodes = slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes())

// errorCodes lists the contract's codes. It leaves out their owners, which callers do not need.
func (w *writer) errorCodes() *source.Node {
	codes := newObject()
	for _, code := range w.contract.Errors {
		row := newObject()
		if code.Status != 0 {
			row = row.number("status", strconv.Itoa(code.Status))
		}
		row.text("title", code.Title).text("description", code.Description).flag("everyRoute", code.EveryRoute)
		codes.set(code.Code, row.set("details", w.schema(code.Details)).Node)
	}
	return codes.Node
}

// errorBody returns x-charter-error-body, or nil.
func (w *writer) errorBody() *source.Node {
	body := w.contract.ErrorBody
	if body == nil {
		return nil
	}
	block := newObject().set("schema", w.schema(body.Schema)).text("mediaType", body.MediaType)
	for _, m := range body.Node.Members {
		if block.Get(m.Key) == nil {
			block.set(m.Key, m.Value)
		}
	}
	return block.Node
}

// failureSchemas are the components that describe failures. Each is written when it is first used.
type failureSchemas struct {
	written object
	// names has the name of each under a key that says what it describes.
	names map[string]string
}

// failureComponent returns a reference to a schema that the loader skips, since charter knows its own failures.
func (w *writer) failureComponent(key, name string, write func() object) *source.Node {
	if w.failures.names[key] == "" {
		schema := write()
		w.failures.names[key] = w.takenNames.add(componentKey(name))
		w.failures.written.set(w.failures.names[key], schema.flag(load.StandardMark, true).Node)
	}
	return newObject().text("$ref", schemaPrefix+w.failures.names[key]).Node
}

// failureWord ends the names of the components.
func (w *writer) failureWord() string {
	if w.contract.ErrorBody != nil {
		return "Failure"
	}
	return "Problem"
}

func problemSchema() object {
	root, _ := source.ParseJSON("", builtin.Schema("problem")) // a test checks that it parses
	root.Members = slices.DeleteFunc(root.Members, func(m source.Member) bool { return m.Key == "$schema" })
	return object{root}
}

// standardFailure returns the schema of a failure with one of the runtime's own codes.
func (w *writer) standardFailure() *source.Node {
	return w.failureComponent("standard", "Standard"+w.failureWord(), func() object {
		body := w.contract.ErrorBody
		if body == nil {
			return standardProblem()
		}
		var values []*source.Node
		for _, t := range body.Templates[:len(builtinCodes)] {
			value, err := source.ParseJSON("", wire.At([]byte(t.JSON), body.Code)) // it fails for a body with no code
			if err == nil && !slices.ContainsFunc(values, func(v *source.Node) bool { return v.Kind == value.Kind && v.Text == value.Text }) {
				values = append(values, value)
			}
		}
		code := errorbody.OneOfValues(values...)
		code.Never = values == nil
		schema := &model.Schema{AllOf: []*model.Schema{body.Schema, errorbody.Placed(body.Code, code)}}
		return object{w.inline(schema)}.text("description", "A failure with a standard code, which any operation may send.")
	})
}

func standardProblem() object {
	problem := problemSchema()
	code, names := problem.At("/properties/code"), list(nil)
	code.Get("description").Text += "\n\n| Code | Status | Title |\n|---|---|---|"
	for _, c := range builtinCodes {
		code.Get("description").Text += fmt.Sprintf("\n| %s | %d | %s |", c.Name(), c.Status(), c.Title())
		names.Items = append(names.Items, text(c.Name()))
	}
	object{code}.set("enum", names)
	problem.Get("title").Text = "StandardProblem"
	return problem
}

// failureOf returns the schema of a failure with one code, which is a constant, and its details.
func (w *writer) failureOf(row *model.ErrorCode) *source.Node {
	return w.failureComponent("code "+row.Code, pascalCase(row.Code)+w.failureWord(), func() object {
		body := w.contract.ErrorBody
		var base *source.Node
		codeAt, detailsAt := w.contract.FailurePointers()
		if body == nil {
			base = w.failureComponent("any", "AnyProblem", problemSchema)
		} else {
			base = w.schema(body.Schema)
		}
		code := errorbody.OneOfValues(errorbody.CodeValue(&w.merger, body, row.Code))
		parts := []*source.Node{base, w.schema(errorbody.Required(codeAt, code))}
		if row.Details != nil {
			parts = append(parts, w.schema(errorbody.Details(&w.merger, detailsAt, row.Details)))
		}
		return newObject().text("description", strings.TrimSpace(row.Title+"\n\n"+row.Description)).set("allOf", list(parts))
	})
}

// pascalCase spells a code as the name of a type.
func pascalCase(code string) string {
	name := ""
	for word := range strings.FieldsFuncSeq(componentKey(code), func(r rune) bool { return strings.ContainsRune("._-", r) }) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	if cmp.Or(name, "0")[0] <= '9' {
		return "Code" + name
	}
	return name
}
