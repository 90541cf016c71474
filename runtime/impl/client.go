package impl

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
)

// Client sends the calls of a generated client. It is safe for concurrent use.
type Client struct {
	catalog *runtime.Catalog
	base    target
	// followsServers is whether an operation that has its own server goes there. Any other
	// base, such as a test server or a gateway, gets every call.
	followsServers bool
	doer           runtime.Doer
	// textLimits are for a text that may be long.
	limits, textLimits runtime.Limits
	strict             bool
	editors            []runtime.RequestEditor
	repeater           Repeater       // or nil
	signer             *option.Signer // or nil
	credentials        []*credentialSource
}

// longTextLimit is the default of Body for a text with nothing to validate, such as an export. It
// can be higher than for JSON, since a string does not grow into structs when it is decoded.
const longTextLimit = 64 << 20

// NewClient returns the client that a generated one wraps. The sender of webhooks has no baseURL.
func NewClient(c *runtime.Catalog, baseURL *string, options []runtime.ClientOption) (*Client, error) {
	client := &Client{catalog: c, doer: new(http.Client)}
	for _, o := range options {
		client.apply(o)
	}
	client.textLimits = client.limits.WithDefaults()
	client.textLimits.Body = cmp.Or(client.limits.Body, longTextLimit)
	client.limits = client.limits.WithDefaults()
	for _, source := range client.credentials {
		if c.Scheme(source.Scheme) == nil {
			return nil, fmt.Errorf("the contract has no security scheme named %q", source.Scheme)
		}
		source.prepare(c.Scheme(source.Scheme))
	}
	client.doer = client.withRedirectRules(client.doer)
	var err error
	if baseURL != nil {
		client.base, err = baseTarget(c, *baseURL)
		client.followsServers = err == nil && client.base.isContractServer(c)
	}
	return client, err
}

func (c *Client) apply(o runtime.ClientOption) {
	switch o := o.(type) {
	case option.Limits[runtime.Limits]:
		c.limits = o.Value
	case option.HTTPClient[runtime.Doer]:
		c.doer = o.Doer
	case option.RequestEditor:
		c.editors = append(c.editors, o.Edit)
	case option.CredentialSource[runtime.Credential]:
		c.credentials = append(c.credentials, &credentialSource{CredentialSource: o})
	case option.StrictResponses:
		c.strict = true
	case option.Signer:
		c.signer = &o
	case Repeater:
		c.repeater = o
	default:
		panic(unknownOption(o))
	}
}

// target is where requests go.
type target struct {
	url url.URL
	// path is escaped, and has no slash at its end unless it is a webhook's.
	path string
	// rooted is whether a route's base path follows path. If not, path replaces it.
	rooted bool
}

func parseTarget(address string) (target, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return target{}, errors.New("the URL must start with http:// or https:// and a host")
	}
	return target{url: *u, path: u.EscapedPath()}, nil
}

// baseTarget reads the URL of a server. Its path takes the place of the contract's
// base path, unless it has none.
func baseTarget(c *runtime.Catalog, baseURL string) (target, error) {
	t, err := parseTarget(baseURL)
	t.path = strings.TrimSuffix(t.path, "/")
	t.rooted = t.path == ""
	if !t.rooted {
		t.path, t.rooted = strings.CutSuffix(t.path, c.BasePath)
	}
	return t, err
}

// isContractServer reports whether t is the server that the contract names.
func (t *target) isContractServer(c *runtime.Catalog) bool {
	named, err := baseTarget(c, c.Server)
	return err == nil && sameOrigin(&t.url, &named.url) && t.rooted && t.path == ""
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }
