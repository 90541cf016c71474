package rulebook

import "github.com/charter/charter/schemas/report/rule"

var generatedRules = group{"generated", "the generated gate", "These rules check the generated code. `charter gen` reports most of them too.", []row{
	{rule.GeneratedStale, isError, "A generated file differs from what `charter gen` would write now. Other gates report this too if the generated package lacks a declaration.", "Run `charter gen`, and commit the result."},
	{rule.FileInTheWay, isError, "charter needs to write a file, but one of your own files has that name.", "Rename or remove your file."},
	{rule.NameTaken, isError, "A Go name in `ledger/names.txt` would change its meaning, for example because a new schema has the same name.", "Give the new schema an `x-go-name`. To allow the change, delete the name's line from the file."},
	{rule.StubShadows, isError, "An unedited stub hides a method of an embedded type, so the server answers 501. `charter gen` does not report it.", "Run `charter gen`, which removes the stub."},
	{rule.ImportStale, isError, "The generated code of an imported project is missing or out of date.", "Run `charter gen` in that project, or `charter gen --all` in a folder that contains both projects."},
	{rule.ImportUnusable, isError, "The Go package of an imported project is in a module that this project cannot reach, or uses another runtime.", "Join the modules in a `go.work`, or set `generate.runtime`."},
	{rule.ImportDiffers, isWarning, "This contract changes what an imported schema accepts, so the schema gets a separate Go type here.", "Move the schemas that extend it into the imported project."},
	{rule.SourceRepeated, isWarning, "A source is a bundle of other sources, so each schema has two Go names.", "Keep either the bundle or its files in `sources`."},
	{rule.GoTypeInvalid, isError, "`x-go-type` is not a valid Go type, or its package is unknown.", "Name the package in `x-go-type-import`."},
	{rule.GeneratorFault, isError, "charter wrote Go that does not parse.", "Report it, with the contract."},
}}
