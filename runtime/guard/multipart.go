package guard

import (
	"bufio"
	"bytes"
	"io"
	"mime"
	"regexp"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

const (
	crlf = "\r\n"
	// maxPartStart is how much of each part is looked at: its headers and the start of its content.
	maxPartStart = 16 << 10
	maxBoundary  = 1 << 10
)

// part is the start of one part of a multipart body.
type part struct {
	name, contentType, start string
	hasFileName              bool
	// unnamed marks a part with no Content-Disposition. Its name is then its Content-ID, as in Rack.
	unnamed bool
}

// checkMultipart reads a valid body again, and requires the one form that all parsers agree on. Go's
// parser, which validated it, also takes bare line feeds, folded headers and encoded names.
func (c ambiguityCheck) checkMultipart(media *runtime.Media, contentType string) {
	if !c.ReadsAlikeIn(contentType) {
		c.report(runtime.InHeader, "Content-Type", "has a charset other than UTF-8")
	}
	var parts []part
	plain := c.checkSplit(c.BodyParts(), contentType, func(text string) bool {
		if media.Positional { // only the order of its parts counts
			return strings.HasPrefix(text, crlf)
		}
		p, ok := parsePart(text)
		parts = append(parts, p)
		return ok
	})
	if !plain {
		return
	}
	fields := c.forms[media]
	pairs := make([]style.Pair, len(parts))
	for i, p := range parts {
		pairs[i] = style.Pair{Key: p.name, Raw: p.start}
		name, _, _ := strings.Cut(p.name, "[")
		if f := fields.exact[p.name]; f != nil {
			c.checkPart(p, f, f.shape)
		} else if f := fields.exact[name]; f != nil {
			_, path := f.shape.SplitKey(p.name)
			c.checkPart(p, f, f.shape.At(path))
		} else if p.name == "_charset_" && !c.ReadsAlikeIn("text/plain; charset="+p.start) {
			c.report(runtime.InBody, p.name, "names a charset other than UTF-8")
		}
	}
	c.checkPairs(runtime.InBody, pairs, fields, &c.query)
}

// checkRawMultipart looks for query parameters among the parts of a body that has no schema.
func (c ambiguityCheck) checkRawMultipart(contentType string) {
	if !hasPlainParameters(contentType) {
		c.report(runtime.InHeader, "Content-Type", unclearParameters)
		return
	}
	body := c.HoldBody()
	if body == nil {
		return
	}
	var none nameSet
	c.checkSplit(body, contentType, func(text string) bool {
		if strings.HasPrefix(text, crlf+crlf) {
			return true // a part with no headers has no name
		}
		p, ok := parsePart(text)
		c.checkUndeclared(runtime.InBody, p.name, &none, &c.query)
		return ok || p.unnamed
	})
}

// checkSplit passes the start of each part to isPlain, and refuses the body unless all parsers would find the same parts.
func (c ambiguityCheck) checkSplit(body io.Reader, contentType string, isPlain func(text string) bool) bool {
	_, parameters, _ := mime.ParseMediaType(contentType) // it has been validated
	ok := splitParts(bufio.NewReaderSize(body, maxPartStart), "--"+parameters["boundary"], isPlain)
	if !ok {
		c.report(runtime.InBody, "", "has parts that other servers may split in another way: "+
			"write the boundary only between parts, end lines with CRLF, and give each part one plain name")
	}
	return ok
}

// checkPart looks for labels by which a server may read a field as something else. shape is that of the part's value.
func (c ambiguityCheck) checkPart(p part, f *field, shape *style.Shape) {
	item := shape
	if shape.Allows(wire.Array) {
		item = shape.Item(0)
	}
	if item.Binary() != nil || item.Untyped() || item.Allows(wire.Object) {
		return
	}
	// Some servers follow a part's label, and most follow the contract.
	mislabelled := p.contentType != "" && mediatype.IsJSON(p.contentType) != mediatype.IsJSON(f.contentType)
	text := strings.TrimSpace(p.start)
	switch {
	case p.hasFileName && f.contentType == "":
		c.report(runtime.InBody, f.name, "is no file but has a file name, so other servers would not find it among the fields")
	case !hasPlainParameters(p.contentType) || strings.HasPrefix(p.start, "\ufeff"):
		c.report(runtime.InBody, f.name, "has a charset or a byte order mark that other servers may read in another way")
	case !mislabelled || p.start == "":
	case p.start == "[]" && (!item.AllowsString() || f.schema.Accepts([]byte(`["[]"]`), nil)): // as generated clients send an empty list
	case text == "" || text[0] == '"' || text[0] == '[' && shape.Allows(wire.Array) && item.AllowsString():
		c.report(runtime.InBody, f.name, "is JSON to some servers and text to others, since its Content-Type is not that of its encoding")
	}
}

// splitParts cuts a body at every place that has the delimiter, and reports whether each of those starts a part or ends the last.
func splitParts(body *bufio.Reader, delimiter string, isPlain func(string) bool) bool {
	if len(delimiter) > maxBoundary {
		return false
	}
	var start []byte
	for n := 0; ; n++ {
		var end string
		var found bool
		start, end, found = readUntil(body, []byte(delimiter), start[:0])
		switch {
		case !found:
			return n > 0 && bytes.HasPrefix(start, []byte("--"))
		case end != crlf && (n > 0 || len(start) > 0):
			return false
		case n == 0: // the preamble
		case !isPlain(string(bytes.TrimSuffix(start, []byte(crlf)))):
			return false
		}
	}
}

// readUntil reads past the next delimiter. It returns the start, and the last two bytes, of what came before that.
func readUntil(r *bufio.Reader, delimiter, start []byte) (_ []byte, end string, found bool) {
	for {
		window, err := r.Peek(r.Size())
		length := bytes.Index(window, delimiter)
		found = length >= 0
		if !found {
			length = len(window)
			if err == nil {
				length -= len(delimiter) + len(crlf) // which the next window needs
			}
		}
		start = append(start, window[:min(length, maxPartStart-len(start))]...)
		if found {
			end = string(window[max(length-len(crlf), 0):length])
			length += len(delimiter)
		}
		_, _ = r.Discard(length) // it has been buffered
		if found || err != nil {
			return start, end, found
		}
	}
}

// nameParameter matches what a simple parser may take for the name of a part, even inside a quoted text.
var nameParameter = regexp.MustCompile(`(?i)[;\s]name\s*[=*]`)

// parsePart reads what follows a delimiter, and reports whether its headers are plain.
func parsePart(text string) (p part, ok bool) {
	text, onNextLine := strings.CutPrefix(text, crlf)
	head, content, complete := strings.Cut(text, crlf+crlf)
	const enough = 2 << 10 // for the longest number
	p.start = strings.Clone(content[:min(len(content), enough)])
	headers := map[string]string{}
	for line := range strings.SplitSeq(head, crlf) {
		name, value, isHeader := strings.Cut(line, ":")
		name = strings.ToLower(name)
		_, repeated := headers[name]
		if !isHeader || strings.ContainsAny(line, "\r\n") || strings.ContainsAny(name, " \t") ||
			repeated && (name == "content-disposition" || name == "content-type" || name == "content-transfer-encoding") {
			return p, false
		}
		headers[name] = strings.TrimSpace(value)
	}
	disposition, named := headers["content-disposition"]
	if !named {
		p.name, p.unnamed = headers["content-id"], onNextLine && complete
		return p, false
	}
	_, parameters, _ := mime.ParseMediaType(disposition) // a malformed one gives no name
	_, p.hasFileName = parameters["filename"]
	p.name, p.contentType = parameters["name"], headers["content-type"]
	names := nameParameter.FindAllString(disposition, 2)
	// A name that is written as it is read has no escape. Single quotes are part of a name only to some parsers.
	plain := len(names) == 1 && strings.EqualFold(names[0][1:], "name=") && p.name != "" && p.name[0] != '\'' &&
		(strings.Contains(disposition, names[0]+`"`+p.name+`"`) || strings.Contains(disposition, names[0]+p.name))
	return p, onNextLine && complete && plain
}
