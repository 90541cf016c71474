package mediatype_test

import (
	"testing"

	"github.com/charter/charter/runtime/mediatype"
)

// The IDs of accepted breaks are hashes of keys, so these must not change.
func TestEssenceAndKey(t *testing.T) {
	for _, c := range []struct{ mediaType, essence, key string }{
		{"", "", ""},
		{" Application/JSON ; Charset=UTF-8", "application/json", "application/json"},
		{"text/csv; header=Present; charset=utf-8", "text/csv", "text/csv;header=present"},
		{"image/*;broken", "image/*", "image/*;broken"},
	} {
		if essence, key := mediatype.Essence(c.mediaType), mediatype.Key(c.mediaType); essence != c.essence || key != c.key {
			t.Errorf("%q: got %q and %q, want %q and %q", c.mediaType, essence, key, c.essence, c.key)
		}
	}
}
