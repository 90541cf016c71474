package rulebook

import "github.com/charter/charter/schemas/report/rule"

var routeRules = group{"routes", "the routes gate", "Compares the catalog with the router, the client and the handlers.", []row{
	{ids{rule.RouteUnreachable}, isError, "A request for a route reaches another one, or none.", "Give it a path or a method of its own."},
	{ids{rule.ClientMissing}, isError, "An operation has no client method, and is not server-only.", "Run `charter gen`, or mark it `x-charter-audience: server-only`."},
	{ids{rule.ReasonMissing}, isError, "A server-only operation does not say why.", "Add `x-charter-reason`."},
	{ids{rule.OperationStub}, isWarning, "A handler does nothing but return `ErrNotImplemented`.", "Write it, or mark the operation `x-charter-planned: true`."},
}}
