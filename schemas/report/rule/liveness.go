package rule

// The rules of the liveness gate.
const (
	SchemaUnused   ID = "schema-unused"
	PlannedServed  ID = "planned-served"
	PropertyUnread ID = "property-unread"
)
