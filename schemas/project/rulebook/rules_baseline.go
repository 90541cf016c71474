package rulebook

import "github.com/charter/charter/schemas/report/rule"

var baselineRules = group{"baseline", "the baseline", "`charter check` reports these about `ledger/baseline.json`, and `charter test` about `ledger/test-baseline.json`.", []row{
	{ids{rule.BaselineInvalid}, isError, "The file does not match its schema. The exit status is 2.", "Correct it. `charter schema baseline` prints the schema."},
	{ids{rule.BaselineStale}, errorOrWarning, "An entry lists a finding that no longer occurs. It is a warning until the baseline is upgraded to the gate's revision, and always for `charter test`.", "Run the command with `--update-baseline`."},
	{ids{rule.BaselineGrown}, isError, "With `--against`, an entry was not in the baseline at the merge base.", "Fix the finding, and remove the entry."},
}}
