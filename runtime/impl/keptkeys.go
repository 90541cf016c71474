package impl

import (
	"strconv"

	"github.com/charter/charter/runtime/wire"
)

// dropKeptKeys removes the unknown keys that were kept from a newer server's
// response, if the request's schema allows no other keys. A key that the caller set stays, and is refused.
func (c *Call) dropKeptKeys(s *wire.Schema, value []byte, encode func(*wire.Encoder, string)) []byte {
	// Kept keys are written only into a request, so this has none.
	e := wire.NewEncoder(wire.Neutral)
	defer e.Release()
	encode(e, "")
	if own, err := e.Bytes(); err != nil || !s.Accepts(s.Strip(own, c.plan.requestDirection), &c.in.options) {
		return value
	}
	options := c.in.options
	options.Limits.Violations = 2000
	for { // one pass lists a limited number of violations
		refused := map[string]bool{}
		for _, v := range violationsOf(s.Validate(value, &options)) {
			if v.Code == "additionalProperties" || v.Code == "unevaluatedProperties" {
				refused[v.Pointer] = true
			}
		}
		rest := appendWithout(nil, value, "", refused)
		if len(rest) >= len(value) {
			return value
		}
		value = rest
	}
}

// appendWithout appends the JSON value at pointer without the members at some pointers.
func appendWithout(b, value []byte, pointer string, pointers map[string]bool) []byte {
	start := len(b)
	switch value[0] {
	case '{':
		for key, member := range wire.Members(value) {
			if at := pointer + pointerTo(string(key)); !pointers[at] {
				b = appendWithout(wire.AppendKey(b, string(key)), member, at, pointers)
			}
		}
		return wire.CloseContainer(b, start, "{}")
	case '[':
		i := 0
		for item := range wire.Elements(value) {
			b = appendWithout(append(b, ','), item, pointer+"/"+strconv.Itoa(i), pointers)
			i++
		}
		return wire.CloseContainer(b, start, "[]")
	}
	return append(b, value...)
}
