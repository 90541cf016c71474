package check

import "github.com/charter/charter/schemas/report/rule"

var errorRules = group{"the errors gate", "Compares the contract's `x-charter-errors` with the Go code.", []row{
	{ids{rule.ErrorUnlistedOwner}, isError, "A package emits a code whose row does not list it. A comparison, a `case`, a test and generated code are not emissions.", "Call an owner instead, or add the package's folder to `owners`."},
	{ids{rule.ErrorUnused}, isError, "A row, or one owner of it, has no emitter.", "Remove the row or the owner, or return the code."},
	{ids{rule.ErrorUnknown}, isError, "An operation lists a code that is neither declared nor standard.", "Declare it, or remove it from the list."},
	{ids{rule.ErrorCasing}, isError, "A code is not in upper snake case, or repeats a standard one.", "Rename it, or remove the row and use the standard code."},
	{ids{rule.ErrorSynonym}, isError, "All of a code's words occur in one standard code, or it is the reason phrase of a standard code's status. No waiver gives a reason.", "Use the standard code, or add `waiver: {shadows: CODE, reason: ...}`."},
	{ids{rule.WaiverStale}, isError, "A waiver's code is not a synonym of the one that it names.", "Remove the waiver."},
	{ids{rule.ErrorUndeclaredOnRoute}, isError, "A handler can return, through static calls, a declared code that its operation does not list.", "List the code, or test for it with `errors.Is` on the path that is shown."},
	{ids{rule.ErrorUnresolved}, isNote, "A handler's error comes from an interface, a function value or a library, so its code is not known.", "None is needed. Call the concrete function to have it checked."},
}}
