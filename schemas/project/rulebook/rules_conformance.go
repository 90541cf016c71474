package rulebook

import "github.com/charter/charter/schemas/report/rule"

var conformanceRules = group{"conformance", "the test command", "Each failure comes with the `curl` commands that repeat it.", []row{
	{ids{rule.ViolationAccepted}, isError, "The server accepted a request that violates the contract.", "Refuse it with a 4xx status, or loosen the constraint."},
	{ids{rule.AnonymousAccepted}, isError, "A secured path answered a request that had no credentials.", "Answer 401 before anything else."},
	{ids{rule.MethodAccepted}, isError, "A path answered a method that the contract does not give it.", "Answer 405, or declare the operation."},
	{ids{rule.RouteMissing}, isError, "The server does not have an operation.", "Serve it, mark it `x-charter-planned`, or correct the path in `--url`."},
	{ids{rule.ResponseInvalid}, errorOrWarning, "A response has a status, a header or a body that the contract does not allow. It is a warning for an undeclared status in answer to an invalid request, and for a body too large to check.", "Correct the response, or declare it."},
	{ids{rule.ErrorUnlisted}, isError, "An error carries a code that its operation does not list.", "List it in the operation's `x-charter-errors`, or send another."},
	{ids{rule.ResponseMissing}, isError, "The server closed the connection or took too long.", "See its log, or raise `--timeout`."},
	{ids{rule.ServerError}, isError, "The server answered 500, whether or not the contract declares that status.", "See its log. Refuse with a 4xx status what it cannot serve."},
	{ids{rule.CreatedMissing}, isError, "An item that the server has just created cannot be read. It is a warning if only its list is empty.", "Store the item before answering, and return the key under which it is found."},
	{ids{rule.DeletedPresent}, isError, "An item that the server has deleted is still returned unchanged, or is still listed.", "Answer 404 or 410, or mark the item as deleted."},
	{ids{rule.WriteLost}, isError, "The response to a write showed a value that was sent, and the next read shows another.", "Store the value, or answer with the one that was stored."},
	{ids{rule.ValidRefused}, isWarning, "A valid request was refused as malformed, or answered with a 5xx status other than 500.", "State in the contract what the server requires, or give examples that it accepts."},
	{ids{rule.AnonymousInformed}, isWarning, "A request without credentials was refused, but not with 401, 403 or 404.", "Answer 401 before routing and validation."},
	{ids{rule.LeftBehind}, isNote, "The run created items that it could not delete.", "Delete them by hand, or test a server whose data you can discard."},
	{ids{rule.CaseNotFound}, isNote, "No request was found that violates a constraint, or that is valid in a media type.", "Test it by hand, or give an example."},
}}
