package wire

import (
	"bytes"
	"encoding/base64"

	"github.com/charter/charter/runtime/format"
)

// ReadBase64 reads a string of base64.
func (d *Decoder) ReadBase64() []byte {
	// Fast path: base64 has no escape, so parsing what comes before the next quote is the whole check.
	if n := d.current(); d.isOnePass(n, String) && (n.text.known == base64Format || !n.text.content) && !d.watched(d.pos) {
		text, _, closed := bytes.Cut(d.data[d.pos+1:], []byte(`"`))
		if closed && n.text.fits(len(text)) {
			if data, ok := format.ParseBase64(text); ok {
				d.pos += len(text) + len(`""`)
				return data
			}
		}
	}
	return readParsed(d, parseBase64, (*Encoder).Base64, "base64")
}

// parseBase64 also skips line breaks, which are valid where the format is not checked.
func parseBase64(text []byte) ([]byte, bool) {
	if data, ok := format.ParseBase64(text); ok {
		return data, true
	}
	data, err := base64.StdEncoding.AppendDecode([]byte{}, text)
	return data, err == nil
}

// Base64 writes bytes as a string of base64.
func (e *Encoder) Base64(key string, v []byte) {
	length := base64.StdEncoding.EncodedLen(len(v))
	format.PutBase64(e.room(key, length+len(`""`))[1:], v)
	e.quote(key, length, base64Format)
}
