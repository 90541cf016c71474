package rulebook

import "github.com/charter/charter/schemas/report/rule"

var baselineRules = group{"baseline", "the baseline", "`charter check` reports these about `ledger/baseline.json`, and `charter test` about `ledger/test-baseline.json`.", []row{
	{rule.BaselineInvalid, isError, "The file does not match its schema. The exit status is 2.", "Correct it. `charter schema baseline` prints the schema."},
	{rule.BaselineStale, errorOrWarning, "The baseline lists a finding that no longer occurs. This is only a warning for `charter test`, and for docs entries in a baseline that is not upgraded yet.", "Run the command with `--update-baseline`."},
	{rule.BaselineGrown, isError, "With `--against`, the current branch has added an entry to the baseline.", "Fix the finding, and remove the entry."},
}}
