package rulebook

import "github.com/charter/charter/schemas/report/rule"

var validateRules = group{"validate", "the validate command", "It also reports `syntax`, `duplicate-key` and `limit`.", []row{
	{ids{rule.FileEmpty}, isWarning, "A file contains no value.", "Write one, or leave the file out."},
	{ids{rule.SchemaViolation}, isError, "A value does not match the schema.", "Correct the value at the pointer shown."},
}}
