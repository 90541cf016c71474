package format

import "encoding/binary"

// hexValues holds each hex digit's value. Any other byte has all bits set, which
// survive the shifts of hex4.
var hexValues = func() (values [256]int8) {
	for b := range values {
		values[b] = -1
	}
	for value := range 16 {
		values["0123456789abcdef"[value]] = int8(value)
		values["0123456789ABCDEF"[value]] = int8(value)
	}
	return values
}()

// hex4 returns the value of four hex digits, or a negative number.
func hex4(text []byte) int64 {
	return int64(hexValues[text[0]])<<12 | int64(hexValues[text[1]])<<8 | int64(hexValues[text[2]])<<4 | int64(hexValues[text[3]])
}

// ParseUUID reads the 8-4-4-4-12 form of RFC 9562, in either letter case and of any version.
func ParseUUID(text []byte) (id [16]byte, ok bool) {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return id, false
	}
	a := hex4(text[0:4])<<16 | hex4(text[4:8])
	b := hex4(text[9:13])<<16 | hex4(text[14:18])
	c := hex4(text[19:23])<<16 | hex4(text[24:28])
	d := hex4(text[28:32])<<16 | hex4(text[32:36])
	if a|b|c|d < 0 {
		return id, false
	}
	binary.BigEndian.PutUint64(id[:8], uint64(a<<32|b))
	binary.BigEndian.PutUint64(id[8:], uint64(c<<32|d))
	return id, true
}

func isUUID(text []byte) bool {
	_, ok := ParseUUID(text)
	return ok
}
