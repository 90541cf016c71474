package runtime

import (
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/wire"
)

// Invalid is the error of a generated UnmarshalJSON. Its field Violations lists what is
// wrong with the value, each with a Pointer, a Code and a Message as in a [Violation].
type Invalid = wire.Invalid

// Original is what a generated anyOf was decoded from, if several of its branches matched. With it,
// encoding knows which branch you edited. go-cmp ignores it. For reflect.DeepEqual, set it to nil.
type Original = wire.Original

// UUID is a string of the format uuid. It converts to and from any other [16]byte, such as google/uuid's.
type UUID [16]byte

// NewUUID returns a random UUID, of version 4.
func NewUUID() (id UUID) {
	_, _ = rand.Read(id[:]) // it never fails
	id[6], id[8] = id[6]&0x0F|0x40, id[8]&0x3F|0x80
	return id
}

// ParseUUID reads 32 hexadecimal digits, in either case, with their four hyphens.
func ParseUUID(text string) (UUID, error) {
	id, ok := format.ParseUUID([]byte(text))
	if !ok {
		return UUID{}, errors.New("a UUID is 32 hexadecimal digits in groups of 8, 4, 4, 4 and 12")
	}
	return id, nil
}

// String returns the UUID in lower case.
//
//go:noinline
func (id UUID) String() string { return string(wire.AppendUUID(nil, id)) }

// MarshalText returns the UUID in lower case.
func (id UUID) MarshalText() ([]byte, error) { return wire.AppendUUID(nil, id), nil }

// UnmarshalText is ParseUUID.
func (id *UUID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseUUID(string(text))
	return err
}

// Value gives database/sql the text.
//
//go:noinline
func (id UUID) Value() (driver.Value, error) { return id.String(), nil }

// Scan reads the text, or the 16 bytes of a binary column, from database/sql.
func (id *UUID) Scan(column any) error {
	if raw, ok := column.([]byte); ok && len(raw) == len(id) {
		*id = UUID(raw)
		return nil
	}
	switch column.(type) {
	case string, []byte:
		return id.UnmarshalText(fmt.Appendf(nil, "%s", column))
	}
	return fmt.Errorf("cannot scan %T into a UUID", column)
}

// Date is a string of the format date: a day with no time and no zone. The zero
// value is no date, and cannot be written.
type Date wire.Date

// DateOf returns the day on which t falls, in t's location.
func DateOf(t time.Time) (d Date) {
	d.Year, d.Month, d.Day = t.Date()
	return d
}

// ParseDate reads a date such as 2024-02-29.
func ParseDate(text string) (Date, error) {
	d, ok := wire.ParseDate([]byte(text))
	if !ok {
		return Date{}, errors.New("a date is a day of the calendar, written like 2024-02-29")
	}
	return d, nil
}

// In returns the start of the day in a location.
func (d Date) In(location *time.Location) time.Time {
	return time.Date(d.Year, d.Month, d.Day, 0, 0, 0, 0, location)
}

// String returns the date, as in 2024-02-29.
//
//go:noinline
func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, int(d.Month), d.Day) }

// MarshalText returns the date as ParseDate reads it.
func (d Date) MarshalText() ([]byte, error) {
	_, err := ParseDate(d.String())
	return []byte(d.String()), err
}

// UnmarshalText is ParseDate.
func (d *Date) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDate(string(text))
	return err
}

// Event is one server-sent event.
type Event[T any] struct {
	// ID is what a caller sends back as Last-Event-ID to resume after this event.
	ID string
	// Name is the event's type. Browsers call an event with none "message".
	Name string
	// Retry tells a browser how long to wait before it reconnects.
	Retry time.Duration
	Data  T
}
