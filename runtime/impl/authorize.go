package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
)

// authorize presents the credentials of the first requirement that the client can meet.
func (c *Client) authorize(r *http.Request, requirements []runtime.Requirement, texts *paramTexts) error {
	for _, requirement := range requirements {
		if slices.ContainsFunc(requirement, c.lacks) {
			continue
		}
		presented := false
		for _, grant := range requirement {
			source := c.credential(grant.Scheme)
			if !source.given() {
				continue
			}
			if source.authorization != "" {
				r.Header["Authorization"] = texts.lineOf(source.authorization)
			} else if err := source.present(r); err != nil {
				return err
			}
			presented = true
		}
		if presented {
			return nil
		}
	}
	return nil
}

// lacks reports whether a grant needs a credential that the client does not have. A certificate is up to the transport.
func (c *Client) lacks(grant runtime.Grant) bool {
	if c.credential(grant.Scheme).given() {
		return false
	}
	scheme := c.catalog.Scheme(grant.Scheme)
	return scheme == nil || !scheme.MutualTLS
}

// credential returns the source that was given last for a scheme, or nil.
func (c *Client) credential(scheme string) *credentialSource {
	for _, source := range slices.Backward(c.credentials) {
		if source.Scheme == scheme {
			return source
		}
	}
	return nil
}

// credentialSource is how a client satisfies one scheme.
type credentialSource struct {
	option.CredentialSource[runtime.Credential]
	scheme *runtime.Scheme
	// authorization is that header's value, if it is the same in each request.
	authorization string
}

func (s *credentialSource) given() bool { return s != nil && s.Source != nil }

func (s *credentialSource) prepare(scheme *runtime.Scheme) {
	s.scheme = scheme
	if r := (&http.Request{Header: http.Header{}}); s.Fixed && scheme.HTTP != "" && s.present(r) == nil {
		s.authorization = r.Header.Get("Authorization")
	}
}

func (s *credentialSource) present(r *http.Request) error {
	credential, err := s.Source(r.Context())
	if err != nil {
		return err
	}
	return s.scheme.Write(r, credential)
}
