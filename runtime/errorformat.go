package runtime

// ErrorFormat is an API's own error body, from x-charter-error-body. It takes the place of the [Problem].
type ErrorFormat struct {
	MediaType string
	// These are JSON Pointers into the body, and empty for what it has no place for.
	Code, Message, Title, Status, Instance, Violations string
	// Details points to the object that a code's details are members of. It is empty for the body itself.
	Details string
	// Times and Paths point to the members that get the time of the failure, and the path of the request.
	Times, Paths []string
	// BodyKeys are the keys of that object that the body's own schema declares.
	BodyKeys []string
	// MaxMessage is how many characters the message may have, or 0 for any number.
	MaxMessage int
	Violation  ViolationFormat
	// Templates has a body for each code that can be sent.
	Templates []ErrorTemplate
}

// ErrorTemplate is the body of one code, before the facts of a failure are added.
type ErrorTemplate struct {
	Code string
	// Spelling is the code as the body has it, or empty if the body has none.
	Spelling string
	// Substitute is true if the schema does not allow the code's own spelling. Only the status then tells which code is meant.
	Substitute bool
	JSON       string
}

// ViolationFormat is one entry at [ErrorFormat.Violations].
type ViolationFormat struct {
	// Keyed is true if the entries are the values of an object whose keys are the fields, and not the items of a list.
	Keyed bool
	// Template is an entry as JSON. If it is empty, an entry is a [Violation].
	Template string
	// Message points into the entry. It is empty if the entry is only its message.
	Message string
	// These point into the entry too, and are empty for what it has no place for. Field is
	// a name such as "items.7.count", and Path a list such as ["body", "items", "7", "count"].
	Field, Path, Pointer, In, Code string
}
