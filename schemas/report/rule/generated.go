package rule

// The rules of the generated gate.
const (
	GeneratedStale ID = "generated-stale"
	FileInTheWay   ID = "file-in-the-way"
	NameTaken      ID = "name-taken"
	StubShadows    ID = "stub-shadows"
	ImportStale    ID = "import-stale"
	ImportUnusable ID = "import-unusable"
	ImportDiffers  ID = "import-differs"
	SourceRepeated ID = "source-repeated"
	GoTypeInvalid  ID = "go-type-invalid"
	GeneratorFault ID = "generator-fault"
)
