package format

import (
	"encoding/base64"
	"encoding/binary"
	"math/bits"
)

// Base64 follows RFC 4648: the standard alphabet, padded, on one line. These functions give the results of
// encoding/base64 in a fraction of its time, because their tables are larger.

const base64Alphabet = letters + digits + "+/"

// notBase64 is a bit above the three bytes that four characters stand for.
const notBase64 = 1 << 24

// base64Bits has a table for each of four characters. An entry has the character's bits at their place in
// the three bytes, the first of which is the low one.
var base64Bits = func() (tables [4][256]uint32) {
	for place := range tables {
		for c := range tables[place] {
			tables[place][c] = notBase64
		}
		for value, c := range []byte(base64Alphabet) {
			tables[place][c] = bits.ReverseBytes32(uint32(value) << (26 - 6*place))
		}
	}
	return tables
}()

// base64Pairs has the two characters of each 12 bits, the first in the low byte.
var base64Pairs = func() (pairs [1 << 12]uint16) {
	for i := range pairs {
		pairs[i] = uint16(base64Alphabet[i>>6]) | uint16(base64Alphabet[i&63])<<8
	}
	return pairs
}()

// ParseBase64 returns the bytes that a string of the format byte stands for.
func ParseBase64(text []byte) (data []byte, ok bool) {
	data = make([]byte, len(text)/4*3)
	length, ok := decodeBase64(data, text)
	return data[:length], ok
}

func isBase64(text []byte) bool {
	var data [192]byte
	for piece := len(data) / 3 * 4; len(text) > piece; text = text[piece:] {
		if length, _ := decodeBase64(data[:], text[:piece]); length != len(data) {
			return false
		}
	}
	_, ok := decodeBase64(data[:], text)
	return ok
}

// decodeBase64 needs three bytes of room for each four characters. It returns how many it has filled, or 0 and false.
func decodeBase64(room, text []byte) (length int, ok bool) {
	if len(text)%4 != 0 {
		return 0, false
	}
	length = len(text) / 4 * 3
	le, all := binary.LittleEndian, uint32(0)
	for ; len(text) > 32 && len(room) > 25; room, text = room[24:], text[32:] {
		a, b, c, d := group(text[0:4]), group(text[4:8]), group(text[8:12]), group(text[12:16])
		le.PutUint32(room[0:4], a)
		le.PutUint32(room[3:7], b)
		le.PutUint32(room[6:10], c)
		le.PutUint32(room[9:13], d)
		all |= a | b | c | d
		a, b, c, d = group(text[16:20]), group(text[20:24]), group(text[24:28]), group(text[28:32])
		le.PutUint32(room[12:16], a)
		le.PutUint32(room[15:19], b)
		le.PutUint32(room[18:22], c)
		le.PutUint32(room[21:25], d)
		all |= a | b | c | d
	}
	for ; len(text) > 0; room, text = room[3:], text[4:] {
		four := [4]byte(text)
		for i := 3; len(text) == 4 && i >= 2 && four[i] == '='; i-- {
			four[i], length = base64Alphabet[0], length-1
		}
		three := group(four[:])
		room[0], room[1], room[2], all = byte(three), byte(three>>8), byte(three>>16), all|three
	}
	if all >= notBase64 {
		return 0, false
	}
	return length, true
}

// group returns the three bytes that four characters stand for.
func group(four []byte) uint32 {
	return base64Bits[0][four[0]] | base64Bits[1][four[1]] | base64Bits[2][four[2]] | base64Bits[3][four[3]]
}

// PutBase64 writes data to room, which must be long enough.
func PutBase64(room, data []byte) {
	for ; len(data) > 26 && len(room) > 32; room, data = room[32:], data[24:] {
		putSix(room[0:8], data[0:8])
		putSix(room[8:16], data[6:14])
		putSix(room[16:24], data[12:20])
		putSix(room[24:32], data[18:26])
	}
	base64.StdEncoding.Encode(room, data)
}

// putSix writes the first six of eight bytes.
func putSix(room, eight []byte) {
	w, pairs := binary.BigEndian.Uint64(eight), &base64Pairs
	binary.LittleEndian.PutUint64(room, uint64(pairs[w>>52])|uint64(pairs[w>>40&0xFFF])<<16|uint64(pairs[w>>28&0xFFF])<<32|uint64(pairs[w>>16&0xFFF])<<48)
}
