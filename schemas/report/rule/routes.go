package rule

// The rules of the routes gate.
const (
	RouteUnreachable ID = "route-unreachable"
	ClientMissing    ID = "client-missing"
	ReasonMissing    ID = "reason-missing"
	OperationStub    ID = "operation-stub"
)
