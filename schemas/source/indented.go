package source

import (
	"bytes"
	"encoding/json"
)

// Indented returns value as JSON for people to read: indented, with <, > and &
// left as they are, and with a final newline.
func Indented(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}
