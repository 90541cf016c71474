package runtime

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// SQL returns the argument for a query: the value, or nil for NULL if it is absent. An Optional
// cannot be an argument itself, since its field has the name of the method that [driver.Valuer] needs.
//
//go:noinline
func (o Optional[T]) SQL() any { return argumentIf(o.Set, o.Value) }

// Scan reads a column from database/sql. NULL makes it absent.
//
//go:noinline
func (o *Optional[T]) Scan(column any) error { return scanUnlessNull(column, &o.Value, &o.Set, nil) }

// SQL returns the argument for a query: the value, or nil for NULL if it is null or absent.
//
//go:noinline
func (n Nullable[T]) SQL() any { return argumentIf(n.Set, n.Value) }

// Scan reads a column from database/sql. NULL makes it null.
//
//go:noinline
func (n *Nullable[T]) Scan(column any) error {
	return scanUnlessNull(column, &n.Value, &n.Set, &n.Null)
}

// Value gives database/sql the text, so that no time zone can move the day. The zero Date is an error.
func (d Date) Value() (driver.Value, error) {
	text, err := d.MarshalText()
	if err != nil {
		return nil, err
	}
	return string(text), nil
}

// Scan reads a date from database/sql. Of a time, it takes the day in that time's own zone.
func (d *Date) Scan(column any) error {
	t, err := timeOf(column)
	if err != nil {
		return fmt.Errorf("cannot scan into a date: %w", err)
	}
	day, err := ParseDate(DateOf(t).String()) // whose year may be out of range
	if err == nil {
		*d = day
	}
	return err
}

// The functions below are not generic, so that each of a contract's many instantiations stays small.

func argumentIf(set bool, value any) any {
	if !set {
		return nil
	}
	if nested, ok := value.(interface{ SQL() any }); ok {
		return nested.SQL()
	}
	return value
}

// scanUnlessNull changes nothing if it fails. null may be nil.
func scanUnlessNull(column, value any, set, null *bool) error {
	target := reflect.ValueOf(value).Elem()
	scanned := reflect.New(target.Type()).Elem()
	if column != nil {
		if err := scanValue(column, scanned); err != nil {
			return err
		}
	}
	target.Set(scanned)
	*set = column != nil
	if null != nil {
		*null = column == nil
	}
	return nil
}

// scanValue converts as database/sql does, and does so for named types too.
func scanValue(column any, target reflect.Value) error {
	if scanner, ok := target.Addr().Interface().(sql.Scanner); ok {
		return scanner.Scan(column)
	}
	switch t := target.Type(); {
	case t.Kind() == reflect.Pointer:
		target.Set(reflect.New(t.Elem()))
		return scanValue(column, target.Elem())
	case t.Kind() == reflect.String:
		return scanAs[string](column, target)
	case t.Kind() == reflect.Bool:
		return scanAs[bool](column, target)
	case target.CanInt():
		return scanAs[int64](column, target)
	case target.CanUint():
		return scanAs[uint64](column, target)
	case target.CanFloat():
		return scanAs[float64](column, target)
	case t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		return scanAs[[]byte](column, target)
	case t == reflect.TypeFor[any]():
		return scanAs[any](column, target)
	case t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]()):
		scanned, err := timeOf(column)
		target.Set(reflect.ValueOf(scanned).Convert(t))
		return err
	}
	return fmt.Errorf("cannot scan %T into %s", column, target.Type())
}

func scanAs[T any](column any, target reflect.Value) error {
	var scanned sql.Null[T]
	if err := scanned.Scan(column); err != nil {
		return err
	}
	v := reflect.ValueOf(scanned.V)
	if target.CanInt() && target.OverflowInt(v.Int()) || target.CanUint() && target.OverflowUint(v.Uint()) || target.CanFloat() && target.OverflowFloat(v.Float()) {
		return fmt.Errorf("the column's value does not fit %s", target.Type())
	}
	target.Set(v.Convert(target.Type()))
	return nil
}

// timeLayouts are those in which SQLite, its drivers, MySQL and PostgreSQL give a time as text. Seconds may have a fraction.
var timeLayouts = []string{
	time.DateOnly, time.DateTime, "2006-01-02 15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 -0700",
}

// timeOf reads a time or its text. One without an offset is in UTC.
func timeOf(column any) (time.Time, error) {
	switch column := column.(type) {
	case time.Time:
		return column, nil
	case string, []byte:
		// What Time.String writes after the offset says nothing more.
		words := strings.Fields(strings.Replace(fmt.Sprintf("%s", column), "T", " ", 1))
		text := strings.Join(words[:min(len(words), 3)], " ")
		for _, layout := range timeLayouts {
			if t, err := time.Parse(layout, text); err == nil {
				return t, nil
			}
		}
		return time.Time{}, fmt.Errorf("%.40q is not a date or a time", column)
	}
	return time.Time{}, fmt.Errorf("%T is not a date or a time", column)
}
