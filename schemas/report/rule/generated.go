package rule

// The rules of the generated gate.
const (
	GeneratedStale ID = "generated-stale"
	FileInTheWay   ID = "file-in-the-way"
	GoTypeInvalid  ID = "go-type-invalid"
	GeneratorFault ID = "generator-fault"
)
