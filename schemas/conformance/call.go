package conformance

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/suggest"
)

const (
	mask              = "REDACTED"
	placeholderSecret = "charter-test"
)

// call is a request and the secrets to add to it. They are kept apart so that a report can mask them.
type call struct {
	base        *http.Request
	header      http.Header
	credentials []credential
	// anonymous is whether all credentials are left out, and certified whether a client certificate is sent.
	anonymous, certified bool
	// brief is set if a stream in the response need only be read for a moment.
	brief bool
}

type credential struct {
	scheme *runtime.Scheme
	secret string
}

func (c credential) write(r *http.Request) error {
	user, password, _ := strings.Cut(c.secret, ":")
	return c.scheme.Write(r, runtime.Credential{Token: c.secret, Username: user, Password: password})
}

func (r *run) checkCredentials() error {
	for _, name := range slices.Sorted(maps.Keys(r.Credentials)) {
		if r.Catalog.Scheme(name) == nil {
			var names []string
			for _, scheme := range r.Catalog.Schemes {
				names = append(names, scheme.Name)
			}
			return fmt.Errorf("a credential names no security scheme of the contract, which has %q\n%s", names, suggest.Hint(name, names))
		}
		request, _ := http.NewRequest(http.MethodGet, "/", nil) // cannot fail: the arguments are constants
		if err := (credential{r.Catalog.Scheme(name), r.Credentials[name]}).write(request); err != nil {
			return err
		}
	}
	return nil
}

// withCredentials adds the user's headers and credentials to a request. An anonymous request gets only
// the headers that cannot be credentials: Host and declared parameters.
func (r *run) withCredentials(request *http.Request, route *runtime.Route, target *model.Parameter, anonymous bool) call {
	c := call{base: request, header: http.Header{}, anonymous: anonymous, certified: !anonymous && r.hasCertificate()}
	for name, values := range r.Header {
		name = http.CanonicalHeaderKey(name)
		isParam := slices.ContainsFunc(route.Params.List, func(p runtime.Param) bool {
			return p.In == runtime.InHeader && strings.EqualFold(p.Name, name)
		})
		switch {
		case anonymous && name != "Host" && (!isParam || r.isAPIKey(runtime.InHeader, name)):
		case target != nil && target.In == "header" && strings.EqualFold(target.Name, name):
		case name == "Content-Type": // each test case sets its own
		default:
			c.header[name] = values
		}
	}
	if !anonymous {
		c.credentials = r.credentialsFor(route, c.request(false))
	}
	return c
}

// isAPIKey reports whether a parameter is also declared as an API key, which some contracts do.
func (r *run) isAPIKey(in runtime.Location, name string) bool {
	return slices.ContainsFunc(r.Catalog.Schemes, func(s *runtime.Scheme) bool { return s.In == in && strings.EqualFold(s.Parameter, name) })
}

func (r *run) canSatisfy(requirement runtime.Requirement) bool {
	return !slices.ContainsFunc(requirement, func(g runtime.Grant) bool {
		scheme := r.Catalog.Scheme(g.Scheme)
		return scheme == nil || scheme.MutualTLS && !r.hasCertificate()
	})
}

// credentialsFor returns the credentials to add to a request. It chooses the security requirement that
// needs the fewest placeholders.
func (r *run) credentialsFor(route *runtime.Route, request *http.Request) (best []credential) {
	fewest := math.MaxInt
	for _, requirement := range route.Security {
		if len(requirement) == 0 || !r.canSatisfy(requirement) {
			continue
		}
		var missing []credential
		placeholders := 0
		for _, grant := range requirement {
			scheme := r.Catalog.Scheme(grant.Scheme)
			_, present := impl.ReadCredential(scheme, request)
			if secret, given := r.Credentials[scheme.Name]; given {
				missing = append(missing, credential{scheme, secret})
			} else if !present && !scheme.MutualTLS {
				// Keep the user's Authorization header, even if the contract does not declare its scheme.
				placeholders++
				if scheme.HTTP == "" || request.Header["Authorization"] == nil {
					missing = append(missing, credential{scheme, placeholderSecret})
				}
			}
		}
		if placeholders < fewest && (placeholders == 0 || requiresAuth(route)) {
			best, fewest = missing, placeholders
		}
	}
	return best
}

// request returns the complete request. If masked is true, each secret is replaced by the mask.
func (c call) request(masked bool) *http.Request {
	r := c.base.Clone(c.base.Context())
	for name, values := range c.header {
		if name == "Host" {
			r.Host = values[0]
			continue
		}
		if masked {
			values = []string{mask}
		}
		if name == "Cookie" {
			values = []string{strings.Join(slices.Concat(r.Header[name], values), "; ")}
		}
		r.Header[name] = slices.Clone(values)
	}
	for _, credential := range c.credentials {
		if masked {
			credential.secret = mask
		}
		_ = credential.write(r) // checkCredentials has shown that this works
		if masked && credential.scheme.HTTP == "basic" {
			r.Header.Set("Authorization", "Basic "+mask)
		}
	}
	return r
}
