package runtime

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/charter/charter/runtime/wire"
)

// Version is a counter from 0 to 2^64-1. It is sent as a decimal string, since
// many JSON parsers round a number past 2^53.
type Version uint64

var errVersion = errors.New("a version is a string of decimal digits with no sign or leading zero, up to 18446744073709551615")

// ParseVersion reads decimal digits with no sign and no leading zero.
func ParseVersion(text string) (Version, error) {
	v, ok := wire.ParseVersion([]byte(text))
	if !ok {
		return 0, errVersion
	}
	return Version(v), nil
}

// String returns the decimal digits.
func (v Version) String() string { return strconv.FormatUint(uint64(v), 10) }

// MarshalText returns the decimal digits. It makes encoding/json write a string.
func (v Version) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(v), 10), nil }

// UnmarshalText is ParseVersion. It makes encoding/json refuse a number.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = ParseVersion(string(text))
	return err
}

// Value gives database/sql an int64. Past 2^63-1 it gives the decimal digits,
// which only a NUMERIC(20) or text column can store.
func (v Version) Value() (driver.Value, error) {
	if v > math.MaxInt64 {
		return v.String(), nil
	}
	return int64(v), nil
}

// Scan reads an integer or its digits from database/sql. It refuses NULL, a
// negative number and a float, which may have been rounded.
func (v *Version) Scan(column any) error {
	switch column.(type) {
	case int64, uint64, string:
		return v.UnmarshalText(fmt.Append(nil, column))
	case []byte:
		return v.UnmarshalText(fmt.Appendf(nil, "%s", column))
	}
	return fmt.Errorf("cannot scan %T into a version", column)
}
