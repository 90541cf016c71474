package check

import "github.com/charter/charter/schemas/report/rule"

var conformanceRules = group{"the test command", "Each failure comes with a `curl` line that repeats its request.", []row{
	{ids{rule.ViolationAccepted}, isError, "The server accepted a request that violates the contract, or failed on it with 500.", "Refuse it with a 4xx status, or loosen the constraint."},
	{ids{rule.AnonymousAccepted}, isError, "A secured path answered a request that had no credentials.", "Answer 401 before anything else."},
	{ids{rule.MethodAccepted}, isError, "A path answered a method that the contract does not give it.", "Answer 405, or declare the operation."},
	{ids{rule.RouteMissing}, isError, "The server does not have an operation.", "Serve it, mark it `x-charter-planned`, or correct the path in `--url`."},
	{ids{rule.ResponseInvalid}, errorOrWarning, "A response has a status, a header or a body that the contract does not allow. It is a warning for an undeclared status in answer to an invalid request, and for a body too large to check.", "Correct the response, or declare it."},
	{ids{rule.ErrorUnlisted}, isError, "An error carries a code that its operation does not list.", "List it in the operation's `x-charter-errors`, or send another."},
	{ids{rule.ResponseMissing}, isError, "The server closed the connection or took too long.", "See its log, or raise `--timeout`."},
	{ids{rule.ValidRefused}, isWarning, "A valid request was refused as malformed, or failed with a 5xx status.", "State in the contract what the server requires, or give examples that it accepts."},
	{ids{rule.AnonymousInformed}, isWarning, "A request without credentials was refused, but not with 401 or 403.", "Answer 401 before routing and validation."},
	{ids{rule.CaseNotFound}, isNote, "No request was found that violates a constraint, or that is valid in a media type.", "Test it by hand, or give an example."},
}}
