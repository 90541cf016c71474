package storage

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/charter/charter/runtime/wire"
)

// patchDecoded is the algorithm of RFC 7396 on decoded values.
func patchDecoded(target, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	result, isObject := target.(map[string]any)
	if !isObject {
		result = map[string]any{}
	}
	for key, change := range changes {
		if change == nil {
			delete(result, key)
		} else {
			result[key] = patchDecoded(result[key], change)
		}
	}
	return result
}

func FuzzPatchingTextEqualsPatchingValues(f *testing.F) {
	f.Add([]byte(` {"a": {"b": 1, "c": [1, {"d": null}, []]}, "e": "x"} `), []byte(`{"a":{"\u0062":null,"f":{"g":null}},"e":[null]}`))
	f.Add([]byte(`{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8,"":9}`), []byte(`{"":{},"h":null,"\"":1e2}`))
	f.Add([]byte(`[ ]`), []byte("\n{ }"))
	f.Fuzz(func(t *testing.T, target, patch []byte) {
		var anything *wire.Schema
		if !anything.Accepts(target, nil) || !anything.Accepts(patch, nil) {
			return
		}
		decoded := func(text []byte) (value any) {
			d := json.NewDecoder(bytes.NewReader(text))
			d.UseNumber()
			if err := d.Decode(&value); err != nil || !utf8.Valid(text) || !anything.Accepts(text, nil) {
				t.Fatalf("%q is not JSON: %v", text, err)
			}
			return value
		}
		got := new(patcher).appendPatched(nil, parseTree(target), parseTree(patch))
		if want := patchDecoded(decoded(target), decoded(patch)); !reflect.DeepEqual(decoded(got), want) {
			t.Errorf("got %s, want %v", got, want)
		}
	})
}
