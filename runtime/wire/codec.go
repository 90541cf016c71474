package wire

import (
	"encoding/json"
	"fmt"
)

// Value is a pointer to a generated type.
type Value interface {
	json.Marshaler
	json.Unmarshaler
}

// Codec is the schema of a generated type, and the decoder of one value.
//
// A further method on every type would slow the compiler for all contracts. So UnmarshalJSON returns
// the Codec, as its error, for the one slice that [AsksForCodec] recognises.
type Codec struct {
	Schema *Schema
	Decode func(*Decoder)
}

func (*Codec) Error() string { return "the codec was asked for" }

// codecRequest is recognised by its address, so no input can be taken for it.
var codecRequest = []byte{0}

// AsksForCodec reports whether UnmarshalJSON is to return its [Codec].
func AsksForCodec(data []byte) bool { return len(data) == 1 && &data[0] == &codecRequest[0] }

// CodecOf returns the codec of v. Like any call of UnmarshalJSON, it clears v.
func CodecOf(v Value) (*Codec, error) {
	codec, ok := v.UnmarshalJSON(codecRequest).(*Codec) //nolint:errorlint // it is never wrapped
	if !ok {
		return nil, fmt.Errorf("%T is not a type that charter has generated", v)
	}
	return codec, nil
}
