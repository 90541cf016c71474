// Package oracle is a second, independent validator. It uses santhosh-tekuri/jsonschema/v5
// and regexp2 on the schemas as they were loaded, and uses neither the merger nor the
// tables.
package oracle

import (
	"errors"
	"fmt"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// ErrNoOpinion is wrapped by the error for a value or a schema that jsonschema/v5 cannot
// validate, or not in reasonable time.
var ErrNoOpinion = errors.New("jsonschema/v5 has no opinion")

const (
	maxDepth = wire.DefaultDepth
	// baseSteps and stepsPerByte bound the subschemas tried on one value, which
	// in recursive unions grow exponentially.
	baseSteps    = 100_000
	stepsPerByte = 100
)

// Oracle validates values in one direction. It translates each schema once, on first use,
// and is not for concurrent use.
type Oracle struct {
	direction  wire.Direction
	translated map[schemaContext]*jsonschema.Schema
	patterns   map[string]*regexp2.Regexp
	steps      int
	ownFormats bool
}

// New returns an oracle that applies readOnly and writeOnly for the direction. It
// never uses charter's format checks, and has no opinion on a string whose format
// only charter can check.
func New(d wire.Direction) *Oracle {
	return &Oracle{direction: d, translated: map[schemaContext]*jsonschema.Schema{}, patterns: map[string]*regexp2.Regexp{}}
}

// NewWithOwnFormats is like [New], but uses charter's check for each format that
// jsonschema/v5 does not check exactly. It is for users' contracts: a test that
// used it would compare those checks with themselves.
func NewWithOwnFormats(d wire.Direction) *Oracle {
	o := New(d)
	o.ownFormats = true
	return o
}

// abort is the panic value that stops a validation. The library has no other way to stop one.
type abort string

// Accepts reports whether data is one JSON value that s accepts. A nil s accepts any.
func (o *Oracle) Accepts(s *model.Schema, data []byte) (accepted bool, err error) {
	value, parsed := parse(data)
	if !parsed {
		return false, nil
	}
	depth := nesting(value)
	if depth > maxDepth {
		return false, fmt.Errorf("%w: the value is nested too deeply or has too large a number", ErrNoOpinion)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			clear(o.translated) // a translation may be incomplete
			accepted, err = false, fmt.Errorf("%w: %s", ErrNoOpinion, cause)
		default:
			panic(cause)
		}
	}()
	// A step takes longer in a deeply nested value.
	o.steps = baseSteps/(1+depth) + stepsPerByte*len(data)
	var refusal *jsonschema.ValidationError
	err = o.value(s).Validate(value.Value())
	if err != nil && !errors.As(err, &refusal) {
		return false, fmt.Errorf("%w: %w", ErrNoOpinion, err)
	}
	return err == nil, nil
}

// parse refuses duplicate keys too, which jsonschema/v5 would not see.
func parse(data []byte) (*source.Node, bool) {
	value, err := source.ParseJSON("value.json", data)
	return value, err == nil
}

// nesting returns a value's depth, or more than maxDepth if it contains a number that is too large.
func nesting(n *source.Node) (depth int) {
	if n.Kind == source.Number && !source.InRange(n.Text) {
		return maxDepth + 1
	}
	for _, item := range n.Items {
		depth = max(depth, 1+nesting(item))
	}
	for _, m := range n.Members {
		depth = max(depth, 1+nesting(m.Value))
	}
	return depth
}
