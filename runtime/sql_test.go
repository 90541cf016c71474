package runtime_test

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
)

type (
	colour string
	flag   bool
	stamp  time.Time
)

var (
	lastDay = runtime.Date{Year: 2030, Month: 1, Day: 31}
	morning = time.Date(2030, 1, 31, 9, 30, 0, 5e8, time.UTC)
)

func TestScan(t *testing.T) {
	id := runtime.NewUUID()
	for _, c := range []struct{ column, want any }{
		{"2030-01-31", lastDay},
		{[]byte("2030-01-31"), lastDay},
		{"2030-01-31T00:00:00Z", lastDay},
		{"2030-01-31 00:00:00 +0900 JST", lastDay},
		{time.Date(2030, 1, 31, 0, 0, 0, 0, time.FixedZone("", 9*3600)), lastDay},
		{id[:], id},
		{id.String(), runtime.Some(id)},
		{int64(7), runtime.Some(runtime.Version(7))},
		{[]byte("red"), runtime.Some(colour("red"))},
		{int64(1), runtime.Some(flag(true))},
		{"12", runtime.Some(int8(12))},
		{"18446744073709551615", runtime.Some(uint64(1<<64 - 1))},
		{int64(2), runtime.Some(2.0)},
		{12.5, runtime.Some(json.Number("12.5"))},
		{`{"a":1}`, runtime.NotNull(json.RawMessage(`{"a":1}`))},
		{"a", runtime.NotNull(new("a"))},
		{"a", runtime.Some[any]("a")},
		{morning, runtime.Some(stamp(morning))},
		{"2030-01-31 09:30:00.5", runtime.Some(morning)},
		{"2030-01-31T09:30:00.5Z", runtime.Some(morning)},
		{"a", runtime.Some(runtime.NotNull("a"))},
		{nil, runtime.Optional[runtime.Nullable[string]]{}},
		{nil, runtime.Null[runtime.Date]()},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		if err := target.Interface().(sql.Scanner).Scan(c.column); err != nil || !reflect.DeepEqual(target.Elem().Interface(), c.want) {
			t.Errorf("%#v into %T: got %v, %v", c.column, c.want, target.Elem(), err)
		}
	}
	for _, text := range []string{"2030-01-31 10:30:00.5 +0100 CET m=+0.01", "2030-01-31 10:30:00.5+01:00", "2030-01-31 10:30:00.5+01", "2030-01-31 09:30:00.5 +0000 UTC"} {
		var got runtime.Nullable[time.Time]
		if err := got.Scan(text); err != nil || !got.Value.Equal(morning) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestAFailedScanChangesNothing(t *testing.T) {
	for _, c := range []struct{ column, before any }{
		{nil, lastDay},
		{"2030-02-31", lastDay},
		{"infinity", lastDay},
		{int64(20300131), lastDay},
		{time.Date(12030, 1, 1, 0, 0, 0, 0, time.UTC), lastDay},
		{int64(128), runtime.Some(int8(1))},
		{int64(-1), runtime.Some(uint32(1))},
		{1.5, runtime.Null[int64]()},
		{int64(-1), runtime.Some(runtime.Version(1))},
		{"2030-01-31 09:30:00 CET", runtime.Some(morning)},
		{"{a}", runtime.Null[[]string]()},
	} {
		target := reflect.New(reflect.TypeOf(c.before))
		target.Elem().Set(reflect.ValueOf(c.before))
		if err := target.Interface().(sql.Scanner).Scan(c.column); err == nil || !reflect.DeepEqual(target.Elem().Interface(), c.before) {
			t.Errorf("%#v into %T: got %v, %v", c.column, c.before, target.Elem(), err)
		}
	}
}

func TestScanCopiesTheDriversBytes(t *testing.T) {
	column, got := []byte("abc"), runtime.Null[[]byte]()
	err := got.Scan(column)
	clear(column)
	if err != nil || string(got.Value) != "abc" || got.Null {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBind(t *testing.T) {
	for _, c := range []struct{ argument, want any }{
		{lastDay, "2030-01-31"},
		{runtime.Some(lastDay).SQL(), "2030-01-31"},
		{runtime.Some(lastDay).Ptr(), "2030-01-31"},
		{runtime.Optional[runtime.Date]{}.SQL(), nil},
		{runtime.Some(colour("")).SQL(), ""},
		{runtime.NotNull(runtime.Version(7)).SQL(), int64(7)},
		{runtime.NotNull(morning).SQL(), morning},
		{runtime.Null[string]().SQL(), nil},
		{runtime.Nullable[string]{Value: "left over"}.SQL(), nil},
		{runtime.Some(runtime.NotNull(int32(7))).SQL(), int64(7)},
		{runtime.Some(runtime.Null[int32]()).SQL(), nil},
	} {
		if got, err := driver.DefaultParameterConverter.ConvertValue(c.argument); err != nil || got != c.want {
			t.Errorf("%#v: got %#v, %v", c.argument, got, err)
		}
	}
	if got, err := (runtime.Date{}).Value(); err == nil {
		t.Errorf("the zero Date binds as %v", got)
	}
}

func TestPointers(t *testing.T) {
	if runtime.OptionalFromPtr(new(0)) != runtime.Some(0) || runtime.OptionalFromPtr[int](nil).Set ||
		runtime.NullableFromPtr(new(0)) != runtime.NotNull(0) || runtime.NullableFromPtr[int](nil) != runtime.Null[int]() {
		t.Error("from a pointer")
	}
	if *runtime.Some(1).Ptr() != 1 || (runtime.Optional[int]{}).Ptr() != nil || *runtime.NotNull(1).Ptr() != 1 || runtime.Null[int]().Ptr() != nil {
		t.Error("to a pointer")
	}
}
