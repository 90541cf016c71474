package wire

import "encoding/json"

type node struct{}

// AppendString appends s to b as a JSON string.
func AppendString(b []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always marshals
	return append(b, quoted...)
}
