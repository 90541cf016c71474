package rule

// The rules of the errors gate.
const (
	ErrorUnlistedOwner     ID = "error-unlisted-owner"
	ErrorUnused            ID = "error-unused"
	ErrorUnknown           ID = "error-unknown"
	ErrorUnregistered      ID = "error-unregistered"
	ErrorStatusMissing     ID = "error-status-missing"
	ErrorRepeatsStandard   ID = "error-repeats-standard"
	ErrorCasing            ID = "error-casing"
	ErrorSynonym           ID = "error-synonym"
	WaiverStale            ID = "waiver-stale"
	ErrorUndeclaredOnRoute ID = "error-undeclared-on-route"
	ErrorUnresolved        ID = "error-unresolved"
)
