package wire

import (
	"encoding/binary"
	"unsafe"
)

// This is the only file of charter that uses unsafe. FuzzDecoder and FuzzEncoder
// cover it, and docs/speed.md says what it gains.

// frozen returns b[i:i+length] as a string. Nothing may write there again, and b must not end there.
func frozen(b []byte, i, length int) string {
	return unsafe.String((*byte)(address(b, i, length+1)), length)
}

// address returns where b[i:i+size] begins. Each caller has just compared that
// range with len(b), which the compiler does not see and would do twice more.
// A build with the race detector or the tag checked does check.
func address(b []byte, i, size int) unsafe.Pointer {
	if checked {
		_, _ = b[i], b[i+size-1]
	}
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
}

func eight(b []byte, i int) *[8]byte { return (*[8]byte)(address(b, i, 8)) }
func four(b []byte, i int) *[4]byte  { return (*[4]byte)(address(b, i, 4)) }
func one(b []byte, i int) *byte      { return (*byte)(address(b, i, 1)) }

func load(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(eight(b, i)[:]) }
func store(b []byte, i int, w uint64) { binary.LittleEndian.PutUint64(eight(b, i)[:], w) }
