package impl

import (
	"errors"
	"io"
	"slices"

	"github.com/charter/charter/runtime/internal/bridge"
)

// tailPadding follows a text that is to be decoded, because the decoder is slower in the last eight bytes.
// It skips nine spaces in one step, and any more one by one.
const tailPadding = "         "

// recycle empties b for its next use.
func recycle(b []byte) []byte {
	if cap(b) > bridge.MaxPooled {
		return nil
	}
	return b[:0]
}

var errTooLarge = errors.New("the body is larger than the limit")

// readAll reads r into b's memory. The length that a sender states reserves little: the buffer
// grows only with the bytes that have come.
func readAll(b []byte, r io.Reader, stated, limit int64) ([]byte, error) {
	const reserved, growth = 4096, 4
	b = b[:0]
	if int64(cap(b)-len(tailPadding)) < max(stated, 0) {
		b = slices.Grow(b, int(min(max(stated, 511), reserved))+len(tailPadding))
	}
	for {
		n, err := r.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
		switch size := int64(len(b)); {
		case size > limit:
			return b, errTooLarge
		case err == io.EOF:
			return b, nil
		case err != nil:
			return b, err
		case len(b) < cap(b):
		case size <= stated:
			b = slices.Grow(b, int(min(growth*size, stated)-size)+len(tailPadding))
		default:
			b = slices.Grow(b, int(min(size, limit-size+1)))
		}
	}
}
