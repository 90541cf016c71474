package rulebook

import "github.com/charter/charter/schemas/report/rule"

var errorRules = group{"errors", "the errors gate", "These rules compare the contract's `x-charter-errors` with the Go code.", []row{
	{rule.ErrorUnlistedOwner, isError, "A package returns or sends an error code, but is not among the code's `owners`. Comparisons, tests and generated code do not count.", "Add the package's folder to `owners`, or get the error from a package that owns the code."},
	{rule.ErrorUnused, isError, "No package returns a declared code, or one of the code's `owners` never returns it.", "Remove the code or the owner, or return the code."},
	{rule.ErrorUnregistered, isError, "Go code uses an error code that is not declared. The code was found in one of `errors.carriers`, or in your own error body.", "Correct its spelling, or declare it under `x-charter-errors`."},
	{rule.ErrorUnknown, isError, "An operation lists a code that is neither declared nor standard.", "Declare it, or remove it from the list."},
	{rule.ErrorCasing, isError, "A code is not written in the style of most other codes, such as `USER_BANNED` or `user_banned`.", "Rename it."},
	{rule.ErrorRepeatsStandard, isError, "`x-charter-errors` declares a code that has the name of a standard code.", "Remove the declaration. Standard codes are always available."},
	{rule.ErrorStatusMissing, isError, "Go code returns the generated value of a code that has no status, so the caller would get a 500.", "Give the code a `status`."},
	{rule.ErrorSynonym, isError, "A code seems to mean the same as a standard code, as `NOT_FOUND` does. All its words occur in the standard code, or it is the HTTP name of that code's status.", "Use the standard code. To keep yours, add `waiver: {shadows: CODE, reason: ...}`."},
	{rule.WaiverStale, isError, "A code has a `waiver`, but is not a synonym of the standard code that `shadows` names.", "Remove the waiver."},
	{rule.ErrorUndeclaredOnRoute, isError, "A handler can return an error code that its operation does not list.", "Add the code to the operation's `x-charter-errors`, or handle it with `errors.Is` in the calls that the finding shows."},
	{rule.ErrorUnresolved, isNote, "charter cannot tell which code an error has. The error comes from an interface, a function value or a library, or its code is a message or is computed at run time.", "No fix is needed. To have the code checked, call the concrete function, or use a constant."},
}}
