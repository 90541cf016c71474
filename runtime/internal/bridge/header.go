package bridge

import (
	"net/http"
	"strings"
)

// MergeHeaders puts a response's own headers over those that middleware has set.
// The headers to which several layers contribute are added to.
func MergeHeaders(header, own http.Header) {
	if len(own) == 0 {
		return
	}
	for name, lines := range own {
		MergeHeader(header, name, lines)
	}
}

// MergeHeader is [MergeHeaders] for one header.
func MergeHeader(header http.Header, name string, lines []string) {
	switch name {
	case "Set-Cookie":
		header[name] = append(header[name], lines...)
	case "Vary", "Access-Control-Expose-Headers":
		for item := range strings.SplitSeq(strings.Join(lines, ","), ",") {
			AddToList(header, name, strings.TrimSpace(item))
		}
	default:
		header[name] = lines
	}
}

// AddToList adds an item to a header that is a list of names, unless it is there. name is canonical.
func AddToList(header http.Header, name, item string) {
	lines := header[name]
	for _, line := range lines {
		for present := range strings.SplitSeq(line, ",") {
			if strings.EqualFold(strings.TrimSpace(present), item) {
				return
			}
		}
	}
	if item != "" {
		header[name] = append(lines, item)
	}
}

const (
	// ChallengeHeader is WWW-Authenticate, as the key of an http.Header.
	ChallengeHeader = "Www-Authenticate"
	// Realm is the parameter that every challenge has.
	Realm = `realm="api"`
)

// HasChallenge reports whether a response has a WWW-Authenticate that is not empty.
func HasChallenge(header http.Header) bool {
	lines := header[ChallengeHeader]
	return len(lines) > 0 && lines[0] != ""
}

// EnsureChallenge gives a 401 the challenge that RFC 9110 requires, if no scheme has.
func EnsureChallenge(header http.Header) {
	if !HasChallenge(header) {
		header.Set(ChallengeHeader, "Credentials "+Realm)
	}
}

// Quote returns text as a quoted string of HTTP, without its control characters.
func Quote(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		if c == '"' || c == '\\' {
			quoted = append(quoted, '\\')
		}
		if c >= ' ' && c != 0x7f {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
