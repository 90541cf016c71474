package storage_test

import (
	"testing"

	"github.com/charter/charter/runtime/storage"
)

func TestMergeJSON(t *testing.T) {
	for _, c := range []struct{ target, patch, want string }{
		{`{"a":{"b":1,"c":2},"d":[1]}`, ` {"a":{"b":null,"e":{"f":null}},"d":[2]}`, `{"a":{"c":2,"e":{}},"d":[2]}`},
		{`[1]`, `{"a":1.50}`, `{"a":1.50}`},
		{`{"a":1}`, `null`, `null`},
		{`{"a":1}`, `{"a":`, ``},
		{``, `{}`, ``},
	} {
		if got, err := storage.MergeJSON([]byte(c.target), []byte(c.patch)); string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %s: got %s, %v", c.target, c.patch, got, err)
		}
	}
}
