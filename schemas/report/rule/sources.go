package rule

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
	OverlayInvalid          ID = "overlay-invalid"
	OverlayUnmatched        ID = "overlay-unmatched"
	OperationID             ID = "operation-id"
)
