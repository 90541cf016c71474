package conformance

import (
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charter/charter/runtime"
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
			_, present := scheme.Read(request)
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

// maxCurlBody is the size of the largest body that is shown in a curl command.
const maxCurlBody = 16 << 10

// curl returns the command that repeats the request, with masks for its secrets.
func (r *reply) curl() string {
	request := r.call.request(true)
	words := []string{"curl", "-ig"}
	if request.Method == http.MethodHead {
		words = append(words, "--head")
	} else if request.Method != http.MethodGet || request.GetBody != nil {
		words = append(words, "-X", request.Method)
	}
	words = append(words, request.URL.String())
	if r.call.certified {
		words = append(words, "--cert", mask, "--key", mask)
	}
	if request.Host != request.URL.Host {
		request.Header.Set("Host", request.Host)
	}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		for _, value := range request.Header[name] {
			if value == "" {
				words = append(words, "-H", name+";") // with a colon, curl would leave it out
			} else {
				words = append(words, "-H", name+": "+value)
			}
		}
	}
	var comment string
	if request.ContentLength > maxCurlBody {
		words, comment = append(words, "--data-binary", "@body"), fmt.Sprintf(" # of %d bytes, too many to show", request.ContentLength)
	} else if request.GetBody != nil {
		body, _ := request.GetBody() // it is in memory
		text, _ := io.ReadAll(body)
		words = append(words, "--data-raw", string(text))
	}
	for i, word := range words {
		words[i] = shellQuote(word)
	}
	return strings.Join(words, " ") + comment
}

// shellQuote quotes text as one literal word for bash and zsh, on one line.
func shellQuote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@") == "" {
		return text
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	quoted := strconv.Quote(text)
	return "$'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`).Replace(quoted[1:len(quoted)-1]) + "'"
}
