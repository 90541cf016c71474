package rulebook

import "github.com/charter/charter/schemas/report/rule"

var conformanceRules = group{"conformance", "the test command", "Each failure comes with the `curl` commands that repeat it.", []row{
	{rule.ViolationAccepted, isError, "The server accepted a request that violates the contract.", "Refuse it with a 4xx status, or loosen the constraint."},
	{rule.AnonymousAccepted, isError, "A secured path accepted a request that had no credentials.", "Answer 401 before anything else."},
	{rule.MethodAccepted, isError, "A path accepted a method that the contract does not declare for it.", "Answer 405, or declare the operation."},
	{rule.RouteMissing, isError, "The server does not have an operation.", "Serve it, mark it `x-charter-planned`, or correct the path in `--url`."},
	{rule.ResponseInvalid, errorOrWarning, "A response has a status, a header or a body that the contract does not allow. It is a warning for an undeclared status in answer to an invalid request, and for a body too large to check.", "Correct the response, or declare it."},
	{rule.ErrorUnlisted, isError, "An error response has a code that its operation does not list.", "Add the code to the operation's `x-charter-errors`, or send another code."},
	{rule.ResponseMissing, isError, "The server closed the connection or took too long.", "Read the server's log, or raise `--timeout`."},
	{rule.ServerError, isError, "The server answered 500, whether or not the contract declares that status.", "Read the server's log. If it cannot serve such a request, answer with a 4xx status."},
	{rule.CreatedMissing, isError, "An item that the server has just created cannot be read. This is only a warning if the item is just missing from an empty list.", "Store the item before answering, and return its key."},
	{rule.DeletedPresent, isError, "An item that the server has deleted is still returned unchanged, or is still listed.", "Answer 404 or 410, or mark the item as deleted."},
	{rule.WriteLost, isError, "The response to a write confirmed a value, but the next read returned a different value.", "Store the value, or answer with the value that was really stored."},
	{rule.ValidRefused, isWarning, "A valid request was refused as malformed, or answered with a 5xx status other than 500.", "State in the contract what the server requires, or give examples that it accepts."},
	{rule.AnonymousInformed, isWarning, "A request without credentials was refused, but not with 401, 403 or 404.", "Answer 401 before routing and validation."},
	{rule.LeftBehind, isNote, "The run created items that it could not delete.", "Delete them by hand, or test a server whose data you can discard."},
	{rule.CaseNotFound, isNote, "charter could not build a request that violates a constraint, or a valid request for a media type.", "Test it by hand, or give an example."},
}}
