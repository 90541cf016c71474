package wire

import "unsafe"

// This is the only file of charter that uses unsafe. Each use saves a copy of
// every string that is read or written. FuzzDecoder and FuzzEncoder cover both.

// frozen returns b as a string. Nothing may write to b again.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// view returns the bytes of s, which must only be read.
func view(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
