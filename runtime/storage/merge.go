package storage

import "github.com/charter/charter/runtime/wire"

// MergeJSON applies a JSON merge patch (RFC 7396) to a JSON text that has no schema. It fails if either is not JSON.
func MergeJSON(target, patch []byte) ([]byte, error) {
	for _, text := range [][]byte{target, patch} {
		if err := (*wire.Schema)(nil).Validate(text, nil); err != nil {
			return nil, err
		}
	}
	return new(patcher).appendPatched(nil, parseTree(target), parseTree(patch)), nil
}
