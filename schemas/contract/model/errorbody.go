package model

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/source"
)

// ErrorBody is x-charter-error-body: the API's own form of a failure.
type ErrorBody struct {
	Pos source.Position
	// Node is the block as written.
	Node   *source.Node
	Schema *Schema
	// Spellings has the API's own spelling of standard codes, under their names.
	Spellings []source.Member
	// Constants has values that every body gets, under their JSON Pointers.
	Constants []source.Member
	runtime.ErrorFormat
	// Filled are the pointers of the required values that charter had to choose.
	Filled []string
}

// Spelling returns how the API spells a standard code, which is its name unless the block gives another. b may be nil.
func (b *ErrorBody) Spelling(standard string) string {
	if b != nil {
		if i := slices.IndexFunc(b.Spellings, func(m source.Member) bool { return m.Key == standard }); i >= 0 {
			return b.Spellings[i].Value.Text
		}
	}
	return standard
}

// StandardFor returns the name of the first standard code that the API spells so, or "". b may be nil.
func (b *ErrorBody) StandardFor(spelling string) string {
	if b != nil {
		if i := slices.IndexFunc(b.Spellings, func(m source.Member) bool { return m.Value.Text == spelling }); i >= 0 {
			return b.Spellings[i].Key
		}
	}
	return ""
}

// IsStandardCode reports whether a code is a standard one, under its name or in the API's own spelling.
func (c *Contract) IsStandardCode(code string) bool {
	return c.ErrorBody.StandardFor(code) != "" || slices.ContainsFunc(runtime.StandardCodes(), func(s runtime.Code) bool { return s.Name() == code })
}

// FailurePointers returns where the body of a failure has its code and its details.
func (c *Contract) FailurePointers() (code, details string) {
	if c.ErrorBody == nil {
		return "/code", ""
	}
	return c.ErrorBody.Code, c.ErrorBody.Details
}

// UsedSchemas returns the schemas that failures, operations and webhooks have, without their subschemas.
func (c *Contract) UsedSchemas() []*Schema {
	schemas := c.ErrorSchemas()
	for _, op := range slices.Concat(c.Operations, c.Webhooks) {
		schemas = slices.AppendSeq(schemas, op.Schemas())
	}
	return schemas
}

// ErrorSchemas returns the schemas of the error body and of the codes' details.
func (c *Contract) ErrorSchemas() (schemas []*Schema) {
	if c.ErrorBody != nil {
		schemas = append(schemas, c.ErrorBody.Schema)
	}
	for _, row := range c.Errors {
		if row.Details != nil {
			schemas = append(schemas, row.Details)
		}
	}
	return schemas
}
