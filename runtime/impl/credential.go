package impl

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
)

// ReadCredential returns the credential that r presents for a scheme, if it has exactly one of the right form.
func ReadCredential(s *runtime.Scheme, r *http.Request) (c runtime.Credential, ok bool) {
	return new(newSchemePlan(s)).read(r)
}

// schemePlan is a scheme, with the canonical name of its key's header.
type schemePlan struct {
	*runtime.Scheme
	header string
}

func newSchemePlan(s *runtime.Scheme) schemePlan {
	return schemePlan{s, http.CanonicalHeaderKey(s.Parameter)}
}

// scheme returns the scheme of that name, or nil.
func (s *Server) scheme(name string) *schemePlan {
	for i := range s.schemes {
		if s.schemes[i].Name == name {
			return &s.schemes[i]
		}
	}
	return nil
}

// appendQueryValues appends the values that url.ParseQuery would find for a key.
func appendQueryValues(values []string, query, key string) []string {
	for pair := range strings.SplitSeq(query, "&") {
		name, raw, _ := strings.Cut(pair, "=")
		if name, err := url.QueryUnescape(name); err != nil || name != key || strings.Contains(pair, ";") {
			continue
		}
		if value, err := url.QueryUnescape(raw); err == nil {
			values = append(values, value)
		}
	}
	return values
}

func (s *schemePlan) read(r *http.Request) (c runtime.Credential, ok bool) {
	var given []string
	switch {
	case s.MutualTLS:
		if r.TLS == nil || len(r.TLS.VerifiedChains) == 0 {
			return c, false
		}
		return runtime.Credential{Certificate: r.TLS.VerifiedChains[0][0]}, true
	case s.HTTP == "basic":
		c.Username, c.Password, ok = r.BasicAuth()
		return c, ok && len(r.Header["Authorization"]) == 1
	case s.HTTP != "":
		given = r.Header["Authorization"]
		if len(given) == 1 {
			scheme, token, _ := strings.Cut(given[0], " ")
			c.Token = strings.TrimSpace(token)
			return c, strings.EqualFold(scheme, s.HTTP) && c.Token != ""
		}
	case s.In == runtime.InHeader:
		given = r.Header[s.header]
	case s.In == runtime.InQuery:
		given = appendQueryValues(make([]string, 0, 2), r.URL.RawQuery, s.Parameter)
	case s.In == runtime.InCookie:
		for _, p := range style.SplitCookies(make([]style.Pair, 0, 8), strings.Join(r.Header["Cookie"], ";")) {
			if p.Key == s.Parameter && given == nil {
				given = []string{p.Raw}
			}
		}
	}
	if len(given) != 1 {
		return c, false
	}
	return runtime.Credential{Token: given[0]}, given[0] != ""
}
