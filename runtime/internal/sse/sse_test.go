package sse

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

// readAll returns the events that have data, and the error that ends them.
func readAll(r io.Reader, limit int64) (events []Event, err error) {
	for reader := NewReader(r, limit); ; {
		e, err := reader.Event()
		if err != nil {
			return events, err
		}
		if e.Data != nil {
			e.Data = bytes.Clone(e.Data)
			events = append(events, e)
		}
	}
}

func TestReader(t *testing.T) {
	for stream, want := range map[string]string{
		"\ufeffdata:a\r\ndata:  b\r\n\r\n":                  `[  0 "a\n b"] EOF`,
		"event: x\rid: 1\rretry: 5\rother: y\rdata\r\r":     `[x 1 5 ""] EOF`,
		": comment\n\nid: a\x00\nretry: -1\ndata: a:b\n\n:": `[  0 "a:b"] EOF`,
		"data: 12345678\n\n":                                `[  0 "12345678"] EOF`,
		"data: 1234\ndata: 5678\n\n":                        ErrTooLarge.Error(),
		"data: " + strings.Repeat("x", 9):                   ErrTooLarge.Error(),
		"data: cut\n":                                       "unexpected EOF",
	} {
		events, err := readAll(strings.NewReader(stream), 8)
		got := ""
		for _, e := range events {
			got += fmt.Sprintf("[%s %s %d %q] ", e.Name, e.ID, e.Retry, e.Data)
		}
		got += err.Error()
		if got != want {
			t.Errorf("%q: got %s, want %s", stream, got, want)
		}
	}
}

// How a stream is cut into reads changes nothing, and what is read can be written and read again.
func FuzzReader(f *testing.F) {
	f.Add([]byte("id: 1\r\nevent: a\rdata: b\ndata\n\n: c\n\ndata: d"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		events, err := readAll(bytes.NewReader(stream), 100)
		slow, slowErr := readAll(iotest.OneByteReader(bytes.NewReader(stream)), 100)
		if !reflect.DeepEqual(events, slow) || !errors.Is(err, slowErr) {
			t.Fatalf("%v, %v at once but %v, %v byte by byte", events, err, slow, slowErr)
		}
		var written []byte
		for _, e := range events {
			written, err = e.Append(written)
			if err != nil {
				return
			}
		}
		if again, _ := readAll(bytes.NewReader(written), 200); !reflect.DeepEqual(events, again) {
			t.Fatalf("%v comes back as %v", events, again)
		}
	})
}
