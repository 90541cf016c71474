package schematest

import (
	"encoding/json"
	"maps"
	"slices"
)

// NewLossy is like [New], but favours what a Go type may not keep: numbers past float64's
// precision, several spellings of one value, undeclared keys, and the keywords that see them.
func NewLossy(seed uint64) *Random {
	r := New(seed)
	r.lossy = true
	return r
}

var (
	lossyNumbers = []json.Number{"1e-400", "-1e-400", "0.99999999999999999", "1.00000000000000001", "0.10000000000000001", "2.0000000000000000001", "-0"}
	// spellings lists, for each format that has a Go type, texts that are the same value or nearly so.
	spellings = map[string][]string{
		"uuid":      {"3f2b8c1e-5a47-4d09-9e6b-7c1d2a4f8b30", "3F2B8C1E-5A47-4D09-9E6B-7C1D2A4F8B30", "3f2b8c1e-5a47-4d09-9e6b-7c1d2a4f8B30"},
		"date-time": {"2024-02-29T10:00:00Z", "2024-02-29t10:00:00z", "2024-02-29T10:00:00.000Z", "2024-02-29T10:00:00+00:00", "2024-02-29T10:00:00.0000000001Z", "2024-02-29T11:00:00+01:00"},
		"byte":      {"YQ==", "YR==", "abcd", ""},
		"int64":     {"12", "-1", "0"},
	}
	lossyFormats = slices.Sorted(maps.Keys(spellings))
)

// addLossyKeywords may give s, which is for values of a kind, a Go type that loses something, or a keyword that sees a loss.
func (r *Random) addLossyKeywords(s object, kind string, at position) {
	if r.oneIn(2) {
		return
	}
	switch kind {
	case "string":
		format := pick(r, lossyFormats)
		s["format"] = format
		seeing := pick(r, []object{{}, {}, {"minLength": 21}, {"not": object{"const": spellings[format][0]}}, {"anyOf": []any{object{"pattern": "[BR]|t|0{3}"}, object{"maxLength": 2}}}})
		maps.Copy(s, seeing)
	case "number":
		r.set(s, pick(r, numberKeywords), at)
		if s["type"] == kind && r.oneIn(4) {
			s["x-go-type"] = "float32"
		}
	case "array":
		r.set(s, "items", at)
		if at.depth > 0 && r.oneIn(2) {
			s["items"] = pick(r, []object{{"type": "number"}, {"type": "string", "format": pick(r, lossyFormats)}, {"type": "object", "properties": object{"a": true}}})
		}
		r.set(s, pick(r, []string{"uniqueItems", "uniqueItems", "contains"}), at)
	case "object":
		r.set(s, pick(r, []string{"minProperties", "oneOf", "anyOf", "anyOf", "not", "if"}), at)
		if at.depth > 0 && r.oneIn(4) {
			// Both branches hold the same keys, and may give them different types.
			shared := some(r, keys, 2)
			branch := func() object { return object{"type": kind, "properties": r.named(shared, at.child())} }
			first := branch()
			s["anyOf"] = []any{first, pick(r, []object{first, branch(), {"type": kind}})}
		}
	}
}

// lossyValue returns a value of a kind that the Go type of s may change, or nil.
func (r *Random) lossyValue(s object, kind string) any {
	format, _ := s["format"].(string)
	switch {
	case kind == "string" && spellings[format] != nil:
		return pick(r, spellings[format])
	case kind == "number" && r.oneIn(2):
		return pick(r, lossyNumbers)
	}
	return nil
}

// addNearCopy may append a copy of the first item that differs only in an undeclared key.
func (r *Random) addNearCopy(items []any) []any {
	if len(items) == 0 || r.oneIn(2) {
		return items
	}
	if first, ok := items[0].(object); ok {
		first = maps.Clone(first)
		first["other"] = r.scalar()
		items = append(items, first)
	}
	return items
}
