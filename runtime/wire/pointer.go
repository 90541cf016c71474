package wire

import (
	"bytes"
	"strings"
)

// FirstItem is the one token that [At] and [With] read as an index.
const FirstItem = "0"

func cutToken(pointer string) (token, rest string) {
	token = pointer[1:]
	if i := strings.IndexByte(token, '/'); i >= 0 {
		token, rest = token[:i], token[i:]
	}
	return UnescapeToken(token), rest
}

// At returns the value at a JSON Pointer in valid JSON, or nil.
func At(data []byte, pointer string) []byte {
	data = bytes.TrimSpace(data)
	if pointer == "" || len(data) == 0 {
		return data
	}
	token, rest := cutToken(pointer)
	if token == FirstItem && TypeOf(data) == Array {
		for item := range Elements(data) {
			return At(item, rest)
		}
	} else if TypeOf(data) == Object {
		for key, value := range Members(data) {
			if string(key) == token {
				return At(value, rest)
			}
		}
	}
	return nil
}

// With returns a copy of valid JSON that has value at a JSON Pointer. It makes the objects and lists on the way.
func With(data []byte, pointer string, value []byte) []byte {
	if pointer == "" {
		return value
	}
	token, rest := cutToken(pointer)
	var b []byte
	found := false
	add := func(matches bool, old []byte) {
		if matches {
			old, found = With(old, rest, value), true
		}
		b = append(b, old...)
	}
	if TypeOf(data) == Object {
		for key, old := range Members(data) {
			b = AppendKey(b, string(key))
			add(string(key) == token, old)
		}
	} else if token == FirstItem {
		if TypeOf(data) == Array {
			for old := range Elements(data) {
				b = append(b, ',')
				add(!found, old)
			}
		}
		if !found {
			b = append(b, ',')
			add(true, nil)
		}
		return CloseContainer(b, 0, "[]")
	}
	if !found {
		b = AppendKey(b, token)
		add(true, nil)
	}
	return CloseContainer(b, 0, "{}")
}
