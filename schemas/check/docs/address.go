package docs

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// address is a URL as a page writes it. Any part may be a placeholder, so net/url cannot read it.
type address struct {
	// host is in the page's letter case, and has no port.
	host, port, path, query string
	// mayHaveBase is set if a variable stands for all that comes before the path.
	mayHaveBase bool
}

var addressParts = lazyregexp.New(`(?s)^([^/?#]*://)?(?:[^/?#]*@)?([^/?#]*?)(:[^/?#:\]]*)?(/[^?#]*)?(\?[^#]*)?(?:#.*)?$`)

func splitAddress(target string) address {
	m := addressParts.FindStringSubmatch(target) // it matches every text
	return address{host: m[2], port: m[3], path: "/" + strings.TrimPrefix(m[4], "/"), query: m[5],
		mayHaveBase: isPlaceholderName(m[2]) && !strings.Contains(strings.Trim(m[2], "."), ".")}
}

type hostKind uint8

const (
	otherHost hostKind = iota
	// ownHost is a server of the contract, or loopback.
	ownHost
	placeholderHost
)

// madeUpHost matches the names that RFC 2606 reserves, and those that ask the reader for their own.
var madeUpHost = lazyregexp.New(`(?i)(?:^|\.)(?:example\.(?:com|org|net)|example|test|invalid|(?:your|my[-_]|my(?:domain|host|server|app|company|site))[\w-]*(?:\.\w+)?)$|^(?:host|hostname|server|domain)$`)

func (k *checker) kindOfHost(host string) hostKind {
	switch {
	case isLoopback(host), host == "", k.isServer(host):
		return ownHost
	case madeUpHost.MatchString(host), isPlaceholderName(lastLabel(host)):
		return placeholderHost
	}
	return otherHost
}

func (k *checker) isServer(host string) bool {
	return slices.ContainsFunc(k.routing().servers, func(s server) bool { return s.host != nil && s.host.MatchString(host) })
}

var apiPrefix = lazyregexp.New(`^/(?:api|v\d[^/]*)/`)

// lacksAPIPrefix reports whether every route starts like /v1/ or /api/, and an address has neither that nor
// a server's host. Such a contract has its base path in its paths.
func (k *checker) lacksAPIPrefix(a address) bool {
	return !apiPrefix.MatchString(a.path) && !k.isServer(a.host) &&
		!slices.ContainsFunc(k.contract.Operations, func(op *model.Operation) bool { return op.BasePath != "" || !apiPrefix.MatchString(op.Path) })
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(strings.Trim(host, "[]")) // the zero address is neither of the two below
	return ip.IsLoopback() || ip.IsUnspecified() || strings.HasSuffix("."+strings.ToLower(host), ".localhost")
}

// isOtherLocalServer reports whether an address is on loopback, at another port than the contract's servers
// there, and has no base path to show that it means this API.
func (k *checker) isOtherLocalServer(a address) bool {
	r := k.routing()
	local := slices.DeleteFunc(slices.Clone(r.servers), func(s server) bool { return !isLoopback(s.address.host) })
	return isLoopback(a.host) && slices.Contains(r.basePaths, "") && len(local) > 0 && !isPlaceholderName(strings.TrimPrefix(a.port, ":")) &&
		!slices.ContainsFunc(local, func(s server) bool { return s.address.port == a.port })
}

// lastLabel returns the end of a host's name, which decides whose host it is.
func lastLabel(host string) string {
	if strings.ContainsAny(host[max(0, len(host)-1):], ".}>") {
		return host
	}
	return host[strings.LastIndexByte(host, '.')+1:]
}

var upperName = lazyregexp.New(`^[A-Z][A-Z0-9]*(?:[_-][A-Z0-9]+)+$|^[A-Z]{2,}$`)

// isPlaceholderName also takes a name in capitals for a placeholder, as in a URL: API_HOST, ORDER_ID.
func isPlaceholderName(text string) bool {
	return isPlaceholder(text) || upperName.MatchString(text) || strings.HasPrefix(text, "$")
}

// server is one entry of a servers list.
type server struct {
	// host is nil for a relative URL, and for a host that is only a variable with no values.
	host     *regexp.Regexp
	basePath string
	// address has the defaults of the variables.
	address address
}

var serverVariable = lazyregexp.New(`\{[^{}]*\}`)

func newServer(entry *source.Node) server {
	template := entry.Get("url").Str()
	withDefaults := serverVariable.ReplaceAllStringFunc(template, func(name string) string {
		return entry.Get("variables").Get(strings.Trim(name, "{}")).Get("default").Str()
	})
	var hosts []string
	for _, url := range []string{template, withDefaults} {
		// A variable may be any subdomain, but not the whole name.
		if host := splitAddress(url).host; host != "" && !strings.HasSuffix(host, "}") {
			texts := serverVariable.Split(strings.ToValidUTF8(host, ""), -1)
			for i := range texts {
				texts[i] = regexp.QuoteMeta(texts[i])
			}
			hosts = append(hosts, strings.Join(texts, ".+"))
		}
	}
	s := server{basePath: model.BasePath(withDefaults), address: splitAddress(withDefaults)}
	if hosts != nil {
		s.host = regexp.MustCompile(`(?i)^(?:` + strings.Join(hosts, "|") + `)$`)
	}
	return s
}
