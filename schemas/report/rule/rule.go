// Package rule names the rules that findings report. Users store these names in
// baselines and configuration, so none may change. Package rulebook describes each.
package rule

// ID is a rule's stable name, in lower case with hyphens.
type ID string
