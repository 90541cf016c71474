package mock

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// setHeader sets a header to the first of the values that the response allows, if any.
func (x *exchange) setHeader(a *encodedResponse, name string, values ...string) {
	for _, value := range values {
		if h := x.declaredHeader(name); h == nil || x.store.Fit(resource.Text(value), h.Schema) != nil {
			a.header.Set(name, value)
			return
		}
	}
}

func (x *exchange) declaredHeader(name string) *model.Parameter {
	for _, h := range x.sel.response.Headers {
		if strings.EqualFold(h.Name, name) {
			return h
		}
	}
	return nil
}

// versionOf depends on the content alone, so a browser's cache stays right when the mock starts again. It has 16 digits.
func versionOf(content []byte) runtime.Version {
	sum := sha256.Sum256(content)
	return runtime.Version(1e15 + binary.BigEndian.Uint64(sum[:])%9e15)
}

// withValidators gives a response the ETag of its content. It replaces the samples with which a browser would keep it for long.
func (x *exchange) withValidators(a *encodedResponse, content []byte, modified time.Time) *encodedResponse {
	a = a.clone()
	version := versionOf(content)
	x.setHeader(a, "ETag", version.ETag(), "W/"+version.ETag(), version.String())
	x.store.hasLooseTags = x.store.hasLooseTags || a.header.Get("ETag") != version.ETag()
	x.setHeader(a, "Cache-Control", "no-cache")
	if x.declaredHeader("Last-Modified") != nil {
		x.setHeader(a, "Last-Modified", modified.UTC().Format(http.TimeFormat), modified.UTC().Format(time.RFC3339))
	}
	return a
}

// checkConditions evaluates If-Match and If-None-Match as a generated server does. But a tag counts in the form
// that the mock had to send it in.
func (x *exchange) checkConditions(content []byte) error {
	version := versionOf(content)
	lines := func(header string) (lines []string) {
		for _, line := range x.http.Header.Values(header) {
			if x.store.hasLooseTags && strings.Contains(line, version.String()) {
				line = version.ETag()
			}
			lines = append(lines, line)
		}
		return lines
	}
	return runtime.Preconditions{IfMatch: lines("If-Match"), IfNoneMatch: lines("If-None-Match")}.Check(version)
}

// unlessCached answers 304 in place of a response that the client has, if the operation declares that status.
func (x *exchange) unlessCached(a *encodedResponse, content []byte) *encodedResponse {
	if a.err != nil || !x.declares(http.StatusNotModified) || !errors.Is(x.checkConditions(content), runtime.ErrNotModified) {
		return a
	}
	x.useStatus(http.StatusNotModified)
	if x.sample.err != nil {
		return x.sample
	}
	return x.withValidators(x.sample, content, x.store.now())
}

// stamp sets the fields in which a server records when an item was created and changed, and how often.
func (x *exchange) stamp(r *resource.Resource, fields, sent *source.Node, isNew bool) {
	for i, m := range fields.Members {
		if sent.Get(m.Key) != nil {
			continue
		}
		var value *source.Node
		switch name := resource.Normalize(m.Key); {
		case updatedField.MatchString(name), isNew && createdField.MatchString(name):
			value = timeLike(m.Value, x.store.now().UTC())
		case (name == "version" || name == "revision") && m.Value.Is(source.Number) && !x.isWritable(r.Creator, m.Key):
			n, _ := strconv.Atoi(m.Value.Text) // a fraction starts again
			if isNew {
				n = 0
			}
			value = number(n + 1)
		}
		fields.Members[i].Value = cmp.Or(value, m.Value)
	}
}

var (
	createdField = lazyregexp.New(`^(date|time)?(created?|creation|inserted)(at|on|date|time|timestamp)?$`)
	updatedField = lazyregexp.New(`^(date|time|last)?(updated?|modified)(at|on|date|time|timestamp)?$`)
)

// timeLike writes a time in the form of a sample, or returns nil if that is no time.
func timeLike(sample *source.Node, t time.Time) *source.Node {
	const millisecondDigits = 12
	switch {
	case sample.Is(source.Number) && len(sample.Text) >= millisecondDigits && !strings.Contains(sample.Text, "."):
		return &source.Node{Kind: source.Number, Text: strconv.FormatInt(t.UnixMilli(), 10)}
	case sample.Is(source.Number):
		return &source.Node{Kind: source.Number, Text: strconv.FormatInt(t.Unix(), 10)}
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime + "-07", time.DateTime, "2006-01-02T15:04:05"} {
		if _, err := time.Parse(layout, sample.Str()); err == nil {
			return resource.Text(t.Format(strings.Replace(layout, ":05", ":05.000", 1)))
		}
	}
	return nil
}

func number(n int) *source.Node { return &source.Node{Kind: source.Number, Text: strconv.Itoa(n)} }
