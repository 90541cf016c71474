package check

import "github.com/charter/charter/schemas/report/rule"

var generatedRules = group{"the generated gate", "`charter gen` reports these too, except the first.", []row{
	{ids{rule.GeneratedStale}, isError, "A file is not what `charter gen` would write. The other gates report it where the generated package lacks a declaration.", "Run `charter gen`, and commit the result."},
	{ids{rule.FileInTheWay}, isError, "A file that charter did not generate has the name of one that it needs to write.", "Rename or remove it."},
	{ids{rule.GoTypeInvalid}, isError, "`x-go-type` is not a Go type whose package is known.", "Name the package in `x-go-type-import`."},
	{ids{rule.GeneratorFault}, isError, "charter wrote Go that does not parse.", "Report it, with the contract."},
}}
