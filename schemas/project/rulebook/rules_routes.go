package rulebook

import "github.com/charter/charter/schemas/report/rule"

var routeRules = group{"routes", "the routes gate", "These rules compare the contract's operations with the router, the client and the handlers.", []row{
	{rule.RouteUnreachable, isError, "A request for a route is sent to another route, or to no route.", "Give it a path or a method of its own."},
	{rule.ClientMissing, isError, "An operation has no client method, and is not server-only.", "Run `charter gen`, or mark it `x-charter-audience: server-only`."},
	{rule.ReasonMissing, isError, "A server-only operation does not say why.", "Add `x-charter-reason`."},
	{rule.OperationStub, isWarning, "A handler does nothing but return `ErrNotImplemented`.", "Write it, or mark the operation `x-charter-planned: true`."},
}}
