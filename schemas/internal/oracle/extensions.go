package oracle

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v5"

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

// patternProperties checks that keyword, and the additionalProperties of the same schema.
type patternProperties struct {
	*Oracle
	schema *model.Schema
}

func (p patternProperties) Validate(ctx jsonschema.ValidationContext, v any) error {
	object, _ := v.(map[string]any)
	for key, value := range object {
		for _, s := range p.unnamedSchemas(p.schema, key) {
			ctx.EvaluatedProp(key)
			if err := ctx.Validate(p.member(s), "patternProperties", value, "member"); err != nil {
				return err
			}
		}
	}
	return nil
}

// unnamedSchemas returns the schemas that patternProperties and additionalProperties apply to a key.
func (o *Oracle) unnamedSchemas(s *model.Schema, key string) (schemas []*model.Schema) {
	for _, entry := range s.PatternProperties {
		if o.matches(entry.Name, key) {
			schemas = append(schemas, entry.Schema)
		}
	}
	if schemas == nil && s.AdditionalProperties != nil && s.Property(key) == nil {
		schemas = append(schemas, s.AdditionalProperties)
	}
	return schemas
}

// version requires a decimal string, and checks it as a number.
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

// hugeBounds replaces numeric bounds that are too large for the library.
type hugeBounds struct{}

func (hugeBounds) Validate(jsonschema.ValidationContext, any) error {
	panic(abort("a bound is too large"))
}
