package rulebook

import "github.com/charter/charter/schemas/report/rule"

var generatedRules = group{"generated", "the generated gate", "`charter gen` reports these too, except the first.", []row{
	{ids{rule.GeneratedStale}, isError, "A file is not what `charter gen` would write. The other gates report it where the generated package lacks a declaration.", "Run `charter gen`, and commit the result."},
	{ids{rule.FileInTheWay}, isError, "A file that charter did not generate has the name of one that it needs to write.", "Rename or remove it."},
	{ids{rule.NameTaken}, isError, "A Go name would pass from its holder in `ledger/names.txt` to something else.", "Give the newcomer an `x-go-name`, or delete the name's line to let it pass."},
	{ids{rule.StubShadows}, isError, "An unedited stub hides a method of an embedded type, so the server answers 501. `charter gen` does not report it.", "Run `charter gen`, which removes the stub."},
	{ids{rule.ImportStale}, isError, "The generated code of an imported project is missing, or is not what its contract generates.", "Run `charter gen` there, or `charter gen --all` above both."},
	{ids{rule.ImportUnusable}, isError, "The Go package of an imported project is in a module that this one cannot reach, or uses another runtime.", "Join the modules in a `go.work`, or set `generate.runtime`."},
	{ids{rule.ImportDiffers}, isWarning, "An imported schema allows other values in this contract than in its own, so it gets a Go type of its own.", "Move what extends it to its project."},
	{ids{rule.SourceRepeated}, isWarning, "A source is a bundle of other sources, so each schema has two Go names.", "Keep either the bundle or its files in `sources`."},
	{ids{rule.GoTypeInvalid}, isError, "`x-go-type` is not a Go type whose package is known.", "Name the package in `x-go-type-import`."},
	{ids{rule.GeneratorFault}, isError, "charter wrote Go that does not parse.", "Report it, with the contract."},
}}
