package wire

import (
	"encoding/binary"
	"unsafe"
)

// This is the only file of the runtime that uses unsafe. FuzzDecoder and FuzzEncoder
// cover it, and docs/speed.md says what it gains.

// sharedString returns b[i:i+length] as a string, without a copy. Those bytes must never change
// again, and b must have at least one byte after them.
func sharedString(b []byte, i, length int) string {
	return unsafe.String((*byte)(address(b, i, length+1)), length)
}

// address returns a pointer to b[i:i+size], without bounds checks. Each caller has just compared
// that range with len(b), but the compiler would check it twice more. A build with the race
// detector or the tag "checked" keeps the checks.
func address(b []byte, i, size int) unsafe.Pointer {
	if checked {
		_, _ = b[i], b[i+size-1]
	}
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
}

func eightAt(b []byte, i int) *[8]byte { return (*[8]byte)(address(b, i, 8)) }
func fourAt(b []byte, i int) *[4]byte  { return (*[4]byte)(address(b, i, 4)) }
func oneAt(b []byte, i int) *byte      { return (*byte)(address(b, i, 1)) }

func load(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(eightAt(b, i)[:]) }
func store(b []byte, i int, w uint64) { binary.LittleEndian.PutUint64(eightAt(b, i)[:], w) }

// copyEight copies s[i:i+8] to b[n:]. Converting s for eightAt would add a test for an empty string.
func copyEight(b []byte, n int, s string, i int) {
	if checked {
		_, _, _ = s[i:i+8], b[n], b[n+7]
	}
	*(*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), n)) = *(*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}

// sizeOf is a constant in each instance, unlike a size from reflect.
func sizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }
