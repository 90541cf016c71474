package rulebook

import "github.com/charter/charter/schemas/report/rule"

var sourceRules = group{"sources", "reading sources", "Every command reports these. An error stops all gates, and `charter check contract` shows the warnings.", []row{
	{ids{rule.ConfigInvalid}, isError, "`charter.yaml` has an unknown key or a wrong value, or a source matches no file. The exit status is 2.", "Correct it. `charter schema config` prints its schema."},
	{ids{rule.FileUnreadable}, isError, "A source cannot be opened.", "Correct its path or its permissions."},
	{ids{rule.Syntax}, isError, "A file is not well-formed JSON or YAML.", "Correct it at the position shown."},
	{ids{rule.DuplicateKey}, errorOrWarning, "An object has a key twice. In a source, it is a warning if both values are the same.", "Remove one."},
	{ids{rule.Limit}, isError, "A file exceeds a limit on size, nesting, values, numbers or YAML aliases.", "Split it, and share parts with `$ref`."},
	{ids{rule.DocumentInvalid}, isError, "A source is empty, or is neither an OpenAPI document nor a schema.", "State its version, as in `openapi: 3.1.0`."},
	{ids{rule.VersionUnsupported}, isError, "A source has an OpenAPI version, a dialect or a vocabulary that charter does not read.", "Use Swagger 2.0, OpenAPI 3.0 to 3.2, or JSON Schema draft 4 to 2020-12."},
	{ids{rule.DialectUnknown}, isWarning, "`$schema` names a meta-schema that is not known.", "Name a standard dialect, or map the URL to a folder."},
	{ids{rule.ValueInvalid}, isError, "A keyword has a value whose meaning is not clear.", "Give it the type that the message names."},
	{ids{rule.ValueUntidy}, isWarning, "A keyword has a malformed value whose meaning is clear anyway.", "Write it as the message says."},
	{ids{rule.KeywordUnknown}, errorOrWarning, "A key is not a keyword. It is an error if it is a misspelling of a keyword that the server would enforce.", "Correct the spelling, or start a note of your own with `x-`."},
	{ids{rule.KeywordIgnored}, isWarning, "A keyword has no effect in this position.", "Move it or remove it."},
	{ids{rule.ExtensionInvalid}, isError, "An `x-charter-` extension is misspelled, misplaced or has a wrong value.", "Write it as the message says."},
	{ids{rule.PatternInvalid}, isError, "A pattern is not an ECMA-262 regular expression.", "Write it as JavaScript would read it."},
	{ids{rule.RefUnresolved}, errorOrWarning, "A `$ref` points to nothing. In an example, it is a warning.", "Correct the reference."},
	{ids{rule.RefOutside}, isError, "A `$ref` points outside the project, its git repository and its Go module.", "Move the file in, or map a URL to its folder."},
	{ids{rule.ImportCycle}, isError, "Projects import each other.", "Move what they share to another project."},
	{ids{rule.RefRemote}, isError, "A `$ref` is a URL that no file has as its `$id`. charter never fetches one.", "Save the file, and add the URL to `map`."},
	{ids{rule.RefAmbiguous}, errorOrWarning, "Two files have the same `$id`, or two schemas the same anchor.", "Rename one."},
	{ids{rule.RefCycle}, isError, "References form a loop that passes through no property or item.", "Let the recursion pass through a property or an item."},
	{ids{rule.DiscriminatorUnresolved}, isWarning, "A discriminator cannot select a branch, so the plain union applies.", "Give it a `mapping`, or each branch a `const`."},
	{ids{rule.OverlayInvalid}, isError, "An overlay is malformed, names a file that cannot be read, or has an update that does not fit its target.", "Fix the overlay. To replace a value by one of another kind, remove it first."},
	{ids{rule.OverlayUnmatched}, isError, "An overlay's action matches nothing, or the file that it extends is not part of the contract.", "Fix the target, or remove the action."},
	{ids{rule.SecurityUndefined}, isWarning, "A security requirement names a scheme that is not defined, so no request can satisfy it.", "Define it under `components.securitySchemes`."},
	{ids{rule.OperationID}, isWarning, "An `operationId` is missing or repeated, so one is derived.", "Give the operation an ID of its own."},
}}
