// Package rule names the rules that findings report. Users store these names in
// baselines and configuration, so none may change. Package ledger/check describes each.
package rule

// ID is a rule's stable name, in lower case with hyphens.
type ID string

// The rules of reading sources.
const (
	ConfigInvalid           ID = "config-invalid"
	FileUnreadable          ID = "file-unreadable"
	Syntax                  ID = "syntax"
	DuplicateKey            ID = "duplicate-key"
	Limit                   ID = "limit"
	DocumentInvalid         ID = "document-invalid"
	VersionUnsupported      ID = "version-unsupported"
	DialectUnknown          ID = "dialect-unknown"
	ValueInvalid            ID = "value-invalid"
	ValueUntidy             ID = "value-untidy"
	KeywordUnknown          ID = "keyword-unknown"
	KeywordIgnored          ID = "keyword-ignored"
	ExtensionInvalid        ID = "extension-invalid"
	PatternInvalid          ID = "pattern-invalid"
	RefUnresolved           ID = "ref-unresolved"
	RefOutside              ID = "ref-outside"
	RefRemote               ID = "ref-remote"
	RefAmbiguous            ID = "ref-ambiguous"
	RefCycle                ID = "ref-cycle"
	DiscriminatorUnresolved ID = "discriminator-unresolved"
	SecurityUndefined       ID = "security-undefined"
	OperationID             ID = "operation-id"
)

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
	MetaSchema          ID = "meta-schema"
	OpenAPIInvalid      ID = "openapi-invalid"
)

// The rules of the generated gate.
const (
	GeneratedStale ID = "generated-stale"
	FileInTheWay   ID = "file-in-the-way"
	GoTypeInvalid  ID = "go-type-invalid"
	GeneratorFault ID = "generator-fault"
)

// The rules of the errors gate.
const (
	ErrorUnlistedOwner     ID = "error-unlisted-owner"
	ErrorUnused            ID = "error-unused"
	ErrorUnknown           ID = "error-unknown"
	ErrorCasing            ID = "error-casing"
	ErrorSynonym           ID = "error-synonym"
	WaiverStale            ID = "waiver-stale"
	ErrorUndeclaredOnRoute ID = "error-undeclared-on-route"
	ErrorUnresolved        ID = "error-unresolved"
)

// The rules of the routes gate.
const (
	RouteUnreachable ID = "route-unreachable"
	ClientMissing    ID = "client-missing"
	ReasonMissing    ID = "reason-missing"
	OperationStub    ID = "operation-stub"
)

// The rules of the liveness gate.
const (
	SchemaUnused   ID = "schema-unused"
	PlannedServed  ID = "planned-served"
	PropertyUnread ID = "property-unread"
)

// The rules of the docs gate.
const (
	DocsConfig        ID = "docs-config"
	DocsMarker        ID = "docs-marker"
	DocsUnknownName   ID = "docs-unknown-name"
	DocsSyntax        ID = "docs-syntax"
	DocsSchema        ID = "docs-schema"
	DocsUndeclaredKey ID = "docs-undeclared-key"
	DocsRetiredKey    ID = "docs-retired-key"
	DocsRequest       ID = "docs-request"
	DocsNotInvalid    ID = "docs-not-invalid"
	DocsUnchecked     ID = "docs-unchecked"
)

// The rules of the baseline.
const (
	BaselineInvalid ID = "baseline-invalid"
	BaselineStale   ID = "baseline-stale"
	BaselineGrown   ID = "baseline-grown"
)

// The rules of the validate command.
const (
	FileEmpty       ID = "file-empty"
	SchemaViolation ID = "schema-violation"
)

// The rules of the test command.
const (
	ViolationAccepted ID = "violation-accepted"
	AnonymousAccepted ID = "anonymous-accepted"
	MethodAccepted    ID = "method-accepted"
	RouteMissing      ID = "route-missing"
	ResponseInvalid   ID = "response-invalid"
	ErrorUnlisted     ID = "error-unlisted"
	ResponseMissing   ID = "response-missing"
	ValidRefused      ID = "valid-refused"
	AnonymousInformed ID = "anonymous-informed"
	CaseNotFound      ID = "case-not-found"
)

// The rules of the diff command.
const (
	OperationAdded        ID = "operation-added"
	OperationRemoved      ID = "operation-removed"
	WebhookAdded          ID = "webhook-added"
	WebhookRemoved        ID = "webhook-removed"
	BasePathChanged       ID = "base-path-changed"
	ParameterAdded        ID = "parameter-added"
	ParameterRemoved      ID = "parameter-removed"
	ParameterRetired      ID = "parameter-retired"
	ParameterRequired     ID = "parameter-required"
	ParameterOptional     ID = "parameter-optional"
	ParameterStyleChanged ID = "parameter-style-changed"
	HeaderAdded           ID = "header-added"
	HeaderRemoved         ID = "header-removed"
	HeaderRetired         ID = "header-retired"
	HeaderRequired        ID = "header-required"
	HeaderOptional        ID = "header-optional"
	HeaderStyleChanged    ID = "header-style-changed"
	BodyAdded             ID = "body-added"
	BodyRemoved           ID = "body-removed"
	BodyRequired          ID = "body-required"
	BodyOptional          ID = "body-optional"
	MediaTypeAdded        ID = "media-type-added"
	MediaTypeRemoved      ID = "media-type-removed"
	EncodingChanged       ID = "encoding-changed"
	EncodingStyleChanged  ID = "encoding-style-changed"
	StatusAdded           ID = "status-added"
	StatusRemoved         ID = "status-removed"
	SecurityChanged       ID = "security-changed"
	CodeAdded             ID = "code-added"
	CodeRemoved           ID = "code-removed"
	CodeStatusChanged     ID = "code-status-changed"
	CodeListed            ID = "code-listed"
	CodeUnlisted          ID = "code-unlisted"
	SchemaAdded           ID = "schema-added"
	SchemaRemoved         ID = "schema-removed"
	SchemaChanged         ID = "schema-changed"
	PropertyAdded         ID = "property-added"
	PropertyRemoved       ID = "property-removed"
	PropertyRetired       ID = "property-retired"
	PropertyRefused       ID = "property-refused"
	PropertyAdmitted      ID = "property-admitted"
	SchemaRenamed         ID = "schema-renamed"
	DocsImpact            ID = "docs-impact"
	VersionNotBumped      ID = "version-not-bumped"
	AcceptedBreakStale    ID = "accepted-break-stale"
	BreaksInvalid         ID = "breaks-invalid"
)
