package format

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"testing"
)

// checkBase64 compares with the standard library, which also skips line breaks. It takes b both as text and as data.
func checkBase64(t *testing.T, b []byte) {
	want, err := base64.StdEncoding.AppendDecode(nil, b)
	valid := err == nil && !bytes.ContainsAny(b, "\r\n")
	if got, ok := ParseBase64(b); ok != valid || Lookup("byte")(b) != valid || valid && !bytes.Equal(got, want) {
		t.Fatalf("%q was read as %q, %v", b, got, ok)
	}
	want = base64.StdEncoding.AppendEncode(nil, b)
	got := make([]byte, len(want))
	PutBase64(got, b)
	if !bytes.Equal(got, want) {
		t.Fatalf("%q was written as %q", b, got)
	}
}

func FuzzBase64(f *testing.F) {
	f.Add([]byte("QUI="))
	f.Add(bytes.Repeat([]byte("QUJD+/9z"), 70))
	f.Fuzz(checkBase64)
}

func TestBase64AgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for length := range 210 {
		data := make([]byte, length)
		_, _ = random.Read(data)
		checkBase64(t, data)
		text := base64.StdEncoding.AppendEncode(nil, data)
		checkBase64(t, text)
		for i, was := range text {
			for _, text[i] = range []byte{'=', byte(random.Uint64())} {
				checkBase64(t, text)
			}
			text[i] = was
		}
	}
}

func BenchmarkBase64(b *testing.B) {
	data := make([]byte, 24_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	text := base64.StdEncoding.AppendEncode(nil, data)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"write", func() { PutBase64(text, data) }},
		{"write/standard", func() { base64.StdEncoding.Encode(text, data) }},
		{"read", func() { decodeBase64(data, text) }},
		{"read/standard", func() { _, _ = base64.StdEncoding.Decode(data, text) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
		})
	}
}
