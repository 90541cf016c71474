package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
)

func allowsEveryone(requirements []runtime.Requirement) bool {
	return len(requirements) == 0 || slices.ContainsFunc(requirements, func(r runtime.Requirement) bool { return len(r) == 0 })
}

// needsAuthenticator reports whether any of the routes names a scheme that is defined.
func needsAuthenticator(c *runtime.Catalog, routes []*runtime.Route) bool {
	return slices.ContainsFunc(routes, func(route *runtime.Route) bool {
		return slices.ContainsFunc(slices.Concat(route.Security...), func(g runtime.Grant) bool { return c.Scheme(g.Scheme) != nil })
	})
}

// authenticate returns nil if the caller meets one of the requirements.
func (x *Exchange) authenticate(requirements []runtime.Requirement) error {
	var refusal error
	for _, requirement := range requirements {
		if len(requirement) == 0 {
			continue
		}
		err := x.meet(requirement)
		if err == nil {
			return nil
		}
		if refusal == nil || x.server.authFailureRank(err) > x.server.authFailureRank(refusal) {
			refusal = err
		}
	}
	if refusal != nil && allowsEveryone(requirements) && x.server.authFailureRank(refusal) < internalFailure {
		return nil
	}
	return refusal
}

// The reasons for which a requirement is not met, from the least serious to the most.
const (
	noCredential = iota
	unknownCredential
	permissionDenied
	internalFailure
)

// errNoCredential is the refusal of a caller who presents nothing that fits.
var errNoCredential = runtime.ErrUnauthenticated.Wrap(nil)

func (s *Server) authFailureRank(err error) int {
	switch answer, _ := s.catalog.ErrorFor(err); {
	case answer == errNoCredential:
		return noCredential
	case answer.Code().Status() == http.StatusUnauthorized:
		return unknownCredential
	case answer.Code().Status() == http.StatusForbidden:
		return permissionDenied
	}
	return internalFailure
}

func (x *Exchange) meet(requirement runtime.Requirement) error {
	credentials := make([]runtime.Credential, 0, 2)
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
	if x.server.Authenticate == nil {
		return nil // a guard with no authenticator requires only the right form
	}
	s := x.scoped()
	for i, grant := range requirement {
		principal, held, err := x.server.Authenticate(s, grant.Scheme, credentials[i])
		if err == nil {
			err = checkScopes(grant, held)
		}
		if err != nil {
			s.principal = nil
			return err
		}
		s.principal = principal
	}
	return nil
}

// checkScopes returns an error if a scope that g requires is not among those held.
func checkScopes(g runtime.Grant, held []string) error {
	for _, scope := range g.Scopes {
		if !slices.Contains(held, scope) {
			return runtime.ErrPermissionDenied.WithDetail("The operation requires the scope " + scope + ".")
		}
	}
	return nil
}

// addChallenges tells a caller which HTTP schemes are accepted.
func addChallenges(c *runtime.Catalog, header http.Header, requirements []runtime.Requirement) {
	for _, grant := range slices.Concat(requirements...) {
		if scheme := c.Scheme(grant.Scheme); scheme != nil && scheme.HTTP != "" {
			challenge := scheme.Challenge()
			if !slices.Contains(header["Www-Authenticate"], challenge) {
				header.Add("Www-Authenticate", challenge)
			}
		}
	}
}
