package wire

import (
	"encoding/json"
	"math"
	"reflect"
	"time"
)

// Scalar is a way to read and write a Go value that is no container.
type Scalar struct {
	nilPointer any
	read       reader
	write      writer
}

// These are the scalars that a [Field] may name.
var (
	// Raw is JSON text.
	Raw = Scalar{(*json.RawMessage)(nil), readerOf((*Decoder).readRaw), writeRaw}
	// Decimal is a number, exactly as it is written.
	Decimal = Scalar{(*json.Number)(nil), readerOf((*Decoder).readDecimal), writeDecimal}
	// Base64 is bytes in a string.
	Base64 = Scalar{(*[]byte)(nil), readerOf((*Decoder).readBase64), writeBase64}
	// QuotedInt64 is an integer in a string.
	QuotedInt64 = Scalar{(*int64)(nil), readerOf((*Decoder).readQuotedInt64), writeQuotedInt64}
	// QuotedUint64 is a version, or another integer in a string.
	QuotedUint64 = Scalar{(*uint64)(nil), readerOf((*Decoder).readQuotedUint64), writeQuotedUint64}
	// Foreign is an x-go-type, which goes through encoding/json.
	Foreign = Scalar{nil, readForeign, writeForeign}
)

// plainScalars are those that a Go type stands for, unless a Field names another.
var plainScalars = []Scalar{
	{(*string)(nil), readString, writeString},
	{(*bool)(nil), readBool, writeBool},
	{(*float64)(nil), readFloat, writeFloat},
	{(*int64)(nil), readInteger, writeInteger[int64]},
	{(*int32)(nil), readInteger, writeInteger[int32]},
	{(*int16)(nil), readInteger, writeInteger[int16]},
	{(*int8)(nil), readInteger, writeInteger[int8]},
	{(*uint64)(nil), readInteger, writeUint64},
	{(*uint32)(nil), readInteger, writeInteger[uint32]},
	{(*uint16)(nil), readInteger, writeInteger[uint16]},
	{(*uint8)(nil), readInteger, writeInteger[uint8]},
	{(*[16]byte)(nil), readerOf((*Decoder).readUUID), writeUUID},
	{(*time.Time)(nil), readerOf((*Decoder).readTime), writeTime},
	{(*Date)(nil), readerOf((*Decoder).readDate), writeDate},
}

// readerOf returns the reader for a function that reads the value at pos.
func readerOf[T any](read func(*Decoder, *node) T) reader {
	return func(d *Decoder, _ *codec, n *node, p pointer, i int) int {
		d.pos = i
		*as[T](p) = read(d, n)
		return d.pos
	}
}

// FileScalar returns the scalar of a Go type for files. from gets the file that a string stands for, or else its text.
// text returns the string to write.
func FileScalar[T any](from func(File, string) T, text func(attachments any, value T) (string, error)) Scalar {
	read := func(d *Decoder, n *node) T { return from(d.readFile(n)) }
	write := func(e *Encoder, _ *codec, n *node, p pointer, at int) int {
		s, err := text(e.Attachments, *as[T](p))
		if err != nil {
			e.fail(err)
		}
		return e.putString(n, s, at)
	}
	return Scalar{(*T)(nil), readerOf(read), write}
}

// scalarFor returns the scalar that t is, or nil. as and depth are those of a [Field].
func scalarFor(t reflect.Type, as *Scalar, depth int) *Scalar {
	switch {
	case as == &Foreign && depth <= 0, as != nil && as != &Foreign && isScalar(t, as):
		return as
	case as != nil:
		return nil
	case t == reflect.TypeFor[json.RawMessage]():
		return &Raw
	case t == reflect.TypeFor[json.Number]():
		return &Decimal
	}
	for i := range plainScalars {
		if isScalar(t, &plainScalars[i]) {
			return &plainScalars[i]
		}
	}
	return nil
}

// isScalar reports whether t has the same underlying type as the scalar.
func isScalar(t reflect.Type, s *Scalar) bool {
	own := reflect.TypeOf(s.nilPointer).Elem()
	return t.Kind() == own.Kind() && t.ConvertibleTo(own)
}

func fillScalar(c *codec, s *Scalar, t reflect.Type) {
	c.scalar, c.read, c.write = s, s.read, s.write
	switch kind, unused := t.Kind(), 64-8*t.Size(); {
	case s == &Foreign || s == &QuotedInt64 || s == &QuotedUint64:
	case kind == reflect.String && s != &Decimal:
		c.kind = stringKind
	case kind == reflect.Slice:
		c.kind = nilableKind
	case kind >= reflect.Int8 && kind <= reflect.Int64:
		c.low, c.high = math.MinInt64>>unused, math.MaxInt64>>unused
	case kind >= reflect.Uint8 && kind <= reflect.Uint64:
		c.high = math.MaxUint64 >> unused
	}
}
