package format

import (
	"strings"
	"sync/atomic"
	"time"
)

const (
	minutesPerDay = 24 * 60
	dateLength    = len("2006-01-02")
)

// twoDigits returns the two-digit number at the start of text. Without two digits, it returns a
// number that fails every range check.
func twoDigits(text []byte) int {
	tens, ones := text[0]-'0', text[1]-'0'
	if tens > 9 || ones > 9 {
		return 10_000
	}
	return int(tens)*10 + int(ones)
}

// daysBefore counts the days before each month of a common year, and before its end.
var daysBefore = [13]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

func isLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// ParseDate reads a full-date of RFC 3339, such as 2006-01-02.
func ParseDate(text []byte) (year, month, day int, ok bool) {
	if len(text) != dateLength || text[4] != '-' || text[7] != '-' {
		return 0, 0, 0, false
	}
	year, month, day = twoDigits(text[0:2])*100+twoDigits(text[2:4]), twoDigits(text[5:7]), twoDigits(text[8:10])
	if year > 9999 || month < 1 || month > 12 || day < 1 {
		return 0, 0, 0, false
	}
	if day > daysBefore[month]-daysBefore[month-1] && (month != 2 || day != 29 || !isLeap(year)) {
		return 0, 0, 0, false
	}
	return year, month, day, true
}

// unixDay counts the days since 1970. Using time.Date instead makes decoding measurably slower for
// a body with many times.
func unixDay(year, month, day int) int64 {
	const unixEpoch = 719_528 // in days since the year 0
	y := uint(year)
	days := year*365 + int((y+3)/4-(y+99)/100+(y+399)/400) + daysBefore[month-1] + day - 1
	if month > 2 && isLeap(year) {
		days++
	}
	return int64(days - unixEpoch)
}

// clock is a time of day, with its offset from UTC in minutes.
type clock struct{ minute, second, nanosecond, offset int }

// parseClock reads a full-time of RFC 3339. Digits past the nanosecond are dropped.
func parseClock(text []byte) (c clock, ok bool) {
	if len(text) < len("15:04:05Z") || text[2] != ':' || text[5] != ':' {
		return c, false
	}
	hour, minute, second := twoDigits(text[0:2]), twoDigits(text[3:5]), twoDigits(text[6:8])
	if hour > 23 || minute > 59 || second > 60 {
		return c, false
	}
	c.minute, c.second = hour*60+minute, second
	zone := text[8:]
	if zone[0] == '.' {
		n := digitChars.span(zone[1:])
		if n == 0 {
			return c, false
		}
		c.nanosecond, zone = nanoseconds(zone[1:1+n]), zone[1+n:]
	}
	if len(zone) != 1 || zone[0] != 'Z' && zone[0] != 'z' {
		c.offset, ok = parseOffset(zone)
		if !ok {
			return c, false
		}
	}
	// A leap second is valid only in the last minute of a UTC day.
	return c, second < 60 || (c.minute-c.offset+1)%minutesPerDay == 0
}

var digitValues = [9]int{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

func nanoseconds(fraction []byte) (n int) {
	for i, digit := range fraction[:min(len(fraction), len(digitValues))] {
		n += int(digit-'0') * digitValues[i]
	}
	return n
}

func parseOffset(text []byte) (minutes int, ok bool) {
	if len(text) != len("+07:00") || text[0] != '+' && text[0] != '-' || text[3] != ':' {
		return 0, false
	}
	hour, minute := twoDigits(text[1:3]), twoDigits(text[4:6])
	minutes = hour*60 + minute
	if text[0] == '-' {
		minutes = -minutes
	}
	return minutes, hour <= 23 && minute <= 59
}

func hasTimeSeparator(text []byte) bool {
	return len(text) > dateLength && (text[dateLength] == 'T' || text[dateLength] == 't')
}

// ParseDateTime reads a date-time of RFC 3339 and keeps its offset. It refuses a leap second,
// which the format allows but a time.Time cannot hold. time.Parse is not used because it accepts
// other texts: a comma before the fraction or an hour of one digit, but no lower-case T or Z.
func ParseDateTime(text []byte) (t time.Time, ok bool) {
	if !hasTimeSeparator(text) {
		return t, false
	}
	year, month, day, isDate := ParseDate(text[:dateLength])
	c, isClock := parseClock(text[dateLength+1:])
	if !isDate || !isClock || c.second == 60 {
		return t, false
	}
	minutes := unixDay(year, month, day)*minutesPerDay + int64(c.minute-c.offset)
	t = time.Unix(minutes*60+int64(c.second), int64(c.nanosecond))
	if c.offset == 0 {
		return t.UTC(), true
	}
	return t.In(fixedZone(c.offset)), true
}

// zones caches the location of each offset.
var zones [2 * minutesPerDay]atomic.Pointer[time.Location]

func fixedZone(offset int) *time.Location {
	slot := &zones[minutesPerDay+offset]
	if slot.Load() == nil {
		slot.CompareAndSwap(nil, time.FixedZone("", offset*60))
	}
	return slot.Load()
}

func isDate(text []byte) bool {
	_, _, _, ok := ParseDate(text)
	return ok
}

func isTime(text []byte) bool {
	_, ok := parseClock(text)
	return ok
}

func isDateTime(text []byte) bool {
	return hasTimeSeparator(text) && isDate(text[:dateLength]) && isTime(text[dateLength+1:])
}

// isDuration follows appendix A of RFC 3339.
func isDuration(text []byte) bool {
	if len(text) < len("P1D") || text[0] != 'P' {
		return false
	}
	date, clock, hasClock := cut(text[1:], 'T')
	if !hasClock {
		return hasUnits(date, "YMD") || hasUnits(date, "W")
	}
	return (len(date) == 0 || hasUnits(date, "YMD")) && hasUnits(clock, "HMS")
}

// hasUnits reports whether text is one or more numbers, each with a unit. The units must be consecutive in units.
func hasUnits(text []byte, units string) bool {
	for last := -1; ; {
		n := digitChars.span(text)
		if n == 0 || n == len(text) {
			return false
		}
		unit := strings.IndexByte(units, text[n])
		if unit < 0 || last >= 0 && unit != last+1 {
			return false
		}
		last, text = unit, text[n+1:]
		if len(text) == 0 {
			return true
		}
	}
}
