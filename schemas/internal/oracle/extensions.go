package oracle

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

const matchTimeout = time.Second

// extension counts a step, and checks the pattern.
type extension struct {
	*Oracle
	schema *model.Schema
}

func (e extension) Validate(ctx jsonschema.ValidationContext, v any) error {
	e.steps--
	if e.steps < 0 {
		panic(abort("the value takes too many steps"))
	}
	if text, ok := v.(string); ok && e.schema.Pattern != "" && !e.matches(e.schema.Pattern, text) {
		return ctx.Error("pattern", "does not match")
	}
	return nil
}

func (o *Oracle) matches(expr, text string) bool {
	re := o.patterns[expr]
	if re == nil {
		var err error
		// Unicode mode refuses escapes that browsers tolerate.
		re, err = regexp2.Compile(expr, regexp2.ECMAScript|regexp2.Unicode)
		if err != nil {
			re, err = regexp2.Compile(expr, regexp2.ECMAScript)
		}
		if err != nil {
			panic(abort(err.Error()))
		}
		re.MatchTimeout, o.patterns[expr] = matchTimeout, re
	}
	matched, err := re.MatchString(text)
	if err != nil {
		panic(abort("a pattern takes too long"))
	}
	return matched
}

// patternProperties checks patternProperties, and the additionalProperties beside them.
type patternProperties struct {
	*Oracle
	schema *model.Schema
}

func (p patternProperties) Validate(ctx jsonschema.ValidationContext, v any) error {
	object, _ := v.(map[string]any)
	for key, value := range object {
		var schemas []*model.Schema
		for _, entry := range p.schema.PatternProperties {
			if p.matches(entry.Name, key) {
				schemas = append(schemas, entry.Schema)
			}
		}
		if schemas == nil && p.schema.AdditionalProperties != nil && p.schema.Property(key) == nil {
			schemas = append(schemas, p.schema.AdditionalProperties)
		}
		for _, s := range schemas {
			ctx.EvaluatedProp(key)
			if err := ctx.Validate(p.value(s), "patternProperties", value, "member"); err != nil {
				return err
			}
		}
	}
	return nil
}

// version wants a decimal string, and checks it as a number.
type version struct{ bounds *jsonschema.Schema }

func (e version) Validate(ctx jsonschema.ValidationContext, v any) error {
	if v == nil {
		return nil
	}
	text, _ := v.(string)
	if n, err := strconv.ParseUint(text, 10, 64); err != nil || strconv.FormatUint(n, 10) != text {
		return ctx.Error("format", "is not a version")
	}
	return ctx.Validate(e.bounds, "version", json.Number(text), "number")
}

// hugeBounds stands for numeric bounds too large for the library.
type hugeBounds struct{}

func (hugeBounds) Validate(jsonschema.ValidationContext, any) error {
	panic(abort("a bound is too large"))
}

// formatCheck checks the format of that name.
type formatCheck string

// trusted are the formats that the library gets right. It lacks the others or
// fails the official suite on them, so charter's own checks stand in.
var trusted = []string{"date", "date-time", "time", "uuid", "ipv4", "ipv6", "json-pointer", "relative-json-pointer"}

func (f formatCheck) Validate(ctx jsonschema.ValidationContext, v any) error {
	if !f.holds(v) {
		return ctx.Error("format", "is not a valid %s", string(f))
	}
	return nil
}

func (f formatCheck) holds(v any) bool {
	name := string(f)
	if n, ok := v.(json.Number); ok {
		low, high, sized := wire.IntegerFormat(name)
		return !sized || number(low).Cmp(number(string(n))) <= 0 && number(string(n)).Cmp(number(high)) <= 0
	}
	text, ok := v.(string)
	switch check := format.Lookup(name); {
	case !ok:
		return true
	case name == "int64":
		n, err := strconv.ParseInt(text, 10, 64)
		return err == nil && strconv.FormatInt(n, 10) == text
	case name == "uint64":
		n, err := strconv.ParseUint(text, 10, 64)
		return err == nil && strconv.FormatUint(n, 10) == text
	case slices.Contains(trusted, name):
		return jsonschema.Formats[name](text)
	default:
		return check == nil || check([]byte(text))
	}
}
