package rule

// The rules of the contract gate.
const (
	VersionAsNumber     ID = "version-as-number"
	ExampleInvalid      ID = "example-invalid"
	DefaultInvalid      ID = "default-invalid"
	SchemaUnsatisfiable ID = "schema-unsatisfiable"
	EnumUnreachable     ID = "enum-unreachable"
	NullableWithoutType ID = "nullable-without-type"
	NullableIneffective ID = "nullable-ineffective"
	FormatUnknown       ID = "format-unknown"
	PatternBacktracks   ID = "pattern-backtracks"
	MediaUnchecked      ID = "media-unchecked"
	RouteAmbiguous      ID = "route-ambiguous"
	PaginationInvalid   ID = "pagination-invalid"
	RefusalUndeclared   ID = "refusal-undeclared"
	ErrorBodyUnfit      ID = "error-body-unfit"
	SunsetPassed        ID = "sunset-passed"
	MetaSchema          ID = "meta-schema"
	OpenAPIInvalid      ID = "openapi-invalid"
)
