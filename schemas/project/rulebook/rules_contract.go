package rulebook

import "github.com/charter/charter/schemas/report/rule"

var contractRules = group{"contract", "the contract gate", "These rules find mistakes in a contract that charter can read.", []row{
	{rule.VersionAsNumber, isError, "An integer whose name ends in `version` can exceed 2^53. JavaScript loses digits of such a number.", "Add `x-charter-version: true` to send it as a string. To keep a number, add a `maximum` or `x-charter-version: false`."},
	{rule.ExampleInvalid, isError, "An example does not match its schema.", "Correct the example or the schema."},
	{rule.DefaultInvalid, isWarning, "A default does not match its schema.", "Correct or remove the default."},
	{rule.SchemaUnsatisfiable, isWarning, "No value can satisfy a schema.", "Remove one of the keywords that contradict each other."},
	{rule.EnumUnreachable, isWarning, "An enum lists a value that its `type` refuses.", "Correct the type, or the value's quotes."},
	{rule.NullableWithoutType, isWarning, "`nullable` has no `type` beside it. charter allows `null`, but other tools may not.", "Add the type, or move to OpenAPI 3.1."},
	{rule.NullableIneffective, isWarning, "`null` is refused despite `nullable`.", "List `null` in the enum, or let the subschemas allow it."},
	{rule.FormatUnknown, isWarning, "A `format` is not known, and is not checked.", "Correct the spelling, or add a `pattern`."},
	{rule.PatternBacktracks, isWarning, "A pattern needs backtracking, so it can be slow. A value that takes too many steps is refused.", "Avoid look-arounds and back references."},
	{rule.MediaUnchecked, isWarning, "charter cannot validate a body of this media type against its schema.", "Use JSON or a form, or declare the body as `format: binary`."},
	{rule.RouteAmbiguous, isWarning, "Two operations match the same requests, so only the first is served.", "Give one of them another path or method."},
	{rule.PaginationInvalid, isError, "`x-charter-pagination` names a parameter, a header or a property that the operation does not have, or one of the wrong type.", "Correct the name or the pointer, or declare what it names."},
	{rule.RefusalUndeclared, isWarning, "The server or the gateway refuses invalid requests with an error body that the declared response does not allow.", "Add the `x-charter-error-body` that the finding proposes, or let the response allow the body."},
	{rule.ErrorBodyUnfit, errorOrWarning, "The schema of `x-charter-error-body` does not allow a code or its details, or requires a value that charter cannot supply. This is an error if your contract names the code.", "Add `codes`, `constants` or `details` to the block, or change the schema."},
	{rule.SunsetPassed, isWarning, "A deprecated operation, parameter or schema is still in the contract after its sunset date.", "Remove or retire it once no caller uses it, or move the date."},
	{rule.MetaSchema, isWarning, "A schema does not match its dialect's meta-schema.", "Correct it, as other tools may refuse it."},
	{rule.OpenAPIInvalid, isWarning, "A document violates the OpenAPI specification in a way that does not affect requests or responses.", "Correct it, as other tools may refuse it."},
}}
