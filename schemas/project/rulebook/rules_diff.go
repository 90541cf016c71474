package rulebook

import "github.com/charter/charter/schemas/report/rule"

const undoOrAccept = "If it breaks callers, undo it, or accept the break with a reason."

var diffRules = group{"the diff command", "A change is an error if it breaks callers. Narrowing breaks a request, and widening a response.", []row{
	{ids{rule.OperationAdded, rule.OperationRemoved, rule.WebhookAdded, rule.WebhookRemoved, rule.BasePathChanged}, errorOrNote, "An operation or a webhook was added, removed or moved.", undoOrAccept},
	{ids{rule.RouteTaken}, isError, "Requests that one operation served now reach another, or none.", "Give the new route a path of its own, or accept the break with a reason."},
	{ids{rule.AudienceChanged}, errorOrNote, "An operation became server-only, or stopped being so.", undoOrAccept},
	{ids{rule.DefaultChanged}, errorOrNote, "A default changed. That is a break for a parameter, since the server applies it.", undoOrAccept},
	{ids{rule.OperationRenamed, rule.GeneratedNameChanged}, isNote, "An operation's ID or another name in generated code changed.", "Update the code that uses the name."},
	{ids{rule.Deprecated, rule.DeprecationWithdrawn}, isNote, "An operation, a parameter or a schema is now deprecated, or no longer is.", "None is needed."},
	{ids{rule.DeprecatedInUse}, isNote, "With `--traffic`: how many recorded calls use something deprecated.", "Remove it once no call does."},
	{ids{rule.ParameterAdded, rule.ParameterRemoved, rule.ParameterRetired, rule.ParameterRequired, rule.ParameterOptional, rule.ParameterStyleChanged}, errorOrNote, "A parameter was added or removed, is encoded differently, or became required or optional.", undoOrAccept},
	{ids{rule.HeaderAdded, rule.HeaderRemoved, rule.HeaderRetired, rule.HeaderRequired, rule.HeaderOptional, rule.HeaderStyleChanged}, errorOrNote, "A header was added or removed, is encoded differently, or became required or optional.", undoOrAccept},
	{ids{rule.BodyAdded, rule.BodyRemoved, rule.BodyRequired, rule.BodyOptional, rule.MediaTypeAdded, rule.MediaTypeRemoved, rule.EncodingChanged, rule.EncodingStyleChanged, rule.CharsetChanged}, errorOrNote, "A body or one of its media types was added or removed, is encoded differently, or became required or optional.", undoOrAccept},
	{ids{rule.StatusAdded, rule.StatusRemoved}, errorOrNote, "A response was added or removed.", undoOrAccept},
	{ids{rule.SecurityChanged}, errorOrNote, "An operation requires different credentials.", undoOrAccept},
	{ids{rule.SchemeChanged}, isNote, "A security scheme has another URL for its tokens.", "Tell the callers."},
	{ids{rule.CodeAdded, rule.CodeRemoved, rule.CodeStatusChanged, rule.CodeListed, rule.CodeUnlisted}, errorOrNote, "An error code was added, was removed or changed its status, in the ledger or on an operation.", undoOrAccept},
	{ids{rule.CodeDetailsChanged}, errorOrNote, "An error code gained or lost its details.", undoOrAccept},
	{ids{rule.ErrorBodyChanged}, errorOrNote, "Failures have another form, or a part of them has another place or spelling.", undoOrAccept},
	{ids{rule.SchemaAdded, rule.SchemaRemoved, rule.SchemaChanged}, errorOrNote, "A named schema was added or removed, or a schema accepts other values.", undoOrAccept},
	{ids{rule.PropertyAdded, rule.PropertyRemoved, rule.PropertyRetired, rule.PropertyRefused, rule.PropertyAdmitted}, errorOrNote, "A property was added, removed or retired, or is now refused or allowed.", undoOrAccept},
	{ids{rule.SchemaRenamed}, isNote, "A schema has a new name, and so has its Go type.", "None is needed."},
	{ids{rule.DocsImpact}, isNote, "A page mentions something that changed.", "Read the page again."},
	{ids{rule.VersionNotBumped}, isError, "`info.version` was not increased as much as the changes require.", "Increase it."},
	{ids{rule.AcceptedBreakStale}, isWarning, "A break that was accepted since the old revision matches no change.", "None is needed: the next `--accept` removes the entry."},
	{ids{rule.BreaksInvalid}, isError, "`accepted-breaks.json` does not match its schema.", "Correct it."},
}}
