package rulebook

import "github.com/charter/charter/schemas/report/rule"

var validateRules = group{"validate", "the validate command", "`charter validate` also reports `syntax`, `duplicate-key` and `limit`.", []row{
	{rule.FileEmpty, isWarning, "A file contains no value.", "Add a value, or leave the file out."},
	{rule.RootUnconstrained, isWarning, "The schema's file has only definitions, so every value is valid.", "Name one of them after `#`."},
	{rule.SchemaViolation, isError, "A value does not match the schema.", "Correct the value at the pointer shown."},
}}
