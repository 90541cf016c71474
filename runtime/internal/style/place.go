package style

import (
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// The code in this file finds the texts of a message for a [wire.Fields], and the JSON of the values that have no place there. It
// reports false for all that is unusual or malformed, and the caller then converts the whole message to JSON.

// Placer gives texts to its Fields.
type Placer struct {
	wire.Fields
	scratch [256]byte
	// others are the pairs that no slot has taken.
	others []Pair
	// listKeys is how the keys of the last list were written.
	listKeys listKeys
}

// PlaceText places a path variable or a header.
func (p *Placer) PlaceText(s *Slot, raw string) bool {
	switch s.Kind {
	case 0:
		b, err := s.field.ReadText(p.BeginJSON(&s.Place), raw, p.Depth())
		p.EndJSON(&s.Place, b)
		return err == nil
	case wire.Array:
		return p.placeDelimited(s, raw, true)
	}
	text, ok := p.unescape(s.field.Escaping, raw)
	p.Set(&s.Place, text)
	return ok
}

func (p *Placer) unescape(e Escaping, raw string) (text string, ok bool) {
	if e == Verbatim || !hasEscape(raw) {
		return raw, true
	}
	return p.keepUnescaped(e, raw)
}

func (p *Placer) keepUnescaped(e Escaping, raw string) (text string, ok bool) {
	if len(raw) > len(p.scratch) {
		text, err := e.Unescape(raw)
		return text, err == nil
	}
	n := e.unescapeInto(p.scratch[:], raw)
	return p.Keep(p.scratch[:max(n, 0)]), n >= 0
}

func (p *Placer) placeDelimited(s *Slot, raw string, mayBeEscaped bool) bool {
	delimiter, escaping, ok := s.field.Style.delimiter()[0], s.field.Escaping, true
	switch {
	case s.field.InHeader && strings.IndexByte(raw, '"') >= 0:
		return false
	case !mayBeEscaped || escaping == Verbatim || !hasEscape(raw):
		escaping = Verbatim
	case s.field.splitsUnescaped(s.field.Style.delimiter()):
		raw, ok = p.keepUnescaped(escaping, raw)
		escaping = Verbatim
	}
	for start, end := 0, 0; ok && start <= len(raw); start = end + 1 {
		for end = start; end < len(raw) && raw[end] != delimiter; {
			end++
		}
		item := raw[start:end]
		if s.field.Escaping == Verbatim {
			item = strings.Trim(item, " \t")
		} else if escaping != Verbatim {
			item, ok = p.unescape(escaping, item)
		}
		ok = ok && item != "" && p.AddItem(&s.Place, item)
	}
	return ok
}

// PlaceQuery places the fields of a query or a form.
func (p *Placer) PlaceQuery(k *Keys, query string) bool {
	p.others = p.others[:0]
	for query != "" {
		key := k.atStart(query)
		if key == nil {
			isEmpty := query[0] == '&'
			name, raw, rest := CutPair(query, '&')
			if !isEmpty && !p.placeByName(k, Query.unescapeKey(name), raw) {
				return false
			}
			query = rest
			continue
		}
		s, raw := key.slot, query[len(key.text)+1:]
		end := plainLength(raw)
		escaped := end < len(raw) && raw[end] != '&'
		if escaped {
			end = strings.IndexByte(raw, '&')
		}
		query = ""
		if uint(end) < uint(len(raw)) {
			raw, query = raw[:end], raw[end+1:]
		}
		if !escaped && s.IsScalar() && raw != "" && !p.Has(&s.Place) {
			p.Set(&s.Place, raw)
		} else if !p.placeValue(s, key.listKeys, raw, escaped) {
			return false
		}
	}
	return len(p.others) == 0 || p.placeOthers(k)
}

// placeByName places a pair whose key is not written in one of the usual ways. name is that key, unescaped.
func (p *Placer) placeByName(k *Keys, name, raw string) bool {
	if s := k.find(name); s != nil {
		return p.placeValue(s, plainKeys, raw, true)
	}
	for _, s := range k.lists {
		if brackets, ok := strings.CutPrefix(name, s.key); ok && strings.HasPrefix(brackets, "[") {
			index := strconv.Itoa(p.Count(&s.Place))
			return s.takesBrackets && len(brackets) == len(index)+2 && brackets[1:len(brackets)-1] == index && strings.HasSuffix(brackets, "]") &&
				p.placeValue(s, indexedKeys, raw, true)
		}
	}
	if k.form != nil && k.form.spread == nil && strings.IndexByte(name, '[') < 0 && k.form.fields[name] == nil {
		if text, ok := p.unescape(Query, raw); ok && p.Drop(name, text) {
			return true
		}
	}
	if k.takesOthers() {
		p.others = append(p.others, Pair{Key: name, Raw: raw})
	}
	return true
}

// placeValue places the value of a pair, which has no escape unless mayBeEscaped is set.
func (p *Placer) placeValue(s *Slot, keys listKeys, raw string, mayBeEscaped bool) bool {
	isRepeated := p.Has(&s.Place)
	if s.Kind == wire.Array {
		if isRepeated && keys != p.listKeys {
			return false
		}
		p.listKeys = keys
		if keys == plainKeys && !s.field.Explode && s.field.Style != Deep {
			return !isRepeated && p.placeDelimited(s, raw, mayBeEscaped)
		}
	}
	text, ok := raw, true
	if mayBeEscaped {
		text, ok = p.keepUnescaped(Query, raw)
	}
	switch {
	case !ok:
		return false
	case s.Kind == wire.Array:
		return text != "" && p.AddItem(&s.Place, text)
	case isRepeated || text == "" && s.field.AllowEmpty:
		return false
	}
	p.Set(&s.Place, text)
	return true
}

// placeOthers turns the pairs that no slot has taken into JSON.
func (p *Placer) placeOthers(k *Keys) bool {
	var err error
	if k.form != nil {
		p.Members, err = k.form.appendMembers(p.Members, p.others, p.Depth())
	}
	for i := 0; i < len(k.structured) && k.form == nil && err == nil; i++ {
		s := k.structured[i]
		var b []byte
		var found bool
		b, found, err = s.field.ReadPairs(p.BeginJSON(&s.Place), p.others, p.Depth())
		if found {
			p.EndJSON(&s.Place, b)
		}
	}
	clear(p.others)
	if cap(p.others) > 256 {
		p.others = nil
	}
	return err == nil
}

// PlaceCookies places the cookies of the Cookie headers.
func (p *Placer) PlaceCookies(k *Keys, lines []string) bool {
	p.others = p.others[:0]
	for _, line := range lines {
		for line != "" {
			isEmpty := line[0] == ';'
			name, raw, rest := CutCookie(line)
			line = rest
			switch s := k.find(name); {
			case isEmpty:
			case s == nil:
				if k.takesOthers() {
					p.others = append(p.others, Pair{Key: name, Raw: CookieValue(raw)})
				}
			case !p.Has(&s.Place): // the first is the most specific
				raw = CookieValue(raw)
				if raw == "" || !p.PlaceText(s, raw) {
					return false
				}
			}
		}
	}
	return len(p.others) == 0 || p.placeOthers(k)
}
