package resource

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// Words splits a name in any style into its words, in lower case. It returns at least one.
func Words(name string) []string {
	has := func(i int, low, high byte) bool { return i < len(name) && low <= name[i] && name[i] <= high }
	words := make([]string, 0, 4)
	for start := 0; start < len(name); {
		end := start
		for has(end, 'A', 'Z') {
			end++
		}
		switch isAcronym := end-start > 1; {
		case !isAcronym:
			for has(end, 'a', 'z') || has(end, '0', '9') {
				end++
			}
		case has(end, 's', 's') && !has(end+1, 'a', 'z'): // IDs
			end++
		case has(end, 'a', 'z'): // APIKey
			end--
		}
		if end > start {
			words = append(words, strings.ToLower(name[start:end]))
		}
		start = max(end, start+1)
	}
	if len(words) == 0 {
		return []string{name}
	}
	return words
}

// LastWord returns the last of [Words].
func LastWord(name string) string {
	words := Words(name)
	return words[len(words)-1]
}

// Normalize makes orderId and order_id equal.
func Normalize(name string) string { return strings.Join(Words(name), "") }

// singular need not return English. It must only give the same result for both forms of a noun.
func singular(noun string) string {
	switch {
	case noun == "people":
		return "person"
	case strings.HasSuffix(noun, "ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case strings.HasSuffix(noun, "ie"):
		return strings.TrimSuffix(noun, "ie") + "y"
	}
	for _, ending := range []string{"sses", "uses", "xes", "ches", "shes", "iases"} {
		if strings.HasSuffix(noun, ending) {
			return singular(strings.TrimSuffix(noun, "es"))
		}
	}
	for _, ending := range []string{"use", "che"} {
		if strings.HasSuffix(noun, ending) {
			return singular(strings.TrimSuffix(noun, "e"))
		}
	}
	return strings.TrimSuffix(noun, "s")
}

var (
	idWords = []string{"id", "uuid", "guid", "uid", "sid", "gid"}
	// keyWords are the names of the fields that may identify an item, the likeliest first.
	keyWords = slices.Concat(idWords, []string{"key", "slug", "login", "username", "name", "code", "sku", "number", "index", "iid"})
)

func isKeyWord(word string) bool { return slices.Contains(keyWords, word) }

// IsID reports whether a field or a parameter is named like an ID, or a list of them.
func IsID(name string) bool {
	return slices.Contains(idWords, strings.TrimSuffix(LastWord(name), "s"))
}

// Owner returns the noun of a name such as customer_id or tagNames, or "".
func Owner(name string) string {
	words := Words(name)
	if !isKeyWord(strings.TrimSuffix(words[len(words)-1], "s")) {
		return ""
	}
	return singular(strings.Join(words[:len(words)-1], ""))
}

// path is a path template, without slashes, a query or a file extension.
type path []token

type token struct {
	// text is the name of a parameter, or literal text.
	text    string
	isParam bool
}

var tokenPattern = lazyregexp.New(`\{[^}]*\}|[^/{:]+`)

func parsePath(template string) (p path) {
	if end := strings.IndexAny(template, "?#"); end >= 0 {
		template = template[:end]
	}
	for _, text := range tokenPattern.FindAllString(strings.TrimSuffix(template, ".json"), -1) {
		p = append(p, token{strings.Trim(text, "{}"), text[0] == '{'})
	}
	return p
}

// String leaves out the names of parameters, in which the operations of one item may differ.
func (p path) String() string {
	var text strings.Builder
	for _, t := range p {
		text.WriteString("/" + t.String())
	}
	return text.String()
}

func (t token) String() string {
	if t.isParam {
		return "{}"
	}
	return t.text
}

func (p path) parent() path { return p[:max(len(p)-1, 0)] }

// withoutVerb makes /orders/create and /orders/list equal to /orders.
func (p path) withoutVerb() path {
	if len(p) > 1 && !p[len(p)-2].isParam && slices.Contains([]string{"create", "new", "add", "list", "all"}, p[len(p)-1].String()) {
		return p.parent()
	}
	return p
}

// noun returns the singular of the path's last word, or "" if it ends with a parameter.
func (p path) noun() string {
	p = p.withoutVerb()
	if len(p) == 0 || p[len(p)-1].isParam {
		return ""
	}
	return singular(Normalize(p[len(p)-1].text))
}

// sameCollection reports whether two paths differ at most in a plural or a verb at their end.
func (p path) sameCollection(other path) bool {
	return p.noun() != "" && p.noun() == other.noun() && p.withoutVerb().parent().String() == other.withoutVerb().parent().String()
}

// nearness is higher for a path that shares a longer start with p, and then for one with fewer parameters.
func (p path) nearness(other path) (n int) {
	for i := 0; i < min(len(p), len(other)) && p[i].String() == other[i].String(); i++ {
		n += 100
	}
	for _, t := range other {
		if t.isParam {
			n--
		}
	}
	return n
}
