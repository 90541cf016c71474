package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// maxDepth limits nesting, because the jsonschema library is slow to report errors in deep values.
const maxDepth = 64

// Validate validates a document against a schema that the jsonschema library has
// compiled, and gives each failure a position and a fix.
func Validate(schema *jsonschema.Schema, document *source.Node, id rule.ID) finding.List {
	if at := findOverLimit(document, 0); at != nil {
		return finding.List{finding.Errorf(id, at.Pos, "the value nests more than %d deep, or is a number with more than %d digits", maxDepth, source.MaxNumber)}
	}
	var failure *jsonschema.ValidationError
	if !errors.As(schema.Validate(document.Value()), &failure) {
		return nil
	}
	e := explainer{schema: schema, document: document, rule: id}
	e.explain(failure)
	return e.findings.Sorted()
}

// findOverLimit returns a value that would make the library slow or make it panic, or nil.
func findOverLimit(n *source.Node, depth int) *source.Node {
	if depth > maxDepth || n.Kind == source.Number && !source.InRange(n.Text) {
		return n
	}
	for _, item := range n.Items {
		if at := findOverLimit(item, depth+1); at != nil {
			return at
		}
	}
	for _, m := range n.Members {
		if at := findOverLimit(m.Value, depth+1); at != nil {
			return at
		}
	}
	return nil
}

type explainer struct {
	schema   *jsonschema.Schema
	document *source.Node
	rule     rule.ID
	findings finding.List
}

func (e *explainer) explain(failure *jsonschema.ValidationError) {
	keyword := path.Base(failure.KeywordLocation)
	if len(failure.Causes) > 0 {
		causes := failure.Causes
		if keyword == "anyOf" || keyword == "oneOf" {
			causes = []*jsonschema.ValidationError{slices.MaxFunc(causes, func(a, b *jsonschema.ValidationError) int { return matchScore(a) - matchScore(b) })}
		}
		for _, cause := range causes {
			e.explain(cause)
		}
		return
	}
	pointer, _ := url.PathUnescape(failure.InstanceLocation) // the library has escaped it
	value, s := e.document.At(pointer), schemaAt(e.schema, path.Dir(failure.KeywordLocation))
	name := cmp.Or(strings.Join(source.Tokens(pointer), "."), "the document")
	switch {
	case s != nil && keyword == "additionalProperties":
		known := slices.Sorted(maps.Keys(s.Properties))
		for _, m := range value.Members {
			if s.Properties[m.Key] == nil {
				e.add(m.Pos, pointer+"/"+source.Escape(m.Key), suggestChoice(m.Key, known), "unknown key %q", m.Key)
			}
		}
	case s != nil && keyword == "required":
		for _, key := range s.Required {
			if value.Get(key) == nil {
				e.add(e.document.Locate(pointer), pointer+"/"+source.Escape(key), "", "%s lacks the key %q", name, key)
			}
		}
	case s != nil && keyword == "enum":
		var choices []string
		for _, choice := range s.Enum {
			choices = append(choices, fmt.Sprint(choice))
		}
		e.add(value.Pos, pointer, suggestChoice(value.Text, choices), "%s cannot be %s", name, value.JSON())
	case s != nil && keyword == "type":
		e.add(e.document.Locate(pointer), pointer, "", "%s must be of type %s, not %s", name, strings.Join(s.Types, " or "), value.Kind)
	default:
		e.add(e.document.Locate(pointer), pointer, "", "%s: %s", name, failure.Message)
	}
}

// matchScore rates how closely a value matched one branch of a union.
func matchScore(failure *jsonschema.ValidationError) int {
	best := 2 * strings.Count(failure.InstanceLocation, "/")
	if len(failure.Causes) == 0 && path.Base(failure.KeywordLocation) != "type" {
		best++
	}
	for _, cause := range failure.Causes {
		best = max(best, matchScore(cause))
	}
	return best
}

func (e *explainer) add(pos source.Position, pointer, fix, format string, args ...any) {
	f := finding.Errorf(e.rule, pos, format, args...)
	f.Pointer, f.Fix = pointer, fix
	e.findings = append(e.findings, f)
}

func suggestChoice(written string, choices []string) string {
	return cmp.Or(suggest.Hint(written, choices), "Write one of "+strings.Join(choices, ", ")+".")
}

// schemaAt follows a failure's keyword location. It returns nil if the location has a keyword that it does not know.
func schemaAt(s *jsonschema.Schema, location string) *jsonschema.Schema {
	tokens := source.Tokens(strings.TrimSuffix(location, "/"))
	for i := 0; i < len(tokens) && s != nil; i++ {
		switch tokens[i] {
		case "$ref":
			s = s.Ref
		case "properties":
			i++
			if i == len(tokens) {
				return nil
			}
			s = s.Properties[tokens[i]]
		case "additionalProperties":
			s, _ = s.AdditionalProperties.(*jsonschema.Schema)
		case "items":
			items, _ := s.Items.(*jsonschema.Schema)
			s = cmp.Or(items, s.Items2020)
		default:
			return nil
		}
	}
	return s
}
