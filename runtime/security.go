package runtime

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime/internal/bridge"
)

// Scheme is a security scheme.
type Scheme struct {
	Name string
	// HTTP is the scheme of the Authorization header in lower case. It is
	// "bearer" for OAuth 2 and OpenID Connect too.
	HTTP string
	// In and Parameter say where an API key is sent.
	In        Location
	Parameter string
	// MutualTLS requires a client certificate that the TLS server has verified.
	MutualTLS bool
}

// Requirement allows a caller who satisfies all of its schemes. An empty one allows everyone.
type Requirement []Grant

// Grant names a scheme and the scopes that it must have. An undefined scheme allows nobody.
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

// Authenticate verifies a credential for the named scheme. It returns the
// principal that the credential stands for and the scopes that it has, or
// refuses with [ErrUnauthenticated]. The server answers 403 where the operation
// requires another scope. Generated code makes one from a typed authenticator.
type Authenticate func(ctx context.Context, scheme string, credential Credential) (principal any, scopes []string, err error)

// Write adds a credential to r. A certificate must be set on the transport instead.
func (s *Scheme) Write(r *http.Request, c Credential) error {
	switch {
	case s.HTTP == "basic":
		if strings.Contains(c.Username, ":") {
			return errors.New("the user name for " + s.Name + " cannot contain a colon")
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
			return errors.New("the key for " + s.Name + " contains a character that is not allowed in a cookie")
		}
		r.AddCookie(cookie)
	}
	return nil
}

func (s *Scheme) title() string { return strings.ToUpper(s.HTTP[:1]) + s.HTTP[1:] }

// Challenge returns the scheme's value for the WWW-Authenticate header. HTTP defines none
// for an API key or a certificate, so those have names that no browser acts on.
func (s *Scheme) Challenge() string {
	switch {
	case s.MutualTLS:
		return "ClientCertificate " + bridge.Realm
	case s.HTTP == "":
		return "ApiKey " + bridge.Realm + ", in=" + bridge.Quote(string(s.In)) + ", name=" + bridge.Quote(s.Parameter)
	case s.HTTP == "basic":
		return "Basic " + bridge.Realm + `, charset="UTF-8"`
	case s.HTTP == "bearer":
		return "Bearer " + bridge.Realm
	}
	return s.title()
}
