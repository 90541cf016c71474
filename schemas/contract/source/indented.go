package source

import (
	"bytes"
	"encoding/json"
	"io"
)

// WriteIndented writes value as JSON for people to read: indented, with <, >
// and & left as they are, and with a final newline.
func WriteIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Indented returns what [WriteIndented] writes.
func Indented(value any) ([]byte, error) {
	var text bytes.Buffer
	err := WriteIndented(&text, value)
	return text.Bytes(), err
}
