package wire

import "time"

func writeDate(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	v := *as[Date](p)
	year, month, day := time.Date(v.Year, v.Month, v.Day, 0, 0, 0, 0, time.UTC).Date()
	if v != (Date{year, month, day}) || year < 0 || year > 9999 {
		e.failAt(at, "is not a date of the years 0 to 9999")
		return at
	}
	putDate(e.buf, at+1, year, month, day)
	return e.quote(n, at, 10, dateFormat)
}

// putDate writes ten bytes, and may overwrite six more.
func putDate(buf []byte, n int, year int, month time.Month, day int) {
	store(buf, n, fourDigits(uint64(year))|'-'<<32|twoDigits(uint64(month))<<40|'-'<<56)
	store(buf, n+8, twoDigits(uint64(day)))
}

func writeTime(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	end, ok := putTime(e.buf, at+1, *as[time.Time](p))
	if !ok {
		e.failAt(at, "is not a time of the years 0 to 9999")
		return at
	}
	return e.quote(n, at, end-at-1, timeFormat)
}

// putTime writes a time as RFC 3339 has it, and returns where it ends. It needs 40 bytes of room.
func putTime(buf []byte, n int, t time.Time) (end int, ok bool) {
	const daySeconds = 24 * 60 * 60
	offset := 0
	if t.Location() != time.UTC {
		// RFC 3339 cannot write an offset that has seconds, or is a day or more.
		_, offset = t.Zone()
		if offset%60 != 0 || max(offset, -offset) >= daySeconds {
			offset = 0
		}
		t = t.UTC().Add(time.Duration(offset) * time.Second) // which saves finding the zone again
	}
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		return n, false
	}
	second := uint64(t.Unix()+1e7*daySeconds) % daySeconds
	putDate(buf, n, year, month, day)
	*oneAt(buf, n+10) = 'T'
	store(buf, n+11, clockDigits(second/60)|':'<<40|twoDigits(second%60)<<48)
	n += len("2006-01-02T15:04:05")
	if nanos := uint64(t.Nanosecond()); nanos != 0 {
		last := eightDigits(nanos % 1e8)
		store(buf, n, '.'|('0'+nanos/1e8)<<8)
		store(buf, n+2, last)
		n += len(".999999999") - lastZeros(last)
	}
	if offset == 0 {
		*oneAt(buf, n) = 'Z'
		return n + 1, true
	}
	store(buf, n, uint64(either(offset < 0, '-', '+'))|clockDigits(uint64(max(offset, -offset))/60)<<8)
	return n + len("+07:00"), true
}

// clockDigits returns a number of minutes as 15:04.
func clockDigits(minutes uint64) uint64 {
	return twoDigits(minutes/60) | ':'<<16 | twoDigits(minutes%60)<<24
}
