package rulebook

import "github.com/charter/charter/schemas/report/rule"

var errorRules = group{"errors", "the errors gate", "Compares the contract's `x-charter-errors` with the Go code.", []row{
	{ids{rule.ErrorUnlistedOwner}, isError, "A package emits a code whose row does not list it. A comparison, a `case`, a test and generated code are not emissions.", "Call an owner instead, or add the package's folder to `owners`."},
	{ids{rule.ErrorUnused}, isError, "A row, or one owner of it, has no emitter.", "Remove the row or the owner, or return the code."},
	{ids{rule.ErrorUnregistered}, isError, "A code reaches one of `errors.carriers`, and has no row.", "Correct its spelling, or add a row."},
	{ids{rule.ErrorUnknown}, isError, "An operation lists a code that is neither declared nor standard.", "Declare it, or remove it from the list."},
	{ids{rule.ErrorCasing}, isError, "A code is not in the casing that most of the ledger's codes have.", "Rename it."},
	{ids{rule.ErrorRepeatsStandard}, isError, "A row has the name of a standard code.", "Remove the row."},
	{ids{rule.ErrorStatusMissing}, isError, "Go code emits the generated value of a row that has no status, so the caller would get a 500.", "Give the row a status."},
	{ids{rule.ErrorSynonym}, isError, "All of a code's words occur in one standard code, or it is the reason phrase of a standard code's status. No waiver gives a reason.", "Use the standard code, or add `waiver: {shadows: CODE, reason: ...}`."},
	{ids{rule.WaiverStale}, isError, "A waiver's code is not a synonym of the one that it names.", "Remove the waiver."},
	{ids{rule.ErrorUndeclaredOnRoute}, isError, "A handler can return, through static calls, a declared code that its operation does not list.", "List the code, or test for it with `errors.Is` on the path that is shown."},
	{ids{rule.ErrorUnresolved}, isNote, "A handler's error comes from an interface, a function value or a library, or a carrier gets a message, or a value that is computed at run time. The code is then not known.", "None is needed. Call the concrete function, or use a constant, to have it checked."},
}}
