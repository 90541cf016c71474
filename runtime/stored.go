package runtime

import (
	"fmt"

	"github.com/charter/charter/runtime/wire"
)

// DecodeStored decodes JSON that was stored under this or an older contract. Unlike UnmarshalJSON, it
// keeps a value that today's schema refuses, such as a string that is now too long, and lists it in outdated.
// A property that is missing, or that may no longer be null, is left at its zero value. A required
// readOnly one counts as missing too, since a response needs it.
//
// upgrade may be nil. It is called only for an outdated value, to repair it. outdated then lists what it has left.
//
// The error is for a text that the Go type cannot hold or cannot encode again, and value is then unchanged.
// So a value that was decoded never makes a response fail to encode.
func DecodeStored[T any, P Generated[T]](data []byte, value P, upgrade func(*T)) (outdated []Violation, err error) {
	decoded := *value
	found, err := wire.DecodeStored(data, P(&decoded))
	if err == nil && found != nil {
		if upgrade != nil {
			upgrade(&decoded)
		}
		var text []byte
		text, err = P(&decoded).MarshalJSON()
		if err == nil && upgrade != nil {
			scratch := decoded
			found, err = wire.DecodeStored(text, P(&scratch))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the stored JSON does not fit %T: %w", decoded, err)
	}
	*value = decoded
	return bodyViolations(found), nil
}
