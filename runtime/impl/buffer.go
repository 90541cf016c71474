package impl

import (
	"errors"
	"io"
	"slices"

	"github.com/charter/charter/runtime/internal/bridge"
)

// tailPadding follows a text that is to be decoded, because the decoder is slower in the last 16 bytes.
const tailPadding = "                "

// recycle empties b for its next use.
func recycle(b []byte) []byte {
	if cap(b) > bridge.MaxPooled {
		return nil
	}
	return b[:0]
}

var errTooLarge = errors.New("the body is larger than the limit")

// readAll reads r into b's memory. The length that a sender states is a hint,
// which can reserve only a limited amount.
func readAll(b []byte, r io.Reader, stated, limit int64) ([]byte, error) {
	b = b[:0]
	if int64(cap(b)-len(tailPadding)) < max(stated, 0) {
		b = slices.Grow(b, int(min(max(stated, 511), bridge.MaxPooled/2))+len(tailPadding))
	}
	for {
		n, err := r.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
		switch {
		case int64(len(b)) > limit:
			return b, errTooLarge
		case err == io.EOF:
			return b, nil
		case err != nil:
			return b, err
		case len(b) == cap(b):
			b = slices.Grow(b, int(min(int64(len(b)), limit-int64(len(b))+1)))
		}
	}
}
