package side

import (
	"encoding/json"

	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/encoder"
	"github.com/go-faster/jx"

	"github.com/charter/charter/runtime/wire"
)

// Codec is one side's way with a body.
type Codec struct {
	// Value points to what was last decoded.
	Value any
	// Decode replaces the value, and validates too if the side can.
	Decode func(body []byte) error
	// Encode writes the value into a buffer that is used again. It panics if that fails.
	Encode func(use func([]byte))
}

// Charter returns the codec of a type that charter generated.
func Charter[T any]() Codec {
	value := new(T)
	return Codec{
		Value:  value,
		Decode: any(value).(json.Unmarshaler).UnmarshalJSON,
		Encode: func(use func([]byte)) {
			e := wire.NewEncoder(wire.Response)
			text, err := e.Encode(value)
			if err != nil {
				panic(err)
			}
			use(text)
			e.Release()
		},
	}
}

// Ogen returns the codec of a type that ogen generated.
func Ogen[T any]() Codec {
	value := new(T)
	methods := any(value).(interface {
		Decode(*jx.Decoder) error
		Encode(*jx.Encoder)
	})
	// A type with nothing to check has no Validate.
	validator, validates := methods.(interface{ Validate() error })
	d, e := new(jx.Decoder), new(jx.Encoder)
	return Codec{
		Value: value,
		Decode: func(body []byte) error {
			*value = *new(T)
			d.ResetBytes(body)
			if err := methods.Decode(d); err != nil || !validates {
				return err
			}
			return validator.Validate()
		},
		Encode: func(use func([]byte)) {
			e.Reset()
			methods.Encode(e)
			use(e.Bytes())
		},
	}
}

// Sonic returns the codec of a struct with json tags. sonic has its default options, which are its
// fast ones, except that it sorts the keys of a map, as charter does.
func Sonic[T any]() Codec {
	value := new(T)
	var buffer []byte
	return Codec{
		Value: value,
		Decode: func(body []byte) error {
			*value = *new(T)
			return sonic.Unmarshal(body, value)
		},
		Encode: func(use func([]byte)) {
			buffer = buffer[:0]
			if err := encoder.EncodeInto(&buffer, value, encoder.SortMapKeys); err != nil {
				panic(err)
			}
			use(buffer)
		},
	}
}
