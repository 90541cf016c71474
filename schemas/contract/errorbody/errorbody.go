// Package errorbody works out how failures fit into an API's own error body, and how details fit into a failure.
package errorbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Complete fills in what the contract's error body leaves unsaid, such as the template of each code.
// It returns the mistakes that keep a server from answering as the contract says.
func Complete(c *model.Contract) (findings finding.List) {
	compiler := compile.New()
	var format *runtime.ErrorFormat
	if c.ErrorBody != nil {
		format = &c.ErrorBody.ErrorFormat
		b := &builder{ErrorBody: c.ErrorBody, compiler: compiler, m: compiler.Merger, samples: sample.New(compiler, 0)}
		findings = b.complete(c)
	}
	for _, row := range c.Errors {
		if row.Details != nil {
			findings = append(findings, checkDetails(compiler.Merger, row, impl.ReservedKeys(format))...)
		}
	}
	return findings
}

func checkDetails(m *model.Merger, row *model.ErrorCode, reserved []string) finding.List {
	if m.Types(row.Details)&wire.Object == 0 {
		return finding.List{finding.Errorf(rule.ExtensionInvalid, row.Details.Pos, "the details of %s must be an object", row.Code).
			WithFix("Its properties become members of the failure. Write {type: object, properties: ...}.")}
	}
	for _, key := range keysOf(m, row.Details) {
		if slices.Contains(reserved, key) {
			return finding.List{finding.Errorf(rule.ExtensionInvalid, row.Details.Pos, "the details of %s have the property %q, which the failure itself uses", row.Code, key).
				WithFix("Rename it. The failure uses %s.", strings.Join(reserved, ", "))}
		}
	}
	return nil
}

type builder struct {
	*model.ErrorBody
	compiler *compile.Compiler
	m        *model.Merger
	samples  *sample.Generator
	// base is a body with the constants and all that the schema requires.
	base []byte
}

func (b *builder) complete(c *model.Contract) finding.List {
	b.MediaType = cmp.Or(b.MediaType, b.declaredMediaType(c), "application/json")
	b.BodyKeys = keysOf(b.m, SchemaAt(b.m, b.Schema, b.Details))
	if b.Message != "" {
		b.MaxMessage = b.m.Flat(SchemaAt(b.m, b.Schema, b.Message)).Length.Max
	}
	b.addTemplates(c)
	// Other codes are for the contract gate, since a server that cannot send one of them is still of use.
	if err := b.compiler.Schema(b.Schema).Validate([]byte(b.Templates[0].JSON), &asResponse); err != nil {
		return finding.List{finding.Errorf(rule.ExtensionInvalid, b.Pos, "the schema of the error body allows no refusal: %v", err).
			WithFix("Correct the pointers, the constants or the schema. The body would be %s.", b.Templates[0].JSON)}
	}
	if b.Violations != "" && !b.chooseViolationFormat() {
		return finding.List{finding.Errorf(rule.ExtensionInvalid, b.Node.KeyPos("violations"), "the schema of the error body has no place for a violation's message at %s", b.Violations).
			WithFix("Point to a list or a map of texts, or of objects with a message. Without violations, the message names the fields.")}
	}
	return nil
}

// declaredMediaType returns the JSON type with which the first operation that has the error body declares it, or "".
func (b *builder) declaredMediaType(c *model.Contract) string {
	for _, op := range c.Operations {
		for _, r := range op.Responses {
			for _, media := range r.Content {
				if r.Status >= "4" && mediatype.IsJSON(media.Type) && !strings.Contains(media.Type, "*") && Extends(b.m, media.Schema, b.Schema) {
					return media.Type
				}
			}
		}
	}
	return ""
}
