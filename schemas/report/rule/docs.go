package rule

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
	DocsUnknownRoute  ID = "docs-unknown-route"
	DocsContentType   ID = "docs-content-type"
	DocsCompile       ID = "docs-compile"
	DocsSuggestion    ID = "docs-suggestion"
	DocsNotInvalid    ID = "docs-not-invalid"
	DocsUnchecked     ID = "docs-unchecked"
)
