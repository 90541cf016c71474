package rulebook

import "github.com/charter/charter/schemas/report/rule"

var livenessRules = group{"liveness", "the liveness gate", "Each declaration must be used, or marked as planned.", []row{
	{ids{rule.SchemaUnused}, isError, "No operation or webhook reaches a schema, no hand-written Go uses its type, and it is not planned.", "Remove it, or mark it `x-charter-planned: true`."},
	{ids{rule.PlannedServed}, isError, "A served operation reaches a planned schema.", "Remove the mark, or mark the operation too."},
	{ids{rule.PropertyUnread}, warningOrNote, "No hand-written code reads a request property or a parameter, in a handler or in middleware. It is a note if the whole value, or the name of a header, is passed to other code.", "Read the field, or retire the property with `x-charter-retired`."},
}}
