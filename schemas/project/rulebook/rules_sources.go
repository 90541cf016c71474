package rulebook

import "github.com/charter/charter/schemas/report/rule"

var sourceRules = group{"sources", "reading sources", "Every command reports these. An error stops all gates, and `charter check contract` shows the warnings.", []row{
	{rule.ConfigInvalid, isError, "`charter.yaml` has an unknown key or a wrong value, or a source matches no file. The exit status is 2.", "Correct it. `charter schema config` prints its schema."},
	{rule.FileUnreadable, isError, "A source cannot be opened.", "Correct its path or its permissions."},
	{rule.Syntax, isError, "A file is not well-formed JSON or YAML.", "Correct it at the position shown."},
	{rule.DuplicateKey, errorOrWarning, "An object has a key twice. In a source, it is a warning if both values are the same.", "Remove one of the two."},
	{rule.Limit, isError, "A file exceeds a limit on size, nesting, values, numbers or YAML aliases.", "Split it, and share parts with `$ref`."},
	{rule.DocumentInvalid, isError, "A source is empty, or is neither an OpenAPI document nor a schema.", "State its version, as in `openapi: 3.1.0`."},
	{rule.VersionUnsupported, isError, "A source has an OpenAPI version, a dialect or a vocabulary that charter does not read.", "Use Swagger 2.0, OpenAPI 3.0 to 3.2, or JSON Schema draft 4 to 2020-12."},
	{rule.DialectUnknown, isWarning, "`$schema` names a meta-schema that is not known.", "Name a standard dialect, or map the URL to a folder."},
	{rule.ValueInvalid, isError, "A keyword has a malformed value, and charter cannot tell what is meant.", "Give it the type that the message names."},
	{rule.ValueUntidy, isWarning, "A keyword has a malformed value, but charter can tell what is meant.", "Write it as the message says."},
	{rule.KeywordUnknown, errorOrWarning, "A key is not a keyword. It is an error if it is a misspelling of a keyword that the server would enforce.", "Correct the spelling. If the key is your own, start its name with `x-`."},
	{rule.KeywordIgnored, isWarning, "A keyword has no effect in this position.", "Move it or remove it."},
	{rule.ExtensionInvalid, isError, "An `x-charter-` extension is misspelled, misplaced or has a wrong value.", "Write it as the message says."},
	{rule.PatternInvalid, isError, "A pattern is not an ECMA-262 regular expression.", "Write it as JavaScript would read it."},
	{rule.RefUnresolved, errorOrWarning, "A `$ref` points to nothing. In an example, it is a warning.", "Correct the reference."},
	{rule.RefOutside, isError, "A `$ref` points outside the project, its git repository and its Go module.", "Move the file into the project, or map a URL to its folder."},
	{rule.ImportCycle, isError, "Projects import each other.", "Move what they share to another project."},
	{rule.RefRemote, isError, "A `$ref` is a URL that no file has as its `$id`. charter never fetches one.", "Save the file, and add the URL to `map`."},
	{rule.RefAmbiguous, errorOrWarning, "Two files have the same `$id`, or two schemas have the same anchor.", "Rename one of them."},
	{rule.RefCycle, isError, "References form a loop that passes through no property or item.", "Let the recursion pass through a property or an item."},
	{rule.DiscriminatorUnresolved, isWarning, "A discriminator cannot select one of its branches, so charter ignores the discriminator.", "Give it a `mapping`, or each branch a `const`."},
	{rule.OverlayInvalid, isError, "An overlay is malformed, names a file that cannot be read, or has an update that does not fit its target.", "Correct the overlay. To replace a value with a value of another kind, remove it first."},
	{rule.OverlayUnmatched, isError, "An overlay's action matches nothing, or the file that it extends is not part of the contract.", "Fix the target, or remove the action."},
	{rule.SecurityUndefined, isWarning, "A security requirement names a scheme that is not defined, so no request can satisfy it.", "Define it under `components.securitySchemes`."},
	{rule.OperationID, isWarning, "An `operationId` is missing or repeated, so charter makes a name from the method and the path.", "Give the operation a unique `operationId`."},
}}
