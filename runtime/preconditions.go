package runtime

import (
	"net/http"
	"strings"
)

// ErrNotModified says that If-None-Match names what the resource is now. A server answers it with 304 and its headers
// if the method is GET or HEAD, and otherwise as [ErrPreconditionFailed]. A client's error matches it for a 304
// that the operation does not declare.
var ErrNotModified = &Error{code: ErrPreconditionFailed, detail: "If-None-Match matches the resource.", notModified: true}

// Is reports whether e was made from target, which is [ErrNotModified].
func (e *Error) Is(target error) bool {
	return e != nil && e.notModified && target == error(ErrNotModified)
}

// ETag returns the version as a strong entity tag: its digits in quotes.
func (v Version) ETag() string { return `"` + v.String() + `"` }

// Preconditions are the lines of a request's If-Match and If-None-Match headers. nil is a header that was not sent, so
// the zero value allows everything. The parameters of an operation that declares either have a method that returns them.
type Preconditions struct {
	IfMatch, IfNoneMatch []string
	// Header is sent with a 304, which should repeat the Cache-Control, Expires and Vary of the full response.
	Header http.Header
}

// Check evaluates the preconditions for a resource that is at a version, as RFC 9110 says in section 13.2.2. It returns
// nil if the request may go on, and else an error that a handler can return: [ErrPreconditionFailed] or [ErrNotModified].
//
// For a write, call it in the transaction that has locked the resource.
func (p Preconditions) Check(current Version) error {
	tag := current.ETag()
	switch {
	case p.IfMatch != nil && !matchesTag(p.IfMatch, tag, false):
		return ErrPreconditionFailed.WithDetail("If-Match does not match the resource, whose entity tag is " + tag + ".")
	case matchesTag(p.IfNoneMatch, tag, true):
		e := *ErrNotModified
		e.header = p.Header
		return e.WithHeader("ETag", tag)
	}
	return nil
}

// CheckMissing is Check for a request that would create the resource. Any If-Match fails, * too.
// Where a missing resource is a 404, answer that and ignore the preconditions.
func (p Preconditions) CheckMissing() error {
	if p.IfMatch != nil {
		return ErrPreconditionFailed.WithDetail("If-Match does not match, since the resource does not exist.")
	}
	return nil
}

// matchesTag reports whether a header is * or lists tag, which is strong. With weak, its W/ form counts too.
// Nothing after a malformed item counts.
func matchesTag(lines []string, tag string, weak bool) bool {
	list := strings.Trim(strings.Join(lines, ","), " \t")
	if list == "*" {
		return true
	}
	for {
		item, isWeak := strings.CutPrefix(strings.TrimLeft(list, ", \t"), "W/")
		text, opens := strings.CutPrefix(item, `"`)
		_, rest, closes := strings.Cut(text, `"`) // a tag may contain commas, and has no escapes
		list = strings.TrimLeft(rest, " \t")
		if !opens || !closes || list != "" && list[0] != ',' {
			return false
		}
		if item[:len(item)-len(rest)] == tag && (weak || !isWeak) {
			return true
		}
	}
}
