package load

import (
	"maps"
	"slices"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// vocabulary is a bit set of the JSON Schema vocabularies that affect validation.
// A keyword with no bit is an identifier or an annotation.
type vocabulary uint8

const (
	applicator vocabulary = 1 << iota
	validation
	unevaluated
	core
)

var vocabularies = map[string]vocabulary{
	"applicator": applicator, "validation": validation, "unevaluated": unevaluated, "core": core,
	"meta-data": 0, "content": 0, "format": 0, "format-annotation": 0, "format-assertion": 0,
}

// SubschemaForm says where a keyword's value has subschemas.
type SubschemaForm uint8

const (
	// NoSchemas is a value that is data.
	NoSchemas SubschemaForm = iota
	// Subschemas is a value that is a schema or a list of schemas.
	Subschemas
	// SchemasByName is an object whose values are schemas.
	SchemasByName
)

// IsKeyword reports whether a key of a schema has a meaning in some dialect.
func IsKeyword(name string) bool {
	_, known := keywords[name]
	return known
}

// SubschemaFormOf says where the value of a keyword has subschemas.
func SubschemaFormOf(name string) SubschemaForm { return keywords[name].holds }

const (
	since2019 = Draft2019 | Draft2020
	since7    = Draft7 | since2019
	since6    = Draft6 | since7
	drafts    = Draft4 | since6
	always    = drafts | OpenAPI30
)

type keyword struct {
	dialects   Dialect
	vocabulary vocabulary
	holds      SubschemaForm
}

var keywords = map[string]keyword{
	"$ref":          {always, core, NoSchemas},
	"$recursiveRef": {Draft2019, core, NoSchemas},
	"$dynamicRef":   {Draft2020, core, NoSchemas},
	"$defs":         {always, 0, SchemasByName},
	"definitions":   {always, 0, SchemasByName},
	"contentSchema": {always, 0, Subschemas},

	"allOf":                {always, applicator, Subschemas},
	"anyOf":                {always, applicator, Subschemas},
	"oneOf":                {always, applicator, Subschemas},
	"not":                  {always, applicator, Subschemas},
	"if":                   {since7, applicator, Subschemas},
	"then":                 {since7, applicator, Subschemas},
	"else":                 {since7, applicator, Subschemas},
	"discriminator":        {always, applicator, NoSchemas},
	"items":                {always, applicator, Subschemas},
	"prefixItems":          {Draft2020, applicator, Subschemas},
	"additionalItems":      {drafts, applicator, Subschemas},
	"contains":             {since6, applicator, Subschemas},
	"properties":           {always, applicator, SchemasByName},
	"patternProperties":    {drafts, applicator, SchemasByName},
	"additionalProperties": {always, applicator, Subschemas},
	"propertyNames":        {since6, applicator, Subschemas},
	"dependencies":         {drafts, applicator, SchemasByName},
	"dependentSchemas":     {since2019, applicator, SchemasByName},

	"unevaluatedItems":      {since2019, unevaluated, Subschemas},
	"unevaluatedProperties": {since2019, unevaluated, Subschemas},

	"type":              {always, validation, NoSchemas},
	"enum":              {always, validation, NoSchemas},
	"const":             {since6, validation, NoSchemas},
	"format":            {always, core, NoSchemas},
	"minimum":           {always, validation, NoSchemas},
	"maximum":           {always, validation, NoSchemas},
	"exclusiveMinimum":  {always, validation, NoSchemas},
	"exclusiveMaximum":  {always, validation, NoSchemas},
	"multipleOf":        {always, validation, NoSchemas},
	"minLength":         {always, validation, NoSchemas},
	"maxLength":         {always, validation, NoSchemas},
	"pattern":           {always, validation, NoSchemas},
	"minItems":          {always, validation, NoSchemas},
	"maxItems":          {always, validation, NoSchemas},
	"uniqueItems":       {always, validation, NoSchemas},
	"minContains":       {since2019, validation, NoSchemas},
	"maxContains":       {since2019, validation, NoSchemas},
	"required":          {always, validation, NoSchemas},
	"minProperties":     {always, validation, NoSchemas},
	"maxProperties":     {always, validation, NoSchemas},
	"dependentRequired": {since2019, validation, NoSchemas},

	"$schema": {}, "$id": {}, "id": {}, "$anchor": {}, "$dynamicAnchor": {}, "$recursiveAnchor": {},
	"$vocabulary": {}, "$comment": {}, "title": {}, "description": {}, "default": {}, "example": {},
	"examples": {}, "deprecated": {}, "readOnly": {}, "writeOnly": {}, "nullable": {},
	"contentMediaType": {}, "contentEncoding": {}, "externalDocs": {}, "xml": {},
}

var keywordNames = slices.Sorted(maps.Keys(keywords))

// looksLikeAssertion matches the keywords of draft 3, of validators' add-ons,
// and keywords that people often invent.
var looksLikeAssertion = lazyregexp.New(`^(?:(?:min|max|exclusive|unique|required|pattern|format(?:Min|Max|Exc)|allowed)(?:[A-Z_]|imum|lusive|$)` +
	`|(?:regex|regexp|range|length|size|optional|mandatory|prohibited|divisibleBy|disallow|extends|values|enums|options|choices|` +
	`allRequired|anyRequired|oneRequired|deepRequired|deepProperties|propertyDependencies|collectionFormat|schema|ref|\$data|\$merge|\$patch)$)`)

// unknownKeyword warns about an unknown keyword if its author may expect it to be enforced.
func (l *loader) unknownKeyword(v locatedNode) {
	const rule, message = rule.KeywordUnknown, "%q is not a JSON Schema keyword, and has no effect"
	hint, ok := l.keywordHints[v.name]
	if !ok {
		hint = suggest.Hint(v.name, keywordNames)
		l.keywordHints[v.name] = hint
	}
	switch {
	case v.name == "comment":
	case hint != "":
		l.warn(rule, v, hint, message, v.name)
	case v.Get("type").Is(source.String) || v.Get("$ref").Is(source.String):
		l.warn(rule, v, "If it is a property, move it under properties.", message, v.name)
	case looksLikeAssertion.MatchString(v.name):
		l.warn(rule, v, "Use a standard keyword, or start its name with x- if it is a note.", message, v.name)
	}
}
