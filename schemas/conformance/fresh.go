package conformance

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// isUniqueName reports whether servers often refuse a second item with the same value of a field.
func isUniqueName(name string) bool {
	return slices.Contains([]string{"name", "title", "slug", "username", "login", "handle", "alias", "email", "key", "sku"}, resource.LastWord(name))
}

// freshValue returns a unique name, or a date that is not over, for a field whose name asks for one. Otherwise it returns nil.
func (f *filler) freshValue(at field) *source.Node {
	flat := f.Merger.Flat(at.schema)
	if layout := map[string]string{"date": time.DateOnly, "date-time": time.RFC3339}[flat.Format]; layout != "" {
		for _, word := range resource.Words(at.name) {
			if days := daysAhead[word]; days > 0 {
				return f.graph.Fit(resource.Text(time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, days).Format(layout)), at.schema)
			}
		}
		return nil
	}
	// An example of a nested or a qualified name, such as user_name, is more likely to refer to something.
	hasExample := flat.Examples != nil || f.filled.media != nil && f.filled.media.Examples != nil
	isName := isUniqueName(at.name) && at.value.Kind == source.String && (!hasExample || at.depth == 1 && len(resource.Words(at.name)) == 1)
	mayConflict := f.filled.op.conflicts && at.required && at.depth == 1
	if !isName && !mayConflict {
		return nil
	}
	if value := f.unguessable(at.name, at.schema); value != nil {
		return value
	}
	return f.another(at.name, at.schema)
}

var daysAhead = map[string]int{
	"start": 2, "starts": 2, "begin": 2, "begins": 2, "from": 2, "scheduled": 2,
	"end": 9, "ends": 9, "to": 9, "until": 9, "due": 9, "deadline": 9, "expires": 9, "expiry": 9, "expiration": 9,
}

// unguessable returns a value of s that no item has and no request has had, or nil if s allows too few values.
func (r *run) unguessable(name string, s *model.Schema) *source.Node {
	word := []byte("test")
	for range 10 {
		word = append(word, byte('a'+r.unique.IntN(26)))
	}
	flat := r.Merger.Flat(s)
	// The number fits 32 bits. A string that is named like an ID may have to be a number too.
	number := strconv.Itoa(1e9 + r.unique.IntN(1e9))
	texts := []string{string(word), strings.ToUpper(string(word)), number}
	switch {
	case flat.Format == "email" || resource.LastWord(name) == "email":
		texts = []string{string(word) + "@example.com"}
	case flat.Length.HasMax && flat.Length.Max < len(word) && flat.Length.Max >= 6:
		short := string(word[len(word)-flat.Length.Max:])
		texts = []string{short, strings.ToUpper(short)}
	case flat.Length.Min > len(word) && flat.Length.Min < 1<<10:
		texts = []string{string(word) + strings.Repeat("a", flat.Length.Min-len(word))}
	}
	if r.Merger.Types(s)&wire.String == 0 {
		texts = []string{number}
	}
	for _, text := range texts {
		if value := r.graph.Fit(resource.Text(text), s); value != nil {
			return value
		}
	}
	// A pattern or a format leaves enough room if its values are long and differ.
	first, second := r.another(name, s), r.another(name, s)
	if first.Is(source.String) && second != nil && len(first.Text) >= 8 && first.Text != second.Text {
		return first
	}
	return nil
}

// another returns a random value of s, or nil.
func (r *run) another(name string, s *model.Schema) *source.Node {
	return resource.Parse(r.Samples.Another(s, name, r.unique.Uint64()))
}

var (
	// hostInText matches the host of a URL or of an email address.
	hostInText = lazyregexp.New(`(?i)(^[^\s@/]+@|\b(?:https?|wss?|ftps?|ssh|git|smtps?|ldaps?|tcp|udp|amqps?|redis|postgres(?:ql)?|mysql|mongodb)://(?:[^\s/@]*@)?)(\[[^\]]*\]|[^\s/:?#@\\]+)`)
	// reservedHost matches the names that RFC 2606 reserves, except localhost.
	reservedHost = lazyregexp.New(`(?i)(^|\.)(example\.(com|net|org)|example|test|invalid)\.?$`)
	hostWords    = []string{"host", "hostname", "hosts", "domain", "domains", "ip", "ips"}
	// documentationAddresses are those of RFC 5737 and RFC 3849.
	documentationAddresses = []netip.Prefix{
		netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("198.51.100.0/24"), netip.MustParsePrefix("203.0.113.0/24"), netip.MustParsePrefix("2001:db8::/32"),
	}
)

func isReserved(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil {
		return reservedHost.MatchString(host)
	}
	return slices.ContainsFunc(documentationAddresses, func(p netip.Prefix) bool { return p.Contains(address) })
}

// withReservedHosts replaces each host that a server might call or write to. It reports false if the schema allows no replacement.
func (f *filler) withReservedHosts(at field) (*source.Node, bool) {
	text, format := at.value.Str(), f.Merger.Flat(at.schema).Format
	if given, ok := f.Params[at.name]; text == "" || ok && given == text {
		return at.value, true
	}
	isHost := strings.Contains(format, "hostname") || strings.HasPrefix(format, "ipv") || slices.Contains(hostWords, resource.LastWord(at.name))
	if !isHost && !strings.Contains(text, "@") && !strings.Contains(text, "://") {
		return at.value, true // hostInText is slow on long text, and cannot match
	}
	for _, host := range []string{"example.com", "a.test", "192.0.2.1", "2001:db8::1"} {
		replaced := hostInText.ReplaceAllStringFunc(text, func(match string) string {
			if parts := hostInText.FindStringSubmatch(match); !isReserved(parts[2]) {
				return parts[1] + host
			}
			return match
		})
		if isHost && !isReserved(text) && hostLike.MatchString(text) {
			replaced = host
		}
		if replaced == text {
			return at.value, true
		}
		// A violating value need not become valid. If it does, the request is not sent.
		if f.filled.violates && f.filled.isTested(at.place) || f.graph.Accepts(at.schema, resource.Text(replaced)) {
			return resource.Text(replaced), true
		}
	}
	return at.value, false
}

var hostLike = lazyregexp.New(`^([\w-]+(\.[\w-]+)+(:\d+)?|localhost(:\d+)?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*)$`)
