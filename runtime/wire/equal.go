package wire

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strconv"
)

// Fingerprint stands for a JSON value in comparisons. Equal values share one,
// whatever their spelling or order of keys. It has 128 bits under seeds that
// are drawn at start, so two unequal values can neither collide in practice nor
// be made to.
type Fingerprint [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func printBytes(kind byte, b []byte) Fingerprint {
	return Fingerprint{maphash.Bytes(seeds[0], b) + uint64(kind), maphash.Bytes(seeds[1], b)}
}

func (f Fingerprint) with(g Fingerprint) Fingerprint {
	both := [2]Fingerprint{f, g}
	return Fingerprint{maphash.Comparable(seeds[0], both), maphash.Comparable(seeds[1], both)}
}

func (x *decimal) print() Fingerprint {
	b := strconv.AppendInt(make([]byte, 0, 64), int64(x.exponent), 10)
	b = append(append(append(b, byte(x.sign())), x.head...), x.tail...)
	return printBytes('0', b)
}

// print returns the fingerprint of the valid value at start, and where that ends.
func (d *Decoder) print(start int) (f Fingerprint, end int) {
	kind := byteAt(d.data, start)
	if kind|0x20 == '{' {
		return d.printContainer(start)
	}
	end = valueEnd(d.data, start)
	switch raw := d.data[start:end]; kind {
	case '"':
		return printBytes(kind, content(raw, &d.scratch)), end
	case 't', 'f', 'n':
		return printBytes(kind, nil), end
	default:
		x := parseDecimal(raw)
		return x.print(), end
	}
}

func (d *Decoder) printContainer(start int) (f Fingerprint, end int) {
	key := memoKey{offset: start}
	if o, known := d.memo.recall(key); known {
		return o.print, o.end
	}
	before := d.memo.reread
	var c cursor
	end = start + 1
	for more := c.first(d.data, start); more; more = c.next(end) {
		var entry Fingerprint
		entry, end = d.print(c.value)
		if c.object {
			entry = entry.with(printBytes(':', c.name(&d.scratch)))
			f = Fingerprint{f[0] + entry[0], f[1] + entry[1]}
		} else {
			f = f.with(entry)
		}
	}
	f, end = f.with(printBytes(d.data[start], nil)), skipSpace(d.data, end)+1
	if d.memo.outcomes != nil {
		d.memo.remember(key, outcome{end, f}, end, before)
	}
	return f, end
}

// FingerprintOf returns the fingerprint of a valid JSON text.
func FingerprintOf(value []byte) Fingerprint {
	d := Decoder{data: value}
	f, _ := d.print(skipSpace(value, 0))
	return f
}

// checkUnique checks the valid array that spans from start to pos.
func (d *Decoder) checkUnique(start int) {
	prints := d.prints[:0]
	var c cursor
	for more := c.first(d.data, start); more; {
		f, end := d.print(c.value)
		prints, more = append(prints, f), c.next(end)
	}
	d.prints = prints
	d.spend(d.pos - start)
	slices.SortFunc(prints, func(a, b Fingerprint) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	if len(slices.Compact(prints)) < len(prints) {
		d.refuse("uniqueItems", start, "must not repeat an item")
	}
}

// enum is a list of values made ready for search.
type enum struct {
	texts    []string
	types    Types
	strings  index
	integers map[int64]bool // those that are spelled plainly
	others   map[Fingerprint]bool
}

func newEnum(texts []string) *enum {
	if texts == nil {
		return nil
	}
	e := &enum{texts: texts}
	for _, text := range texts {
		e.types |= typeOf[text[0]]
		if text[0] == '"' {
			e.strings.add(string(Unquote([]byte(text))))
			continue
		}
		if e.others == nil {
			e.integers, e.others = map[int64]bool{}, map[Fingerprint]bool{}
		}
		e.others[FingerprintOf([]byte(text))] = true
		if v, err := strconv.ParseInt(text, 10, 64); err == nil {
			e.integers[v] = true
		}
	}
	return e
}

func (e *enum) hasNumber(s short, x *decimal) bool {
	return s.places == 0 && e.integers[s.digits] || e.others[x.print()]
}

func (e *enum) fault() (code, message string) {
	if len(e.texts) == 1 {
		return "const", "must be " + e.texts[0]
	}
	return "enum", "must be one of " + someOf(e.texts)
}

// checkListed holds the valid literal or container at start against an enum.
func (d *Decoder) checkListed(e *enum, start int) {
	f, end := d.print(start)
	d.spend(end - start)
	if !e.others[f] {
		d.unlisted(e, start)
	}
}

func (d *Decoder) unlisted(e *enum, offset int) {
	if d.tolerance == tolerateAll || d.tolerance == tolerateButTags && len(e.texts) > 1 {
		return
	}
	if d.fault() {
		code, message := e.fault()
		d.list(code, offset, message)
	}
}
