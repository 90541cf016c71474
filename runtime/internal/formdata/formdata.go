// Package formdata reads the parts of a multipart body.
package formdata

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"strings"
)

// Part is one part, and a reader of its content.
type Part struct {
	io.Reader
	// Name and FileName are as in [multipart.Part].
	Name, FileName string
	// BlankFileName is set if there is a file name, and it is empty.
	BlankFileName                 bool
	ContentType, TransferEncoding string
	// Header is nil for a part from [Split].
	Header http.Header
}

// Next returns the next part of any body. Its error is io.EOF after the last.
func Next(parts *multipart.Reader) (Part, error) {
	raw, err := parts.NextRawPart()
	if err != nil {
		return Part{}, err
	}
	header := http.Header(raw.Header)
	p := Part{
		Reader: raw, Name: raw.FormName(), FileName: raw.FileName(), Header: header,
		ContentType: header.Get("Content-Type"), TransferEncoding: header.Get("Content-Transfer-Encoding"),
	}
	if disposition := header.Get("Content-Disposition"); p.FileName == "" && strings.Count(disposition, "=") > 1 {
		_, parameters, _ := mime.ParseMediaType(disposition)
		_, p.BlankFileName = parameters["filename"]
	}
	return p, nil
}

// Boundary returns the boundary that a Content-Type names, or "".
func Boundary(contentType string) string {
	isUnusual := func(c rune) bool { return uint(c|0x20-'a') >= 26 && uint(c-'0') >= 10 && c != '-' && c != '_' }
	if boundary, ok := strings.CutPrefix(contentType, "multipart/form-data; boundary="); ok && !strings.ContainsFunc(boundary, isUnusual) {
		return boundary
	}
	_, parameters, _ := mime.ParseMediaType(contentType)
	return parameters["boundary"]
}

// Split appends the parts of a whole body that is written as browsers and most libraries write it, up
// to the capacity of parts. It reports false for any other, valid or not, which [Next] must then read.
func Split(parts []Part, body []byte, boundary string) (_ []Part, ok bool) {
	const maxBoundary = 70 // RFC 2046
	if len(boundary) > maxBoundary || !isPlain(boundary) || strings.Contains(boundary, " ") {
		return nil, false
	}
	delimiter := append(append(make([]byte, 0, maxBoundary+4), "\r\n--"...), boundary...)
	body, ok = bytes.CutPrefix(body, delimiter[2:])
	for ok && string(body) != "--\r\n" && string(body) != "--" {
		var p Part
		head, rest, found := bytes.Cut(body, []byte("\r\n\r\n"))
		if !found || len(parts) == cap(parts) || len(head) > maxHead || !p.readHead(string(head)) || bytes.HasPrefix(rest, delimiter[2:]) {
			return nil, false
		}
		var content []byte
		content, body, ok = bytes.Cut(rest, delimiter)
		p.Reader = bytes.NewReader(content)
		parts = append(parts, p)
	}
	return parts, ok && len(parts) > 0
}

const maxHead = 2048

// readHead reads the usual headers, each after a line break.
func (p *Part) readHead(head string) bool {
	head, ok := strings.CutPrefix(head, "\r\n")
	for ok && head != "" {
		var line string
		line, head, _ = strings.Cut(head, "\r\n")
		if rest, found := strings.CutPrefix(line, `Content-Disposition: form-data; name="`); found && p.Name == "" {
			ok = p.readNames(rest)
		} else if value, found := strings.CutPrefix(line, "Content-Type: "); found && p.ContentType == "" {
			p.ContentType, ok = value, isPlain(value) && strings.Trim(value, " ") == value
		} else {
			value, found := strings.CutPrefix(line, "Content-Length: ")
			ok = found && isPlain(value)
		}
	}
	return ok && p.Name != ""
}

// readNames reads what follows the opening quote of the name.
func (p *Part) readNames(text string) bool {
	text, ok := strings.CutSuffix(text, `"`)
	name, fileName, isFile := strings.Cut(text, `"; filename="`)
	p.Name, p.BlankFileName = name, isFile && fileName == ""
	if fileName != "" {
		p.FileName = filepath.Base(fileName)
	}
	return ok && isPlain(name) && (fileName == "" || isPlain(fileName))
}

// isPlain reports whether text is not empty, and has no quote, backslash or control character.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c == 0x7f {
			return false
		}
	}
	return text != ""
}
