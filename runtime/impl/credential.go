package impl

import (
	"net/http"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/style"
)

// ReadCredential returns the credential that r presents for a scheme, if it has exactly one of the right form.
func ReadCredential(s *runtime.Scheme, r *http.Request) (c runtime.Credential, ok bool) {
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
		given = r.Header.Values(s.Parameter)
	case s.In == runtime.InQuery:
		given = r.URL.Query()[s.Parameter]
	case s.In == runtime.InCookie:
		for _, p := range style.SplitCookies(nil, strings.Join(r.Header["Cookie"], ";")) {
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
