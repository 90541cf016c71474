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

// authFailure is why a caller meets none of an operation's requirements.
type authFailure struct {
	// err is the most serious refusal. It is about grant, if a credential was presented.
	err   error
	rank  int
	grant *runtime.Grant
	// invalid names the schemes whose credentials were refused as unknown.
	invalid []string
}

// authenticate returns nil if the caller meets one of the requirements.
func (x *Exchange) authenticate(requirements []runtime.Requirement) *authFailure {
	var worst authFailure
	for _, requirement := range requirements {
		if len(requirement) == 0 {
			continue
		}
		grant, err := x.meet(requirement)
		if err == nil {
			return nil
		}
		rank := x.server.authFailureRank(err)
		if rank == unknownCredential {
			worst.invalid = append(worst.invalid, grant.Scheme)
		}
		if worst.err == nil || rank > worst.rank {
			worst.err, worst.rank, worst.grant = err, rank, grant
		}
	}
	if worst.err == nil || allowsEveryone(requirements) && worst.rank < internalFailure {
		return nil
	}
	return new(worst)
}

// checkCaller authenticates the caller, and answers if that fails.
func (x *Exchange) checkCaller() (proceed bool) {
	failure := x.authenticate(x.route.Security)
	return failure == nil || x.authFailed(failure, x.route.Security)
}

// authFailed answers a caller who is not authenticated, unless the mode lets the request proceed.
func (x *Exchange) authFailed(failure *authFailure, requirements []runtime.Requirement) (proceed bool) {
	c, header := x.server.catalog, x.w.Header()
	if x.server.mode.ToleratesCaller(x, failure.err) {
		return true
	}
	switch failure.rank {
	case noCredential, unknownCredential:
		addChallenges(c, header, requirements, func(s *runtime.Scheme) bool { return slices.Contains(failure.invalid, s.Name) })
	case permissionDenied:
		addScopeChallenge(c.Scheme(failure.grant.Scheme), header, failure.grant.Scopes)
	}
	return !x.Failed(failure.err)
}

// The reasons for which a requirement is not met, from the least serious to the most.
const (
	noCredential = iota
	unknownCredential
	permissionDenied
	internalFailure
)

// errNoCredential is the refusal of a caller who presents nothing that fits.
var errNoCredential = bareAnswerOf(runtime.ErrUnauthenticated).err

func (s *Server) authFailureRank(err error) int {
	if err == error(errNoCredential) { //nolint:errorlint // it is never wrapped
		return noCredential
	}
	switch answer, _ := s.catalog.ErrorFor(err); {
	case answer.Code().Status() == http.StatusUnauthorized:
		return unknownCredential
	case answer.Code().Status() == http.StatusForbidden:
		return permissionDenied
	}
	return internalFailure
}

// meet returns a grant of a requirement that the caller lacks, and why, or a nil error.
func (x *Exchange) meet(requirement runtime.Requirement) (lacking *runtime.Grant, _ error) {
	// No credential is verified unless all are present.
	for i := 1; i < len(requirement); i++ {
		if _, ok := x.server.scheme(requirement[i].Scheme).read(x.r); !ok {
			return &requirement[i], errNoCredential
		}
	}
	for i := range requirement {
		grant := &requirement[i]
		scheme := x.server.scheme(grant.Scheme)
		secret, ok := scheme.read(x.r)
		if !ok {
			return grant, errNoCredential
		}
		if x.server.Authenticate == nil {
			break // a guard with no authenticator requires only the right form
		}
		s := x.scoped()
		principal, held, err := x.server.Authenticate(s, grant.Scheme, scheme.credential(secret, x.r))
		if err == nil {
			if grant.Scopes != nil {
				err = checkScopes(grant.Scopes, held)
			}
			if x.outcome != nil && (err != nil || i == len(requirement)-1) {
				x.outcome.principal = principal
			}
		}
		if err != nil {
			s.principal = nil
			return grant, err
		}
		s.principal = principal
	}
	return nil, nil
}

// checkScopes returns an error if a required scope is not among those held.
func checkScopes(required, held []string) error {
	for _, scope := range required {
		if !slices.Contains(held, scope) {
			return runtime.ErrPermissionDenied.WithDetail("The operation requires the scope " + scope + ".")
		}
	}
	return nil
}
