// Package validate validates data files against a schema, and reports the position of each violation.
package validate

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Validator validates values against one schema. It is safe for concurrent use.
type Validator struct {
	Schema  *wire.Schema
	Options wire.Options
}

// Result is the outcome for some values.
type Result struct {
	Findings finding.List
	Values   int
}

func (v *Validator) violations(text []byte) []wire.Violation {
	err := v.Schema.Validate(text, &v.Options)
	if err == nil {
		return nil
	}
	var invalid *wire.Invalid
	errors.As(err, &invalid)
	return invalid.Violations
}

// Document validates the content of a file: YAML if its name ends in .yaml or .yml, and otherwise JSON.
func (v *Validator) Document(file string, data []byte) Result {
	if ext := strings.ToLower(path.Ext(file)); ext != ".yaml" && ext != ".yml" {
		return Result{v.JSON(file, source.Text(data)), 1}
	}
	documents, err := source.ParseAll(file, data)
	if err != nil {
		return Result{finding.FromParse(err), max(len(documents), 1)}
	}
	if len(documents) == 0 {
		documents = []*source.Node{{Kind: source.Null, Text: "null", Pos: source.Position{File: file, Line: 1, Column: 1}}}
	}
	result := Result{Values: len(documents)}
	for _, document := range documents {
		result.Findings = append(result.Findings, v.Node(document)...)
	}
	return result
}

// JSON validates one value, which is UTF-8 text.
func (v *Validator) JSON(file string, text []byte) finding.List {
	violations := v.violations(text)
	if violations == nil {
		return nil
	}
	if violations[len(violations)-1].Code == "syntax" && len(text) <= source.MaxValues {
		// Package source explains syntax errors better: a wrong encoding, a comment, a trailing comma.
		if root, err := source.ParseJSON(file, text); root == nil {
			return finding.FromParse(err)
		}
	}
	locator := source.NewLocator(file, text)
	findings := make(finding.List, len(violations))
	for i, violation := range violations {
		findings[i] = toFinding(violation, locator.At(violation.Offset))
	}
	return v.noteTruncation(findings)
}

// noteTruncation adds a note if a value may have more violations than are listed.
func (v *Validator) noteTruncation(findings finding.List) finding.List {
	if limit := cmp.Or(v.Options.Limits.Violations, wire.DefaultViolations); len(findings) >= limit {
		findings[len(findings)-1].Fix = fmt.Sprintf("Fix these and run again: only the first %d violations of a value are listed.", limit)
	}
	return findings
}

// Node validates a value that has been parsed.
func (v *Validator) Node(value *source.Node) finding.List {
	var findings finding.List
	for _, violation := range v.violations(value.JSON()) {
		pos := value.Locate(violation.Pointer)
		if i := strings.LastIndexByte(violation.Pointer, '/'); i >= 0 && reportedAtKey[violation.Code] {
			pos = value.At(violation.Pointer[:i]).KeyPos(source.Tokens(violation.Pointer[i:])[0])
		}
		findings = append(findings, toFinding(violation, pos))
	}
	return v.noteTruncation(findings)
}

var reportedAtKey = map[string]bool{"additionalProperties": true, "unevaluatedProperties": true, "propertyNames": true}

func toFinding(violation wire.Violation, pos source.Position) finding.Finding {
	id := rule.SchemaViolation
	switch violation.Code {
	case "syntax":
		id = rule.Syntax
	case "limit":
		id = rule.Limit
	case "duplicateKey":
		id = rule.DuplicateKey
	}
	return finding.Finding{
		Rule: id, Severity: finding.Error, Pos: pos, Pointer: violation.Pointer,
		Message: cmp.Or(violation.Pointer, "the value") + " " + violation.Message,
	}
}
