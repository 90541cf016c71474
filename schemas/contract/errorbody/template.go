package errorbody

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
)

var (
	asResponse = wire.Options{Direction: wire.Response}
	anyText    = &model.Schema{Types: wire.String}
)

// addTemplates makes a body for each code that has a status. The first is that of VALIDATION_FAILED.
func (b *builder) addTemplates(c *model.Contract) {
	b.base = b.solveBody(nil)
	if b.base == nil {
		// No body is valid. This one shows why.
		b.base = set(nil, b.Constants)
		if b.Message != "" {
			b.base = wire.With(b.base, b.Message, []byte(`""`))
		}
	}
	for _, code := range builtinCodes {
		b.Templates = append(b.Templates, b.template(code, b.substitutes(code)))
	}
	for _, row := range c.Errors {
		if row.Status != 0 && !impl.IsStandardCode(row.Code) {
			b.Templates = append(b.Templates, b.template(impl.DeclareCode(row.Code, row.Status, row.Title), nil))
		}
	}
	first := []byte(b.Templates[0].JSON)
	for _, pointer := range chosenValues(first, "", b.givenPointers()) {
		differs := func(t runtime.ErrorTemplate) bool {
			return !bytes.Equal(wire.At([]byte(t.JSON), pointer), wire.At(first, pointer))
		}
		switch {
		case slices.ContainsFunc(b.Templates, differs):
		case b.isFor(first, pointer, "timestamp time datetime date at occurredat createdat", "2001-02-03T04:05:06Z"):
			b.Times = append(b.Times, pointer)
		case Parent(pointer) == "" && b.isFor(first, pointer, "path requestpath", "/items"): // deeper down, a path is mostly that of a field
			b.Paths = append(b.Paths, pointer)
		default:
			b.Filled = append(b.Filled, pointer)
		}
	}
}

// isFor reports whether the member at a pointer has one of the names, and allows a text such as the example.
func (b *builder) isFor(body []byte, pointer, names, example string) bool {
	return slices.Contains(strings.Fields(names), bareName(pointer[len(Parent(pointer)):])) &&
		b.accepts(b.Schema, wire.With(body, pointer, wire.AppendString(nil, example)))
}

// noCode and anyCode are the substitutes that leave the code out, and that take any which the schema allows.
const noCode, anyCode = "\x00none", "\x00any"

// substitutes returns what to send for a standard code if the schema refuses its name, the most telling first.
func (b *builder) substitutes(code runtime.Code) []string {
	if b.Spelling(code.Name()) != code.Name() {
		return nil // the contract gate reports a spelling that the schema refuses
	}
	substitutes, listed := []string{strings.ToLower(code.Name()), code.WithDetail("").Problem().Type}, ListedAt(b.m, b.Schema, b.Code)
	addSynonym := func(of runtime.Code) {
		if value := synonym(of, listed); value != nil {
			substitutes = append(substitutes, value.Text)
		}
	}
	for _, other := range builtinCodes {
		if other.Status() == code.Status() && other != code {
			substitutes = append(substitutes, b.Spelling(other.Name()))
		}
	}
	addSynonym(code)
	phrase := strings.Fields(http.StatusText(code.Status()))
	substitutes = append(substitutes, strings.ToLower(strings.Join(phrase, "_")), strings.ToUpper(strings.Join(phrase, "_")), strings.Join(phrase, ""))
	substitutes = append(substitutes, strconv.Itoa(code.Status()), noCode, b.Spelling(generalCode(code).Name()))
	addSynonym(generalCode(code))
	return append(substitutes, anyCode)
}

// template returns the body of a code. If no body is valid, it returns the one that the block asks for.
func (b *builder) template(code runtime.Code, substitutes []string) runtime.ErrorTemplate {
	own := b.Spelling(code.Name())
	for i, spelling := range append([]string{own}, substitutes...) {
		facts := b.facts(code, spelling)
		body := set(b.base, facts)
		if !b.accepts(b.Schema, body) {
			body = b.solveBody(facts)
		}
		if body != nil && (spelling != noCode || b.spellingIn(body) == "") {
			return b.withTitle(code, b.withKinds(code, body), i > 0)
		}
	}
	return b.withTitle(code, set(b.base, b.facts(code, own)), false)
}

// facts returns the values that make a body that of a code.
func (b *builder) facts(code runtime.Code, spelling string) (facts []source.Member) {
	if b.Code != "" && spelling != noCode && spelling != anyCode {
		facts = append(facts, source.Member{Key: b.Code, Value: CodeValue(b.m, b.ErrorBody, spelling)})
	}
	if b.Status != "" {
		status := &source.Node{Kind: source.Number, Text: strconv.Itoa(code.Status())}
		if s := SchemaAt(b.m, b.Schema, b.Status); s != nil && b.m.Types(s)&wire.Integer == 0 {
			status.Kind = source.String
		}
		facts = append(facts, source.Member{Key: b.Status, Value: status})
	}
	return facts
}

// withKinds gives each required member that lists kinds of failure, such as a type beside the code, the one that suits the code.
func (b *builder) withKinds(code runtime.Code, body []byte) []byte {
	for _, pointer := range chosenValues(body, "", b.givenPointers()) {
		kind := closest(code, ListedAt(b.m, b.Schema, pointer))
		if kind == nil {
			continue
		}
		if next := wire.With(body, pointer, kind.JSON()); b.accepts(b.Schema, next) {
			body = next
		}
	}
	return body
}

// spellingIn returns the code that a body has. It is empty for none, and for null.
func (b *builder) spellingIn(body []byte) string {
	value := wire.At(body, b.Code)
	if wire.TypeOf(value) == wire.Number {
		return string(value)
	}
	return string(wire.Unquote(value))
}

// withTitle completes a template with the code's title, where the schema allows that.
func (b *builder) withTitle(code runtime.Code, body []byte, substitute bool) runtime.ErrorTemplate {
	title := []rune(code.Title())
	for _, place := range []struct {
		pointer string
		limit   int
	}{{b.Title, 0}, {b.Message, b.MaxMessage}} {
		text := string(title[:min(len(title), cmp.Or(place.limit, len(title)))])
		if next := wire.With(body, place.pointer, wire.AppendString(nil, text)); place.pointer != "" && (b.accepts(b.Schema, next) || !b.accepts(b.Schema, body)) {
			body = next
		}
	}
	return runtime.ErrorTemplate{Code: code.Name(), Spelling: b.spellingIn(body), Substitute: substitute || b.Code == "", JSON: string(body)}
}

func set(body []byte, values []source.Member) []byte {
	for _, v := range values {
		body = wire.With(body, v.Key, v.Value.JSON())
	}
	return body
}

func (b *builder) accepts(s *model.Schema, value []byte) bool {
	return b.compiler.Schema(s).Accepts(value, &asResponse)
}

// givenPointers returns the pointers of the values that the block or the code decides.
func (b *builder) givenPointers() []string {
	pointers := []string{b.Code, b.Message, b.Title, b.Status}
	for _, v := range b.Constants {
		pointers = append(pointers, v.Key)
	}
	return pointers
}

// solveBody returns a valid body with the constants, a message and these facts, or nil.
func (b *builder) solveBody(facts []source.Member) []byte {
	parts := []*model.Schema{b.Schema}
	for _, v := range slices.Concat(b.Constants, facts) {
		parts = append(parts, Required(v.Key, OneOfValues(v.Value)))
	}
	if b.Message != "" {
		parts = append(parts, Required(b.Message, anyText))
	}
	return b.solve(b.m.And(parts...))
}

// solve returns a small value that s accepts, or nil. Each text and number in it is as plain as s allows,
// since a caller must not take a sample for a real ID or time.
func (b *builder) solve(s *model.Schema) []byte {
	value, err := b.samples.Valid(s, sample.Options{Direction: wire.Response})
	if err != nil {
		return nil
	}
	for _, pointer := range chosenValues(value, "", nil) {
		for _, plain := range b.plainValues(SchemaAt(b.m, s, pointer)) {
			if next := wire.With(value, pointer, []byte(plain)); b.accepts(s, next) {
				value = next
				break
			}
		}
	}
	return value
}

// plainValues returns the values to prefer where any that s accepts will do.
func (b *builder) plainValues(s *model.Schema) (values []string) {
	flat := b.m.Flat(s)
	if flat.Default != nil {
		values = append(values, string(flat.Default.JSON()))
	}
	values = append(values, "null")
	if len(flat.Enum) > 0 {
		values = append(values, string(flat.Enum[0].JSON()))
	}
	return append(values, cmp.Or(plainFormats[flat.Format], `""`), `"unknown"`, "0", "false")
}

var plainFormats = map[string]string{
	"uri": `"about:blank"`, "uri-reference": `"about:blank"`, "uuid": `"00000000-0000-0000-0000-000000000000"`,
	"date-time": `"1970-01-01T00:00:00Z"`, "date": `"1970-01-01"`,
}

// chosenValues returns the pointers of the texts, numbers and booleans in a value, except those at or under the given pointers.
func chosenValues(value []byte, pointer string, given []string) (pointers []string) {
	switch {
	case pointer != "" && slices.Contains(given, pointer), wire.TypeOf(value) == wire.Null:
	case wire.TypeOf(value) == wire.Object:
		for key, member := range wire.Members(value) {
			pointers = append(pointers, chosenValues(member, pointer+"/"+source.Escape(string(key)), given)...)
		}
	case wire.TypeOf(value) == wire.Array:
		if first := "/" + wire.FirstItem; wire.At(value, first) != nil {
			pointers = chosenValues(wire.At(value, first), pointer+first, given)
		}
	default:
		pointers = []string{pointer}
	}
	return pointers
}
