package rulebook

import "github.com/charter/charter/schemas/report/rule"

var docsRules = group{"docs", "the docs gate", "Validates the code fences of the configured pages against the schemas.", []row{
	{ids{rule.DocsConfig}, isError, "`pages` matches no page, or `union`, `schema` or `literals` cannot bind. The exit status is 2.", "Correct the entry in `charter.yaml`."},
	{ids{rule.DocsMarker}, isError, "A binding is misspelled, contradicts itself or binds nothing.", "Put it in the fence's info string, or right above the fence."},
	{ids{rule.DocsUnknownName}, isError, "A binding names a schema, an operation or a status that is unknown or ambiguous.", "Correct the name, or qualify it by its file."},
	{ids{rule.DocsSyntax}, isError, "A fence does not parse.", "Correct it, or mark it `skip`."},
	{ids{rule.DocsSchema}, isError, "A fence's value does not match its schema.", "Correct it, or mark it `partial` or `invalid`."},
	{ids{rule.DocsUndeclaredKey}, isError, "A fence has a key that no schema declares.", "Correct the spelling, or declare the key."},
	{ids{rule.DocsRetiredKey}, isError, "A fence has a key that is retired.", "Follow the advice in the message."},
	{ids{rule.DocsRequest}, isError, "A curl command, or a message in an `http` fence, does not match its operation.", "Correct the message."},
	{ids{rule.DocsUnknownRoute}, isWarning, "A curl command calls a path under the contract's base path that matches no route.", "Correct the method or the path, or add the route to the contract."},
	{ids{rule.DocsContentType}, isWarning, "A curl command names no `Content-Type`, so curl sends its body as a form.", "Add the header with `-H`, or use `--json`."},
	{ids{rule.DocsCompile}, isError, "A Go fence that is marked `compile` does not type-check.", "Correct it, or declare what it leaves out in a `charter: context` comment."},
	{ids{rule.DocsNotInvalid}, isError, "The schema accepts a fence that is marked `invalid`.", "Remove the mark, or make the value wrong."},
	{ids{rule.DocsSuggestion}, isNote, "With `--suggest`, an unbound fence clearly fits one marker.", "Add the marker, or let `--write` add it."},
	{ids{rule.DocsUnchecked}, isNote, "A fence was not validated against any schema.", "Bind it, or mark it `skip`."},
}}
