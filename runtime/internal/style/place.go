package style

import (
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// The code in this file finds the texts of scalars, and of lists of them, for a [wire.Fields]. It
// reports false for all that is unusual or malformed, and the caller then converts the message to JSON.

// Slot is a field, with its place in a [wire.FieldTable].
type Slot struct {
	*Field
	Place wire.Place
	// kind is that of the table, or 0 if the style is not read in place.
	kind wire.Types
	// successor is the position in [Keys] of the slot whose key most likely comes next.
	successor int
}

// NewSlot returns the slot of the property with that index.
func NewSlot(f *Field, table *wire.FieldTable, index int) Slot {
	s := Slot{Field: f, Place: table.Place(index), kind: table.Place(index).Kind()}
	if f.Style == Label || f.Style == Matrix || f.Style == Deep || f.Style == JSON || f.InCookie && s.kind == wire.Array {
		s.kind = 0
	}
	return s
}

// IsScalar reports whether an unescaped text that is not empty can be given to [wire.Fields.Set] as it is.
func (s *Slot) IsScalar() bool { return s.kind&^wire.Array != 0 }

// Placer gives texts to its Fields.
type Placer struct {
	wire.Fields
	scratch []byte
}

// PlaceText places a path variable or a header.
func (p *Placer) PlaceText(s *Slot, raw string) bool {
	if s.kind == wire.Array {
		return p.placeDelimited(s, raw)
	}
	text, ok := p.unescape(s.Escaping, raw)
	p.Set(s.Place, text)
	return ok && s.kind != 0
}

func (p *Placer) unescape(e Escaping, raw string) (text string, ok bool) {
	if e == Verbatim || !hasEscape(raw) {
		return raw, true
	}
	return p.keepUnescaped(e, raw)
}

func (p *Placer) keepUnescaped(e Escaping, raw string) (text string, ok bool) {
	b, ok := e.appendUnescaped(p.scratch[:0], raw)
	if cap(b) != cap(p.scratch) && cap(b) <= maxScratch {
		p.scratch = b
	}
	return p.Keep(b), ok
}

// maxScratch is the largest buffer that a Placer keeps.
const maxScratch = 4096

func (p *Placer) placeDelimited(s *Slot, raw string) bool {
	delimiter, escaping, ok := s.Style.delimiter(), s.Escaping, true
	if s.splitsUnescaped(delimiter) {
		raw, ok = p.unescape(escaping, raw)
		escaping = Verbatim
	}
	if s.InHeader && strings.IndexByte(raw, '"') >= 0 {
		return false
	}
	for more := true; ok && more; {
		var item string
		item, raw, more = strings.Cut(raw, delimiter)
		if s.Escaping == Verbatim {
			item = strings.Trim(item, " \t")
		}
		item, ok = p.unescape(escaping, item)
		ok = ok && item != "" && p.AddItem(s.Place, item)
	}
	return ok
}

// Keys are the slots of a query, of the cookies or of a form.
type Keys struct {
	slots []Slot
	// byHash is a hash table of positions in slots, plus 1. A table has too few properties to fill half of it.
	byHash [128]uint8
	// brackets is set if a key with brackets may belong to a slot, and anyKey if any key may.
	brackets, anyKey bool
	// unclear is set if a name belongs to two slots, or is never written as it is.
	unclear bool
}

// Add adds a slot.
func (k *Keys) Add(s Slot) {
	s.successor = len(k.slots) + 1
	if s.kind == wire.Array && s.Explode {
		s.successor--
	}
	k.unclear = k.unclear || strings.ContainsAny(s.Name, "%+&=") ||
		slices.ContainsFunc(k.slots, func(other Slot) bool { return other.Name == s.Name || s.takes(other.Name) || other.takes(s.Name) })
	k.slots = append(k.slots, s)
	i := hashOf(s.Name)
	for k.byHash[i%128] != 0 {
		i++
	}
	k.byHash[i%128] = uint8(len(k.slots))
	k.brackets, k.anyKey = k.brackets || !s.scalar(), k.anyKey || s.spreads()
}

// takes reports whether the field is an exploded object that has a member under key.
func (f *Field) takes(key string) bool {
	name, _ := f.Shape.SplitKey(key)
	return f.spreads() && f.Shape.Declares(name)
}

// IsEmpty reports whether there is no slot.
func (k *Keys) IsEmpty() bool { return k.slots == nil }

func hashOf(key string) uint {
	if key == "" {
		return 0
	}
	return uint(len(key))*7 + uint(key[0])*3 + uint(key[len(key)-1])*13
}

// find returns the slot with that name, or nil.
func (k *Keys) find(key string) *Slot {
	for i := hashOf(key); k.byHash[i%128] != 0; i++ {
		if s := &k.slots[k.byHash[i%128]-1]; s.Name == key {
			return s
		}
	}
	return nil
}

// PlaceQuery places the fields of a query or a form. k must not be empty.
func (p *Placer) PlaceQuery(k *Keys, query string) bool {
	for expected := &k.slots[0]; query != ""; {
		s, keyEnd := expected, len(expected.Name)
		if keyEnd >= len(query) || query[keyEnd] != '=' || query[:keyEnd] != s.Name {
			keyEnd, _ = partEnd(query, 0, '=')
			s = k.find(query[:keyEnd])
		}
		end, raw, escaped := keyEnd, "", false
		if keyEnd < len(query) && query[keyEnd] == '=' {
			end, escaped = partEnd(query, keyEnd+1, '&')
			raw = query[keyEnd+1 : end]
		}
		if s != nil && s.IsScalar() && !escaped && raw != "" && !p.Has(s.Place) {
			p.Set(s.Place, raw)
		} else if end > 0 && !p.placePair(k, s, query[:keyEnd], raw, escaped) {
			return false
		}
		if s != nil {
			expected = &k.slots[min(s.successor, len(k.slots)-1)]
		}
		query = query[min(end+1, len(query)):]
	}
	return !k.unclear
}

// placePair places any pair of a query. s is the slot of key as it is written, or nil.
func (p *Placer) placePair(k *Keys, s *Slot, key, raw string, escaped bool) bool {
	if s == nil {
		key = Query.unescapeKey(key)
		s = k.find(key)
	}
	switch {
	case s == nil:
		return k.ignores(key)
	case s.kind == wire.Array && !s.Explode:
		return !p.Has(s.Place) && p.placeDelimited(s, raw)
	}
	text, ok := raw, true
	if escaped {
		text, ok = p.keepUnescaped(Query, raw)
	}
	switch {
	case !ok:
		return false
	case s.kind == wire.Array:
		return text != "" && p.AddItem(s.Place, text)
	case s.kind == 0 || p.Has(s.Place) || text == "" && s.AllowEmpty:
		return false
	}
	p.Set(s.Place, text)
	return true
}

// ignores reports whether a key that is no slot's name means nothing.
func (k *Keys) ignores(key string) bool {
	return !k.anyKey && (!k.brackets || strings.IndexByte(key, '[') < 0)
}

// PlaceCookies places the cookies of one Cookie header.
func (p *Placer) PlaceCookies(k *Keys, header string) bool {
	for _, pair := range SplitCookies(make([]Pair, 0, 8), header) {
		switch s := k.find(pair.Key); {
		case s == nil:
			if !k.ignores(pair.Key) {
				return false
			}
		case p.Has(s.Place): // the first is the most specific
		case pair.Raw == "" || !p.PlaceText(s, pair.Raw):
			return false
		}
	}
	return !k.unclear
}

// Keys returns the slots of a form, given the table of its schema.
func (o *Object) Keys(table *wire.FieldTable) *Keys {
	k := new(Keys)
	for i, p := range table.Properties() {
		k.Add(NewSlot(o.Field(p.Name), table, i))
	}
	k.anyKey = true // an undeclared key is a member too
	return k
}
