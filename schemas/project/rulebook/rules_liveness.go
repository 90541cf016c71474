package rulebook

import "github.com/charter/charter/schemas/report/rule"

var livenessRules = group{"liveness", "the liveness gate", "Each declaration must be used, or marked as planned.", []row{
	{rule.SchemaUnused, isError, "No operation, webhook or hand-written Go code uses a schema.", "Remove it, or mark it `x-charter-planned: true`."},
	{rule.PlannedServed, isError, "An operation uses a schema that is marked `x-charter-planned`, but the operation is not planned.", "Remove the mark, or mark the operation too."},
	{rule.PropertyUnread, warningOrNote, "Your code never reads a request property or a parameter. This is only a note if you pass the whole value, or the header's name, to other code.", "Read the field, retire the property with `x-charter-retired`, or remove the parameter."},
}}
