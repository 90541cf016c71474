package rule

// The rules of the test command.
const (
	ViolationAccepted ID = "violation-accepted"
	AnonymousAccepted ID = "anonymous-accepted"
	MethodAccepted    ID = "method-accepted"
	RouteMissing      ID = "route-missing"
	ResponseInvalid   ID = "response-invalid"
	ErrorUnlisted     ID = "error-unlisted"
	ResponseMissing   ID = "response-missing"
	ServerError       ID = "server-error"
	CreatedMissing    ID = "created-missing"
	DeletedPresent    ID = "deleted-present"
	WriteLost         ID = "write-lost"
	LeftBehind        ID = "left-behind"
	ValidRefused      ID = "valid-refused"
	AnonymousInformed ID = "anonymous-informed"
	CaseNotFound      ID = "case-not-found"
)
