package diff

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/source"
)

// maxEntrySize bounds the memory that reading a HAR file takes, whatever the size of the file.
const maxEntrySize = 64 << 20

// harEntry is what is used of one entry of an HTTP Archive (HAR 1.2).
type harEntry struct {
	Request struct {
		Method   string     `json:"method"`
		URL      string     `json:"url"`
		Headers  []harField `json:"headers"`
		Cookies  []harField `json:"cookies"`
		Query    []harField `json:"queryString"`
		PostData harContent `json:"postData"`
		BodySize float64    `json:"bodySize"`
	} `json:"request"`
	Response struct {
		Status  int        `json:"status"`
		Headers []harField `json:"headers"`
		Content harContent `json:"content"`
	} `json:"response"`
}

type harField struct {
	Name        string `json:"name"`
	Value       string `json:"value"`
	FileName    string `json:"fileName"`
	ContentType string `json:"contentType"`
}

type harContent struct {
	MimeType string     `json:"mimeType"`
	Text     string     `json:"text"`
	Encoding string     `json:"encoding"`
	Params   []harField `json:"params"`
}

var errEntryTooLarge = fmt.Errorf("it is larger than %d MiB", maxEntrySize>>20)

// entryLimiter fails once more than an entry's worth has been read since it was last reset.
type entryLimiter struct {
	io.Reader
	read int
}

func (l *entryLimiter) Read(p []byte) (int, error) {
	if l.read > maxEntrySize {
		return 0, errEntryTooLarge
	}
	n, err := l.Reader.Read(p[:min(len(p), 1<<20)])
	l.read += n
	return n, err
}

// readHAR calls visit for each entry, and keeps only one in memory. Its errors show nothing that the file recorded.
func readHAR(r io.Reader, visit func(*harEntry)) error {
	h := harReader{limiter: entryLimiter{Reader: source.TextReader(r)}}
	// Recorders copy bytes into strings as they are.
	h.Decoder = jsontext.NewDecoder(&h.limiter, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	err := h.member("log", func() error {
		return h.member("entries", func() error { return h.entries(visit) })
	})
	if err == nil {
		if _, end := h.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("more follows the end of the archive")
		}
	}
	return withoutValues(err)
}

type harReader struct {
	*jsontext.Decoder
	limiter entryLimiter
}

var errNotHAR = errors.New("it is not a HAR file: log.entries is not a list")

// open reads the first token of an object or an array.
func (h *harReader) open(kind jsontext.Kind) error {
	token, err := h.ReadToken()
	if errors.Is(err, io.EOF) || err == nil && token.Kind() != kind {
		return errNotHAR
	}
	return err
}

// member reads an object, and calls read for the value of one key, which it must have.
func (h *harReader) member(key string, read func() error) error {
	missing, err := errNotHAR, h.open('{')
	for err == nil {
		var token jsontext.Token
		token, err = h.ReadToken()
		switch {
		case err != nil:
		case token.Kind() == '}':
			return missing
		case token.String() == key:
			missing, err = nil, read()
		default:
			err = h.skip()
		}
	}
	return err
}

// skip reads a value of any size, token by token.
func (h *harReader) skip() error {
	for depth := h.StackDepth(); ; {
		h.limiter.read = 0
		if _, err := h.ReadToken(); err != nil || h.StackDepth() == depth {
			return err
		}
	}
}

func (h *harReader) entries(visit func(*harEntry)) error {
	if err := h.open('['); err != nil {
		return err
	}
	for n := 1; h.PeekKind() != ']'; n++ {
		var entry harEntry
		h.limiter.read = 0
		err := json.UnmarshalDecode(h.Decoder, &entry)
		if err == nil && (entry.Request.Method == "" || entry.Request.URL == "") {
			err = errors.New("it lacks request.method or request.url")
		}
		if err != nil {
			return fmt.Errorf("entry %d: %w", n, withoutValues(err))
		}
		visit(&entry)
	}
	_, err := h.ReadToken()
	return err
}

// withoutValues rewords the errors of the JSON library, which quote the text.
func withoutValues(err error) error {
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	semantic, mistyped := errors.AsType[*json.SemanticError](err)
	switch {
	case errors.Is(err, errEntryTooLarge) && !strings.HasPrefix(err.Error(), "entry"):
		return errEntryTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file ends too early")
	case malformed:
		return fmt.Errorf("it is not valid JSON at byte %d", syntax.ByteOffset)
	case mistyped:
		// Only the keys of harEntry are decoded, so the pointer has nothing that was recorded.
		return fmt.Errorf("%s has the wrong type", semantic.JSONPointer)
	}
	return err
}

// request returns the recorded request without its body, or nil if it is not one for an HTTP URL.
func (e *harEntry) request() *http.Request {
	recorded := &e.Request
	u, err := url.Parse(recorded.URL)
	if err != nil || u.Opaque != "" {
		return nil
	}
	u.Path = cmp.Or(u.Path, "/")
	r := &http.Request{Method: strings.ToUpper(recorded.Method), URL: u, Host: u.Host, Header: headerOf(recorded.Headers)}
	// Most recorders repeat the query and the cookies in these lists, and some give them only there.
	if u.RawQuery == "" {
		u.RawQuery = formOf(recorded.Query)
	}
	if r.Header["Cookie"] == nil {
		for _, cookie := range recorded.Cookies {
			r.Header.Add("Cookie", cookie.Name+"="+cookie.Value)
		}
	}
	if r.Header["Content-Type"] == nil && recorded.PostData.MimeType != "" {
		r.Header.Set("Content-Type", recorded.PostData.MimeType)
	}
	r.Header.Del("Content-Encoding") // a recorded body is not compressed
	return r
}

func headerOf(fields []harField) http.Header {
	header := http.Header{}
	for _, f := range fields {
		header.Add(f.Name, f.Value)
	}
	return header
}

func formOf(fields []harField) string {
	pairs := make([]string, len(fields))
	for i, f := range fields {
		pairs[i] = url.QueryEscape(f.Name) + "=" + url.QueryEscape(f.Value)
	}
	return strings.Join(pairs, "&")
}

// bytes returns the body, or nil if none was recorded. A form may be recorded as its fields.
func (c *harContent) bytes(contentType string) []byte {
	switch {
	case c.Text != "" && c.Encoding == "base64":
		body, err := base64.StdEncoding.DecodeString(c.Text)
		if err != nil {
			return nil
		}
		return body
	case c.Text != "":
		return []byte(c.Text)
	case len(c.Params) == 0:
		return nil
	case mediatype.Essence(contentType) != "multipart/form-data":
		return []byte(formOf(c.Params))
	}
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	if _, parameters, _ := mime.ParseMediaType(contentType); w.SetBoundary(parameters["boundary"]) != nil {
		return nil
	}
	for _, f := range c.Params {
		names := map[string]string{"name": f.Name}
		if f.FileName != "" {
			names["filename"] = f.FileName
		}
		header := textproto.MIMEHeader{"Content-Disposition": {mime.FormatMediaType("form-data", names)}}
		if f.ContentType != "" {
			header.Set("Content-Type", f.ContentType)
		}
		part, _ := w.CreatePart(header) // writing to a buffer cannot fail
		_, _ = io.WriteString(part, f.Value)
	}
	_ = w.Close()
	return slices.Clip(body.Bytes())
}
