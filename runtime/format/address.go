package format

import "bytes"

// The limits of DNS, in bytes.
const (
	maxLabel = 63
	maxName  = 253
)

var (
	labelChars        = charsetOf(letters + digits + "-")
	unicodeLabelChars = labelChars.withNonASCII()
	atomChars         = charsetOf(letters + digits + "!#$%&'*+-/=?^_`{|}~")
	unicodeAtomChars  = atomChars.withNonASCII()
)

// isEmail follows the Mailbox of RFC 5321.
func isEmail(text []byte) bool {
	domain, ok := afterLocalPart(text, &atomChars)
	return ok && (hasLabels(domain, &labelChars, maxLabel, maxName) || isAddressLiteral(domain))
}

// isIDNEmail follows RFC 6531. The limits are four times those of DNS, because a character that
// takes one byte in Punycode may take four in UTF-8.
func isIDNEmail(text []byte) bool {
	domain, ok := afterLocalPart(text, &unicodeAtomChars)
	return ok && (hasLabels(domain, &unicodeLabelChars, 4*maxLabel, 4*maxName) || isAddressLiteral(domain))
}

// afterLocalPart returns the text after the local part and its @. The local part is a quoted
// string, or atoms separated by dots.
func afterLocalPart(text []byte, atom *charset) (domain []byte, ok bool) {
	if len(text) > 0 && text[0] == '"' {
		return afterQuoted(text[1:], atom)
	}
	for {
		n := atom.span(text)
		if n == 0 || n == len(text) {
			return nil, false
		}
		if text[n] != '.' {
			return text[n+1:], text[n] == '@'
		}
		text = text[n+1:]
	}
}

func afterQuoted(text []byte, atom *charset) (domain []byte, ok bool) {
	escaped := false
	for i, b := range text {
		if (b < ' ' || b > '~') && !atom[b] {
			break
		}
		if b == '"' && !escaped {
			return bytes.CutPrefix(text[i+1:], []byte("@"))
		}
		escaped = b == '\\' && !escaped
	}
	return nil, false
}

// hasLabels reports whether text is labels separated by dots, none with a hyphen at either end.
func hasLabels(text []byte, chars *charset, labelLimit, nameLimit int) bool {
	for len(text) <= nameLimit {
		n := chars.span(text)
		if n == 0 || n > labelLimit || text[0] == '-' || text[n-1] == '-' {
			return false
		}
		if n == len(text) || text[n] != '.' {
			return n == len(text)
		}
		text = text[n+1:]
	}
	return false
}

func isAddressLiteral(text []byte) bool {
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return false
	}
	address := text[1 : len(text)-1]
	return isIPv4(address) || hasPrefixFold(address, "IPv6:") && isIPv6(address[len("IPv6:"):])
}

// isHostname follows RFC 1123, and RFC 5890 for labels in Punycode.
func isHostname(text []byte) bool {
	return hasLabels(text, &labelChars, maxLabel, maxName) && (!bytes.Contains(text, []byte("--")) || isIDN(text, false))
}

// isIPv4 refuses leading zeros, which some programs read as octal. It and isIPv6 agree with
// netip.ParseAddr, which is not used because validation must not allocate, and passing it the text
// would.
func isIPv4(text []byte) bool {
	for part := range 4 {
		number, rest, more := cut(text, '.')
		n := len(number)
		if more != (part < 3) || n == 0 || n > 3 || !digitChars.all(number) || n > 1 && number[0] == '0' || n == 3 && string(number) > "255" {
			return false
		}
		text = rest
	}
	return true
}

// isIPv6 follows RFC 4291, which has no zones.
func isIPv6(text []byte) bool {
	head, tail, elided := bytes.Cut(text, []byte("::"))
	before, headOK := countHextets(head, !elided)
	after, tailOK := countHextets(tail, true)
	return headOK && tailOK && (elided && before+after < 8 || !elided && before == 8)
}

// countHextets counts groups of 16 bits. An IPv4 address may replace the last two.
func countHextets(text []byte, last bool) (count int, ok bool) {
	for more := len(text) > 0; more; count++ {
		var group []byte
		group, text, more = cut(text, ':')
		if len(group) == 0 || len(group) > 4 || !hexChars.all(group) {
			return count + 2, last && !more && isIPv4(group)
		}
	}
	return count, true
}
