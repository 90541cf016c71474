package wire

import "unsafe"

// This is the only file of charter that uses unsafe. FuzzDecoder and FuzzEncoder
// cover it, and docs/speed.md says what it gains.

// frozen returns b as a string. Nothing may write to b again.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// view returns the bytes of s, which must only be read.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// expect sets at without the collector's write barrier, which it would otherwise
// pass for every value. No barrier is needed: the Decoder's root, or a generated
// table, keeps every node alive for as long as at can point to it.
func (d *Decoder) expect(n *node) { *(*uintptr)(unsafe.Pointer(&d.at)) = uintptr(unsafe.Pointer(n)) }
