package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// addChallenges tells a caller which schemes are accepted, and which bearer token was refused (RFC 6750, 3.1).
func addChallenges(c *runtime.Catalog, header http.Header, requirements []runtime.Requirement, refused func(*runtime.Scheme) bool) {
	schemes := make([]*runtime.Scheme, 0, 4)
	badToken := false // all bearer schemes share one header, and so one challenge
	for _, requirement := range requirements {
		for _, grant := range requirement {
			if scheme := c.Scheme(grant.Scheme); scheme != nil {
				schemes, badToken = append(schemes, scheme), badToken || scheme.HTTP == "bearer" && refused(scheme)
			}
		}
	}
	// Some clients read only the first challenge, so those that HTTP defines come first.
	slices.SortStableFunc(schemes, func(a, b *runtime.Scheme) int { return min(len(b.HTTP), 1) - min(len(a.HTTP), 1) })
	challenges := header[bridge.ChallengeHeader]
	for _, scheme := range schemes {
		challenge := scheme.Challenge()
		if scheme.HTTP == "bearer" && badToken {
			challenge += `, error="invalid_token"`
		}
		if !slices.Contains(challenges, challenge) {
			challenges = append(challenges, challenge)
		}
	}
	if challenges != nil {
		header[bridge.ChallengeHeader] = challenges
	}
}

// addScopeChallenge tells the holder of a bearer token which scopes the operation requires.
func addScopeChallenge(scheme *runtime.Scheme, header http.Header, scopes []string) {
	if scheme.HTTP != "bearer" {
		return
	}
	challenge := scheme.Challenge() + `, error="insufficient_scope"`
	if len(scopes) > 0 {
		challenge += ", scope=" + bridge.Quote(strings.Join(scopes, " "))
	}
	header.Add(bridge.ChallengeHeader, challenge)
}

// ensureChallenge gives a challenge to a 401 that a handler or middleware has chosen. route may be nil.
func ensureChallenge(c *runtime.Catalog, route *runtime.Route, header http.Header, r *http.Request) {
	if bridge.HasChallenge(header) {
		return
	}
	if route != nil {
		delete(header, bridge.ChallengeHeader)
		addChallenges(c, header, route.Security, func(s *runtime.Scheme) bool {
			_, presented := ReadCredential(s, r)
			return presented
		})
	}
	bridge.EnsureChallenge(header)
}
