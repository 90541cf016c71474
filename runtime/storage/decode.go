package storage

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// Decode decodes JSON that was stored under this or an older contract. Unlike UnmarshalJSON, it
// keeps a value that today's schema refuses, such as a string that is now too long, and lists it in outdated.
// A property that is missing, or that may no longer be null, is left at its zero value. A required
// readOnly one counts as missing too, since a response needs it.
//
// upgrade may be nil. It is called only for an outdated value, to repair it. outdated then lists what it has left.
//
// The error is for a text that the Go type cannot hold or cannot encode again, and value is then unchanged.
// So a value that was decoded never makes a response fail to encode.
func Decode[T any, P Generated[T]](data []byte, value P, upgrade func(*T)) (outdated []runtime.Violation, err error) {
	decoded := *value
	found, err := decode(data, P(&decoded))
	if err == nil && found != nil {
		if upgrade != nil {
			upgrade(&decoded)
		}
		var text []byte
		text, err = P(&decoded).MarshalJSON()
		if err == nil && upgrade != nil {
			scratch := decoded
			found, err = decode(text, P(&scratch))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the stored JSON does not fit %T: %w", decoded, err)
	}
	*value = decoded
	return bodyViolations(found), nil
}

// decode decodes a text that an older schema accepted into the generated value v. It returns what
// today's schema refuses in it. It fails only if the text is not JSON, or if v's type cannot hold it.
func decode(data []byte, v generated) (outdated []wire.Violation, err error) {
	inner, s, err := generatedIn(v)
	if err != nil {
		return nil, err
	}
	outdated = violationsIn(v.UnmarshalJSON(data))
	if outdated != nil {
		err = decodeOutdated(data, inner)
	} else if !encodesAs(v, data) {
		// The text may be valid only as another branch of a union than its own, which drops keys.
		if decodeOutdated(data, inner) != nil || !encodesAs(v, data) {
			err = v.UnmarshalJSON(data)
		}
	}
	if err != nil {
		return nil, err
	}
	// A response needs its required readOnly properties, which UnmarshalJSON does not.
	if s.Forbids(wire.Request) {
		for _, missing := range missingIn(s, data, wire.Response) {
			if !slices.ContainsFunc(outdated, func(known wire.Violation) bool { return known.Pointer == missing.Pointer }) {
				outdated = append(outdated, missing)
			}
		}
	}
	return outdated, nil
}

func encodesAs(v generated, data []byte) bool {
	text, err := v.MarshalJSON()
	return err == nil && (bytes.Equal(text, data) || wire.FingerprintOf(text) == wire.FingerprintOf(data))
}

// missingIn lists the required properties that a value would lack if it were sent in a direction.
func missingIn(s *wire.Schema, data []byte, direction wire.Direction) []wire.Violation {
	violations := violationsIn(s.Validate(s.Strip(data, direction), &wire.Options{Direction: direction}))
	return slices.DeleteFunc(violations, func(v wire.Violation) bool { return v.Code != "required" })
}

func decodeOutdated(data []byte, v any) error {
	if err := (*wire.Schema)(nil).Validate(data, nil); err != nil {
		return err
	}
	for {
		nulls, err := wire.DecodeStored(data, v, closestBranch)
		if len(nulls) == 0 {
			return err
		}
		data = parseTree(data).appendWithout(nil, nulls)
	}
}
