package wire

import (
	"encoding/binary"
	"unsafe"
)

// This is the only file of the runtime that uses unsafe. FuzzDecoder and FuzzEncoder cover it.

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

func sixteenAt(b []byte, i int) *[16]byte { return (*[16]byte)(address(b, i, 16)) }
func eightAt(b []byte, i int) *[8]byte    { return (*[8]byte)(address(b, i, 8)) }
func fourAt(b []byte, i int) *[4]byte     { return (*[4]byte)(address(b, i, 4)) }
func oneAt(b []byte, i int) *byte         { return (*byte)(address(b, i, 1)) }

func load(b []byte, i int) uint64     { return binary.LittleEndian.Uint64(eightAt(b, i)[:]) }
func store(b []byte, i int, w uint64) { binary.LittleEndian.PutUint64(eightAt(b, i)[:], w) }

// sizeOf is a constant in each instance, unlike a size from reflect.
func sizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }

// pointer is the address of a value whose type a [codec] knows. Every access through it has that type, or that of a part
// with the same layout, so the collector sees each store. Offsets and sizes come from reflect.
type pointer struct{ address unsafe.Pointer }

func pointerTo[T any](p *T) pointer { return pointer{unsafe.Pointer(p)} }

// at returns the address of a field or an item.
func (p pointer) at(offset uintptr) pointer { return pointer{unsafe.Add(p.address, offset)} }

func (p pointer) isNil() bool { return p.address == nil }

// flagAt and pointerAt return a field. They are smaller to inline than the same with as.
func (p pointer) flagAt(offset uintptr) bool       { return *(*bool)(unsafe.Add(p.address, offset)) }
func (p pointer) pointerAt(offset uintptr) pointer { return *(*pointer)(unsafe.Add(p.address, offset)) }

// as returns p with its type.
func as[T any](p pointer) *T { return (*T)(p.address) }

// sliceAt returns the items that start at p.
func sliceAt[T any](p pointer, count int) []T { return unsafe.Slice(as[T](p), count) }

// sliceHeader is the layout of a slice of any type.
type sliceHeader struct {
	items            pointer
	length, capacity int
}

// interfaceHeader is the layout of an interface value. TestLayouts compares these with the compiler's.
type interfaceHeader struct{ dynamicType, value pointer }

func headerOf(v any) interfaceHeader { return *as[interfaceHeader](pointerTo(&v)) }

// like returns p with the type of example, which is a pointer too.
func (p pointer) like(example any) any {
	as[interfaceHeader](pointerTo(&example)).value = p
	return example
}

// mapLength returns the length of the map at p, whatever the type of its values.
func mapLength(p pointer) int { return len(*as[map[string]struct{}](p)) }

// hash is for the address of a type, which never moves.
func (p pointer) hash() uintptr { return uintptr(p.address) >> 5 }
