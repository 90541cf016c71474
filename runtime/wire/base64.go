package wire

import (
	"bytes"
	"encoding/base64"

	"github.com/charter/charter/runtime/format"
)

func (d *Decoder) readBase64(n *node) []byte {
	// Fast path: base64 has no escape, so parsing what comes before the next quote is the whole check.
	if d.isOnePass(n, String) && (n.text.known == base64Format || !n.text.content) && !d.watched(d.pos) {
		text, _, closed := bytes.Cut(d.data[d.pos+1:], []byte(`"`))
		if closed && n.text.fits(len(text)) {
			if data, ok := format.ParseBase64(text); ok {
				d.pos += len(text) + len(`""`)
				return data
			}
		}
	}
	return readParsed(d, n, parseBase64, writeBase64, "base64")
}

// parseBase64 also skips line breaks, which are valid where the format is not checked.
func parseBase64(text []byte) ([]byte, bool) {
	if data, ok := format.ParseBase64(text); ok {
		return data, true
	}
	data, err := base64.StdEncoding.AppendDecode([]byte{}, text)
	return data, err == nil
}

func writeBase64(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	v := *as[[]byte](p)
	length := base64.StdEncoding.EncodedLen(len(v))
	format.PutBase64(e.reserve(at, length+len(`""`))[at+1:], v)
	return e.quote(n, at, length, base64Format)
}
