package rulebook

import "github.com/charter/charter/schemas/report/rule"

var contractRules = group{"contract", "the contract gate", "What is wrong or surprising in a contract that loads.", []row{
	{ids{rule.VersionAsNumber}, isError, "An integer has a name that ends in `version`, is not marked, and can exceed 2^53, where JavaScript loses digits.", "Add `x-charter-version: true`. If a number is meant, add a `maximum` or `x-charter-version: false`."},
	{ids{rule.ExampleInvalid}, isError, "An example does not match its schema.", "Correct the example or the schema."},
	{ids{rule.DefaultInvalid}, isWarning, "A default does not match its schema.", "Correct or remove the default."},
	{ids{rule.SchemaUnsatisfiable}, isWarning, "No value can satisfy a schema.", "Remove one of the keywords that contradict each other."},
	{ids{rule.EnumUnreachable}, isWarning, "An enum lists a value that its `type` refuses.", "Correct the type, or the value's quotes."},
	{ids{rule.NullableWithoutType}, isWarning, "`nullable` has no `type` beside it. charter allows `null`, but other tools may not.", "Add the type, or move to OpenAPI 3.1."},
	{ids{rule.NullableIneffective}, isWarning, "`null` is refused despite `nullable`.", "List `null` in the enum, or let the subschemas allow it."},
	{ids{rule.FormatUnknown}, isWarning, "A `format` is not known, and is not checked.", "Correct the spelling, or add a `pattern`."},
	{ids{rule.PatternBacktracks}, isWarning, "A pattern needs backtracking, so its time is bounded by a budget and is not linear.", "Avoid look-arounds and back references."},
	{ids{rule.MediaUnchecked}, isWarning, "A media type cannot be checked against its schema.", "Use JSON or a form, or declare bytes."},
	{ids{rule.RouteAmbiguous}, isWarning, "Two operations match the same requests, and the first is served.", "Give one another path or method."},
	{ids{rule.PaginationInvalid}, isError, "`x-charter-pagination` names a parameter, a header or a property that the operation does not have, or one of the wrong type.", "Correct the name or the pointer, or declare what it names."},
	{ids{rule.RefusalUndeclared}, isWarning, "A declared response does not allow the body with which a server or the gateway refuses a request.", "Add the `x-charter-error-body` that the finding proposes, or let the response allow the body."},
	{ids{rule.ErrorBodyUnfit}, errorOrWarning, "The schema of `x-charter-error-body` does not allow a code or its details, or requires a value that charter does not have. It is an error for a code that the contract names.", "Add `codes`, `constants` or `details` to the block, or change the schema."},
	{ids{rule.SunsetPassed}, isWarning, "The sunset of a deprecated operation, parameter or schema has passed, and the contract still has it.", "Remove or retire it once no caller uses it, or move the date."},
	{ids{rule.MetaSchema}, isWarning, "A schema does not match its dialect's meta-schema.", "Correct it, as other tools may refuse it."},
	{ids{rule.OpenAPIInvalid}, isWarning, "A document violates the OpenAPI specification in a way that does not affect requests or responses.", "Correct it, as other tools may refuse it."},
}}
