package rulebook

import "github.com/charter/charter/schemas/report/rule"

var docsRules = group{"docs", "the docs gate", "These rules check the examples in your pages. A fence is a Markdown code block.", []row{
	{rule.DocsConfig, isError, "`pages` matches no page, or `union`, `schema` or `literals` names no usable schema. The exit status is 2.", "Correct the entry in `charter.yaml`."},
	{rule.DocsMarker, isError, "A marker such as `schema=Order` is misspelled, contradicts itself or applies to no fence.", "Write the marker after the fence's language, or in a comment right above the fence."},
	{rule.DocsUnknownName, isError, "A marker names a schema, an operation or a status that is unknown or ambiguous.", "Correct the name, or add its file, as in `schema=billing.json#Order`."},
	{rule.DocsSyntax, isError, "A fence does not parse.", "Correct it, or mark it `skip`."},
	{rule.DocsSchema, isError, "A fence's value does not match its schema.", "Correct it, or mark it `partial` or `invalid`."},
	{rule.DocsUndeclaredKey, isError, "A fence has a key that no schema declares.", "Correct the spelling, or declare the key."},
	{rule.DocsRetiredKey, isError, "A fence has a key that the contract marks with `x-charter-retired`.", "Follow the advice in the message."},
	{rule.DocsRequest, isError, "A curl command, or a message in an `http` fence, does not match its operation.", "Correct the command or the message."},
	{rule.DocsUnknownRoute, isWarning, "A curl command calls a path under the contract's base path that matches no route.", "Correct the method or the path, or add the route to the contract."},
	{rule.DocsContentType, isWarning, "A curl command names no `Content-Type`, so curl sends its body as a form.", "Add the header with `-H`, or use `--json`."},
	{rule.DocsCompile, isError, "A Go fence that is marked `compile` does not type-check.", "Correct it, or declare what it leaves out in a `charter: context` comment."},
	{rule.DocsNotInvalid, isError, "The schema accepts a fence that is marked `invalid`.", "Remove the marker, or make the value wrong."},
	{rule.DocsSuggestion, isNote, "With `--suggest`, charter proposes a marker for a fence that has none.", "Add the marker, or let `--write` add it."},
	{rule.DocsUnchecked, isNote, "A fence was not validated against any schema.", "Add a marker such as `schema=Order`, or mark the fence `skip`."},
}}
