package impl

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
)

// ReadCredential returns the credential that r presents for a scheme, if it has exactly one of the right form.
func ReadCredential(s *runtime.Scheme, r *http.Request) (runtime.Credential, bool) {
	plan := newSchemePlan(s)
	if secret, ok := plan.read(r); ok {
		return plan.credential(secret, r), true
	}
	return runtime.Credential{}, false
}

// schemePlan is a scheme, with what can be computed before any request.
type schemePlan struct {
	*runtime.Scheme
	// header is the canonical name of the header that has the credential, or empty.
	header string
	// prefix is how clients usually start the Authorization header, as in "Bearer ".
	prefix string
}

func newSchemePlan(s *runtime.Scheme) schemePlan {
	switch {
	case s.HTTP != "":
		return schemePlan{s, "Authorization", strings.ToUpper(s.HTTP[:1]) + s.HTTP[1:] + " "}
	case s.In == runtime.InHeader:
		return schemePlan{s, http.CanonicalHeaderKey(s.Parameter), ""}
	}
	return schemePlan{Scheme: s}
}

// undefinedScheme finds no credential.
var undefinedScheme = schemePlan{Scheme: new(runtime.Scheme)}

func (s *Server) scheme(name string) *schemePlan {
	for i := range s.schemes {
		if s.schemes[i].Name == name {
			return &s.schemes[i]
		}
	}
	return &undefinedScheme
}

// read returns the token, the key, or the user name and password with their colon. For a certificate it is empty.
func (s *schemePlan) read(r *http.Request) (secret string, ok bool) {
	switch {
	case s.MutualTLS:
		return "", r.TLS != nil && len(r.TLS.VerifiedChains) > 0
	case s.header != "":
		if lines := r.Header[s.header]; len(lines) == 1 {
			secret = lines[0]
		}
		if s.prefix != "" {
			secret = s.afterPrefix(secret)
		}
	case s.In == runtime.InQuery:
		secret = onlyQueryValue(r.URL.RawQuery, s.Parameter)
	case s.In == runtime.InCookie:
		secret = firstCookie(r.Header["Cookie"], s.Parameter)
	}
	return secret, secret != ""
}

// afterPrefix returns the secret in an Authorization header, or "".
func (s *schemePlan) afterPrefix(line string) string {
	n := len(s.prefix)
	if len(line) <= n || line[:n] != s.prefix && !strings.EqualFold(line[:n], s.prefix) {
		return ""
	}
	if s.HTTP != "basic" {
		return strings.TrimSpace(line[n:])
	}
	decoded, err := base64.StdEncoding.AppendDecode(make([]byte, 0, 128), []byte(line[n:]))
	if err != nil || bytes.IndexByte(decoded, ':') < 0 {
		return ""
	}
	return string(decoded)
}

// credential takes the result of read.
func (s *schemePlan) credential(secret string, r *http.Request) runtime.Credential {
	var username, password string
	var certificate *x509.Certificate
	if s.MutualTLS {
		certificate = r.TLS.VerifiedChains[0][0]
	} else if s.HTTP == "basic" {
		username, password, _ = strings.Cut(secret, ":")
		secret = ""
	}
	return runtime.Credential{Token: secret, Username: username, Password: password, Certificate: certificate}
}

// onlyQueryValue returns the value that url.ParseQuery would find for a key, or "" unless it would find exactly one.
func onlyQueryValue(query, key string) (only string) {
	count := 0
	for query != "" {
		var name, raw string
		name, raw, query = style.CutPair(query, '&')
		if plain, err := style.Query.Unescape(name); err != nil || plain != key || strings.IndexByte(name, ';') >= 0 || strings.IndexByte(raw, ';') >= 0 {
			continue
		}
		if value, err := style.Query.Unescape(raw); err == nil {
			only = value
			count++
		}
	}
	if count != 1 {
		return ""
	}
	return only
}

// firstCookie returns the value of the first cookie of that name, which is the most specific.
func firstCookie(lines []string, name string) string {
	for _, line := range lines {
		for line != "" {
			var key, raw string
			key, raw, line = style.CutCookie(line)
			if key == name {
				return style.CookieValue(raw)
			}
		}
	}
	return ""
}
