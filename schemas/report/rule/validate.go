package rule

// The rules of the validate command.
const (
	FileEmpty         ID = "file-empty"
	RootUnconstrained ID = "root-unconstrained"
	SchemaViolation   ID = "schema-violation"
)
