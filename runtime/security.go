package runtime

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/internal/style"
)

// Scheme is a security scheme.
type Scheme struct {
	Name string
	// HTTP is the scheme of the Authorization header in lower case. It is
	// "bearer" for OAuth 2 and OpenID Connect too.
	HTTP string
	// In and Parameter say where an API key travels.
	In        Location
	Parameter string
	// MutualTLS wants a client certificate that the TLS server has verified.
	MutualTLS bool
}

// Requirement admits a caller who satisfies all of its schemes. An empty one admits everyone.
type Requirement []Grant

// Grant names a scheme and the scopes wanted of it. An undefined scheme admits nobody.
type Grant struct {
	Scheme string
	Scopes []string
}

// Credential is what a caller presents for one scheme.
type Credential struct {
	// Token is a bearer token, an API key, or whatever else follows the scheme in Authorization.
	Token string
	// Username and Password are those of HTTP basic.
	Username, Password string
	Certificate        *x509.Certificate
}

// Authenticate judges a credential for the named scheme. It returns the
// principal that the credential stands for and the scopes that it holds, or
// refuses with [ErrUnauthenticated]. The server answers 403 where the operation
// wants a further scope. Generated code makes one from a typed authenticator.
type Authenticate func(ctx context.Context, scheme string, credential Credential) (principal any, scopes []string, err error)

// Principal returns what the authenticator made of the caller. Where a
// requirement has several schemes, each sees the principal of the one before
// it, and the handler the last. ok is false for an anonymous caller.
func Principal[P any](ctx context.Context) (principal P, ok bool) {
	principal, ok = scopeOf(ctx).principal.(P)
	return principal, ok
}

// WithPrincipal returns a context in which [Principal] finds principal, for a
// test that calls a handler directly.
func WithPrincipal(ctx context.Context, principal any) context.Context {
	s := *scopeOf(ctx)
	s.Context, s.principal = ctx, principal
	return &s
}

// Read returns the credential that r presents, if it has exactly one of the right form.
func (s *Scheme) Read(r *http.Request) (c Credential, ok bool) {
	var given []string
	switch {
	case s.MutualTLS:
		if r.TLS == nil || len(r.TLS.VerifiedChains) == 0 {
			return c, false
		}
		return Credential{Certificate: r.TLS.VerifiedChains[0][0]}, true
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
	case s.In == InHeader:
		given = r.Header.Values(s.Parameter)
	case s.In == InQuery:
		given = r.URL.Query()[s.Parameter]
	case s.In == InCookie:
		for _, p := range style.SplitCookies(nil, strings.Join(r.Header["Cookie"], ";")) {
			if p.Key == s.Parameter && given == nil {
				given = []string{p.Raw}
			}
		}
	}
	if len(given) != 1 {
		return c, false
	}
	return Credential{Token: given[0]}, given[0] != ""
}

// Write adds a credential to r. A certificate is the business of the transport.
func (s *Scheme) Write(r *http.Request, c Credential) error {
	switch {
	case s.HTTP == "basic":
		if strings.Contains(c.Username, ":") {
			return errors.New("the user name for " + s.Name + " cannot hold a colon")
		}
		r.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(c.Username+":"+c.Password)))
	case s.HTTP != "":
		r.Header.Set("Authorization", s.title()+" "+c.Token)
	case s.In == InHeader:
		r.Header.Set(s.Parameter, c.Token)
	case s.In == InQuery:
		pair := url.QueryEscape(s.Parameter) + "=" + url.QueryEscape(c.Token)
		r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&"+pair, "&")
	case s.In == InCookie:
		cookie := &http.Cookie{Name: s.Parameter, Value: c.Token}
		if cookie.Valid() != nil {
			return errors.New("the key for " + s.Name + " holds a character that a cookie cannot")
		}
		r.AddCookie(cookie)
	}
	return nil
}

func (s *Scheme) title() string { return strings.ToUpper(s.HTTP[:1]) + s.HTTP[1:] }

func admitsEveryone(requirements []Requirement) bool {
	return len(requirements) == 0 || slices.ContainsFunc(requirements, func(r Requirement) bool { return len(r) == 0 })
}

// needsAuthenticator reports whether any of the routes names a scheme that is defined.
func (c *Catalog) needsAuthenticator(routes []*Route) bool {
	return slices.ContainsFunc(routes, func(route *Route) bool {
		return slices.ContainsFunc(slices.Concat(route.Security...), func(g Grant) bool { return c.Scheme(g.Scheme) != nil })
	})
}

// authenticate returns nil if the caller meets one of the requirements.
func (x *Exchange) authenticate(requirements []Requirement) error {
	var refusal error
	for _, requirement := range requirements {
		if len(requirement) == 0 {
			continue
		}
		err := x.meet(requirement)
		if err == nil {
			return nil
		}
		if refusal == nil || x.server.gravity(err) > x.server.gravity(refusal) {
			refusal = err
		}
	}
	if refusal != nil && admitsEveryone(requirements) && x.server.gravity(refusal) < failed {
		return nil
	}
	return refusal
}

// The outcomes of a requirement that is not met, from the one that says least.
const (
	absent = iota
	unknown
	denied
	failed
)

// errNoCredential is the refusal of a caller who presents nothing that fits.
var errNoCredential = ErrUnauthenticated.answer()

func (s *Server) gravity(err error) int {
	switch answer, _ := s.catalog.answerTo(err); {
	case answer == errNoCredential:
		return absent
	case answer.code.Status() == http.StatusUnauthorized:
		return unknown
	case answer.code.Status() == http.StatusForbidden:
		return denied
	}
	return failed
}

func (x *Exchange) meet(requirement Requirement) error {
	credentials := make([]Credential, 0, 2)
	for _, grant := range requirement {
		scheme := x.server.catalog.Scheme(grant.Scheme)
		if scheme == nil {
			return errNoCredential
		}
		credential, ok := scheme.Read(x.r)
		if !ok {
			return errNoCredential
		}
		credentials = append(credentials, credential)
	}
	if x.server.authenticate == nil {
		if x.server.next == nil {
			return errNoCredential
		}
		return nil // a guard with no authenticator wants only the right form
	}
	s := x.scoped()
	for i, grant := range requirement {
		principal, held, err := x.server.authenticate(s, grant.Scheme, credentials[i])
		if err == nil {
			err = grant.metBy(held)
		}
		if err != nil {
			s.principal = nil
			return err
		}
		s.principal = principal
	}
	return nil
}

// metBy returns the refusal of a caller who holds only those scopes, or nil.
func (g Grant) metBy(held []string) error {
	for _, scope := range g.Scopes {
		if !slices.Contains(held, scope) {
			return ErrPermissionDenied.WithDetail("The operation wants the scope " + scope + ".")
		}
	}
	return nil
}

// challenge tells a caller which HTTP schemes would do.
func (c *Catalog) challenge(header http.Header, requirements []Requirement) {
	for _, grant := range slices.Concat(requirements...) {
		if scheme := c.Scheme(grant.Scheme); scheme != nil && scheme.HTTP != "" {
			challenge := scheme.title()
			if scheme.HTTP == "basic" {
				challenge += ` realm="api", charset="UTF-8"`
			}
			if !slices.Contains(header["Www-Authenticate"], challenge) {
				header.Add("Www-Authenticate", challenge)
			}
		}
	}
}
