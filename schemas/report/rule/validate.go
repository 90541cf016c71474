package rule

// The rules of the validate command.
const (
	FileEmpty       ID = "file-empty"
	SchemaViolation ID = "schema-violation"
)
