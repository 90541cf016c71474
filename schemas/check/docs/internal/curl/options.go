package curl

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
)

// longNames has the short options that change the request.
var longNames = map[byte]string{
	'X': "request", 'H': "header", 'd': "data", 'F': "form", 'G': "get", 'I': "head", 'T': "upload-file",
	'b': "cookie", 'A': "user-agent", 'e': "referer", 'r': "range", 'K': "config", ':': "next",
}

// These options take a value. If one were missing here, its value would be read as a URL.
const shortWithValue = "AbcCdDeEFHKmoPQrtTuUwxXyYz"

var longWithValue = strings.Fields(`abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout
	connect-to continue-at cookie cookie-jar create-file-mode crlfile curves data data-ascii data-binary data-raw data-urlencode
	delegation dns-interface dns-ipv4-addr dns-ipv6-addr dns-servers doh-url dump-header ech engine etag-compare etag-save
	expect100-timeout form form-string happy-eyeballs-timeout-ms haproxy-clientip header hsts interface ip-tos json keepalive-cnt
	keepalive-time key key-type libcurl limit-rate local-port login-options max-filesize max-redirs max-time netrc-file noproxy
	oauth2-bearer output output-dir parallel-max pass pinnedpubkey preproxy proto proto-default proto-redir proxy proxy-cacert
	proxy-capath proxy-cert proxy-cert-type proxy-ciphers proxy-header proxy-key proxy-key-type proxy-pass proxy-user proxy1.0
	range rate referer request request-target resolve retry retry-delay retry-max-time service-name socks4 socks4a socks5
	socks5-hostname speed-limit speed-time stderr time-cond tls-max tls13-ciphers tlspassword tlsuser trace trace-ascii
	trace-config unix-socket upload-file url url-query user user-agent variable write-out`)

// readArguments reads the arguments of one transfer. It returns those after --next.
func (c *command) readArguments(args []word) (rest []word) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if len(arg.text) < 2 || arg.text[0] != '-' {
			c.apply("url", arg)
			continue
		}
		name, value, needsValue := c.readOption(arg)
		if name == "next" {
			return args
		}
		if needsValue && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		c.apply(name, value)
	}
	return nil
}

// readOption reads --name, --name=value or a group such as -sGXPUT, of which it returns the last option.
func (c *command) readOption(arg word) (name string, value word, needsValue bool) {
	if long, isLong := strings.CutPrefix(arg.text, "--"); isLong {
		name, _, hasValue := strings.Cut(long, "=")
		if hasValue {
			return name, arg.from(len(name) + len("--=")), false
		}
		if strings.HasPrefix(name, "expand-") { // its value uses curl's own variables
			return "config", word{}, true
		}
		return name, word{}, slices.Contains(longWithValue, name)
	}
	for i := 1; i < len(arg.text); i++ {
		c.apply(name, word{})
		name = longNames[arg.text[i]]
		if strings.IndexByte(shortWithValue, arg.text[i]) >= 0 {
			return name, arg.from(i + 1), i+1 == len(arg.text)
		}
	}
	return name, word{}, false
}

func (c *command) apply(option string, value word) {
	switch option {
	case "url":
		c.addURL(value)
	case "request":
		c.method = value.text
	case "get":
		c.get = true
	case "head":
		c.head = true
	case "header":
		c.addHeader(value.text)
	case "user-agent", "referer":
		c.addHeader(option + ":" + value.text)
	case "range":
		c.addHeader("Range: bytes=" + value.text)
	case "cookie":
		c.elided = c.elided || !strings.Contains(value.text, "=") // a file of cookies
		c.addHeader("Cookie:" + value.text)
	case "data", "data-ascii", "data-binary":
		c.data = append(c.data, c.content(value))
	case "json":
		c.json, c.data = true, append(c.data, c.content(value))
	case "data-raw":
		c.data = append(c.data, value)
	case "data-urlencode":
		c.data = append(c.data, value.replaced(urlEncode(value.text)))
	case "url-query":
		encoded, isEncoded := strings.CutPrefix(value.text, "+")
		if !isEncoded {
			encoded = urlEncode(encoded)
		}
		c.query = append(c.query, encoded)
	case "form", "form-string":
		c.fields = append(c.fields, field{value, option == "form-string"})
	case "upload-file":
		c.upload, c.data = true, append(c.data, value.replaced(unknown.Ellipsis))
	case "config":
		c.elided = true
	}
}
