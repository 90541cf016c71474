package wire

import (
	"hash/maphash"
	"strconv"
	"strings"
)

// Fingerprint is a hash of a JSON value, for comparisons. Equal values have the same one, whatever
// their formatting or order of keys. It has 128 bits and its seeds are random for each process, so
// a collision neither happens in practice nor can be constructed.
type Fingerprint [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func hashBytes(kind byte, b []byte) Fingerprint {
	return Fingerprint{maphash.Bytes(seeds[0], b) + uint64(kind), maphash.Bytes(seeds[1], b)}
}

func (f Fingerprint) with(g Fingerprint) Fingerprint {
	both := [2]Fingerprint{f, g}
	return Fingerprint{maphash.Comparable(seeds[0], both), maphash.Comparable(seeds[1], both)}
}

func (x *decimal) fingerprint() Fingerprint {
	b := strconv.AppendInt(make([]byte, 0, 64), int64(x.exponent), 10)
	b = append(append(append(b, byte(x.sign())), x.head...), x.tail...)
	return hashBytes('0', b)
}

// fingerprint returns the fingerprint of the valid value at start, and where that ends.
func (d *Decoder) fingerprint(start int) (f Fingerprint, end int) {
	kind := byteAt(d.data, start)
	if kind|0x20 == '{' {
		return d.containerFingerprint(start)
	}
	if kind == '"' {
		text, end := d.stringAt(start)
		if d.options.Attachments != nil {
			if file := d.fileOf(text); file != nil {
				return fileFingerprint(file), end
			}
		}
		return hashBytes(kind, text), end
	}
	end = valueEnd(d.data, start)
	if typeOf[kind]&(Boolean|Null) != 0 {
		return hashBytes(kind, nil), end
	}
	x := parseDecimal(d.data[start:end])
	return x.fingerprint(), end
}

// stringAt returns the content of the string at start without validating it, and where it ends. The
// content is valid until the next string is read.
func (d *Decoder) stringAt(start int) (text []byte, end int) {
	if end := plainEnd(d.data, start); end > 0 {
		return d.data[start+1 : end-1], end
	}
	end = stringEnd(d.data, start)
	return content(d.data[start:end], &d.scratch), end
}

func (d *Decoder) containerFingerprint(start int) (f Fingerprint, end int) {
	key := memoKey{offset: start}
	if o, known := d.memo.recall(key); known {
		return o.fingerprint, o.end
	}
	before := d.memo.reread
	var c cursor
	end = start + 1
	for more := c.first(d.data, start); more; more = c.next(end) {
		var entry Fingerprint
		entry, end = d.fingerprint(c.value)
		if c.object {
			entry = entry.with(hashBytes(':', c.name(&d.scratch)))
			f = Fingerprint{f[0] + entry[0], f[1] + entry[1]}
		} else {
			f = f.with(entry)
		}
	}
	f, end = f.with(hashBytes(d.data[start], nil)), skipSpace(d.data, end)+1
	if d.memo.outcomes != nil {
		d.memo.remember(key, outcome{end, f}, end, before)
	}
	return f, end
}

// FingerprintOf returns the fingerprint of a valid JSON text.
func FingerprintOf(value []byte) Fingerprint {
	d := open(value, nil)
	f, _ := d.fingerprint(d.pos)
	d.release()
	return f
}

// enum is the prepared form of Schema.Enum.
type enum struct {
	texts    []string
	types    Types
	strings  index
	literals string         // the first letters of true, false and null, where they are listed
	integers map[int64]bool // those written with no fraction or exponent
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
		if typeOf[text[0]]&(Boolean|Null) != 0 {
			e.literals += text[:1]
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

func (e *enum) violation() (code, message string) {
	if len(e.texts) == 1 {
		return "const", "must be " + e.texts[0]
	}
	return "enum", "must be one of " + joinFirstFew(e.texts)
}

// checkEnum checks that the well-formed literal or container at start is in the enum.
func (d *Decoder) checkEnum(e *enum, start int) {
	if first := d.data[start]; typeOf[first]&(Boolean|Null) != 0 {
		if strings.IndexByte(e.literals, first) < 0 {
			d.refuseEnum(e, start)
		}
		return
	}
	f, end := d.fingerprint(start)
	d.countReread(end - start)
	if !e.others[f] {
		d.refuseEnum(e, start)
	}
}

func (d *Decoder) refuseEnum(e *enum, offset int) {
	if d.tolerance == tolerateAll || d.tolerance == tolerateExceptConst && len(e.texts) > 1 {
		return
	}
	if d.countViolation() {
		code, message := e.violation()
		d.report(code, offset, message)
	}
}
