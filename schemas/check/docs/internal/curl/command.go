package curl

import (
	"cmp"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"

	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/check/docs/internal/unknown"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
)

// command is what the arguments of one transfer say.
type command struct {
	// input is standard input, and empty if the page does not show it.
	input   word
	origins map[string]string

	urls, query             []string
	method                  string
	headers                 [][2]string
	data                    []word
	fields                  []field
	get, head, json, upload bool
	// elided is set if some arguments are not shown.
	elided bool
	// unquotedQuery is set if a URL has an & that a shell would act on.
	unquotedQuery bool
}

// field is the value of -F or --form-string.
type field struct {
	word
	verbatim bool
}

// indentation matches what is left of a line break in a long query.
var indentation = lazyregexp.New(`\s*([?&])\s*`)

func (c *command) addURL(w word) {
	c.unquotedQuery = c.unquotedQuery || w.bareAmpersand
	switch {
	case c.origins[w.variable] != "":
		c.urls = append(c.urls, c.origins[w.variable]+strings.TrimPrefix(w.text, unknown.Ellipsis))
	case unknown.HasEllipsis(w.text) && !strings.Contains(w.text, "/"), strings.HasPrefix(w.text, "[") && strings.HasSuffix(w.text, "]"):
		c.elided = true
	case strings.ContainsAny(w.text, "/:.") && !strings.HasPrefix(w.text, "{\""):
		c.urls = append(c.urls, indentation.ReplaceAllString(strings.TrimSpace(w.text), "$1"))
	}
}

func (c *command) addHeader(text string) {
	name, value, found := strings.Cut(text, ":")
	switch {
	case unknown.HasEllipsis(name), strings.HasPrefix(name, "@"):
		c.elided = true
	case found:
		c.headers = append(c.headers, [2]string{strings.TrimSpace(name), strings.TrimSpace(value)})
	}
}

// content returns the data that an argument gives, or names after @.
func (c *command) content(w word) word {
	switch {
	case (w.text == "@-" || w.text == "@/dev/stdin") && c.input.text != "":
		return c.input
	case strings.HasPrefix(w.text, "@"):
		return w.replaced(unknown.Ellipsis)
	}
	return w
}

// urlEncode reads content, =content, name=content, @file or name@file.
func urlEncode(text string) string {
	name, value, found := strings.Cut(text, "=")
	if !found {
		name, _, found = strings.Cut(text, "@")
		value = unknown.Ellipsis
	}
	if !found {
		name, value = "", text
	}
	value = strings.ReplaceAll(url.QueryEscape(value), url.QueryEscape(unknown.Ellipsis), unknown.Ellipsis)
	return strings.TrimPrefix(name+"="+value, "=")
}

// requests returns a request for each URL.
func (c *command) requests(locator *source.Locator) (requests []*message.Message) {
	body, contentType := c.body()
	query := c.query
	if c.get && body.text != "" {
		query, body, contentType = append(query, body.text), word{}, ""
	}
	header, curl := http.Header{}, message.Curl{ImpliedType: !c.json && c.fields == nil && body.text != "", UnquotedQuery: c.unquotedQuery}
	for _, h := range c.headers {
		isType := strings.EqualFold(h[0], "Content-Type")
		switch {
		case isType && c.fields != nil && strings.HasPrefix(h[1], "multipart/"): // curl adds the boundary
		case isType && !unknown.HasEllipsis(h[1]):
			contentType, curl.ImpliedType = h[1], false
		case isType:
			c.elided = true
			contentType = ""
		case h[1] != "":
			header.Add(h[0], h[1])
		}
	}
	if contentType != "" {
		header.Set("Content-Type", contentType)
	}
	for _, offset := range body.offsets {
		curl.BodyPositions = append(curl.BodyPositions, locator.At(offset))
	}
	for _, target := range c.urls {
		target, _, _ = strings.Cut(target, "#")
		if query != nil && !strings.Contains(target, "?") {
			target += "?" + strings.Join(query, "&")
		} else if query != nil {
			target += "&" + strings.Join(query, "&")
		}
		requests = append(requests, &message.Message{
			Method: c.methodOrDefault(), Target: target, Versioned: true, Elided: c.elided, Header: header.Clone(), Body: []byte(body.text), Curl: &curl,
		})
	}
	return requests
}

func (c *command) methodOrDefault() string {
	switch {
	case c.method != "":
		return strings.ToUpper(c.method)
	case c.head:
		return http.MethodHead
	case c.upload:
		return http.MethodPut
	case !c.get && len(c.data)+len(c.fields) > 0:
		return http.MethodPost
	}
	return http.MethodGet
}

// body returns the data, and the Content-Type that curl gives it.
func (c *command) body() (body word, contentType string) {
	if c.fields != nil {
		return c.multipart()
	}
	var joined wordBuilder
	for i, part := range c.data {
		if i > 0 && !c.json {
			joined.add(part.replaced("&"))
		}
		joined.add(part)
	}
	body = joined.word()
	switch {
	case c.json:
		return body, "application/json"
	case body.text == "" || c.upload:
		return body, ""
	}
	return body, "application/x-www-form-urlencoded"
}

var quoteEscaper = strings.NewReplacer(`"`, "%22", `\`, `\\`, "\r", "%0D", "\n", "%0A")

func (c *command) multipart() (body word, contentType string) {
	var text strings.Builder
	w := multipart.NewWriter(&text)
	for _, f := range c.fields {
		name, value, _ := strings.Cut(f.text, "=")
		disposition, header := `form-data; name="`+quoteEscaper.Replace(name)+`"`, textproto.MIMEHeader{}
		if !f.verbatim {
			_, partType, _ := strings.Cut(value, ";type=")
			partType, _, _ = strings.Cut(partType, ";")
			for _, parameter := range []string{";type=", ";filename=", ";headers=", ";encoder="} {
				value, _, _ = strings.Cut(value, parameter)
			}
			if strings.HasPrefix(value, "@") {
				disposition, partType = disposition+`; filename="file"`, cmp.Or(partType, "application/octet-stream")
			}
			if partType != "" {
				header.Set("Content-Type", partType)
			}
			value = fieldContent(value)
		}
		header.Set("Content-Disposition", disposition)
		part, _ := w.CreatePart(header) // writing to memory cannot fail
		_, _ = part.Write([]byte(value))
	}
	_ = w.Close()
	return c.fields[0].replaced(text.String()), w.FormDataContentType()
}

// fieldContent reads the value of -F: a file after @ or <, or text that may be in double quotes.
func fieldContent(value string) string {
	switch {
	case strings.HasPrefix(value, "@"), strings.HasPrefix(value, "<"):
		return unknown.Ellipsis
	case len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"':
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(value[1 : len(value)-1])
	}
	return value
}
