package formdata

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"mime/multipart"
	"slices"
	"strings"
	"testing"
)

const usualBody = "--b\r\nContent-Disposition: form-data; name=\"title\"\r\n\r\nHoliday\r\n" +
	"--b\r\nContent-Disposition: form-data; name=\"none\"; filename=\"\"\r\nContent-Length: 0\r\n\r\n\r\n" +
	"--b\r\nContent-Type: image/png\r\nContent-Disposition: form-data; name=\"é[0]\"; filename=\"a/b;c.png\"\r\n\r\n\r\n-b\r\n\r\n--b--\r\n"

func describe(p Part) string {
	content, err := io.ReadAll(p)
	p.Reader, p.Header = nil, nil
	return fmt.Sprintf("%#v %q %v", p, content, err)
}

// agreeOn fails unless mime/multipart finds the parts that Split does. It reports whether Split finds any.
func agreeOn(t *testing.T, body, boundary string) bool {
	parts, ok := Split(make([]Part, 0, 4), []byte(body), boundary)
	if !ok {
		return false
	}
	var got, want []string
	for _, p := range parts {
		got = append(got, describe(p))
	}
	for reader := multipart.NewReader(strings.NewReader(body), boundary); ; {
		p, err := Next(reader)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatalf("%q is split, but mime/multipart says: %v", body, err)
		}
		want = append(want, describe(p))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%q\ngot  %s\nwant %s", body, got, want)
	}
	return true
}

func TestSplitAgreesWithTheStandardLibrary(t *testing.T) {
	pieces := []string{
		"", "\r\n", "\n", "\r", " ", "\t", "--b", "\r\n--b", "--", "\r\n--b--", "\r\n\r\n", `"`, `\`, ";", "=", "x", "\x00", "\xff",
		"\r\nContent-Type: a/b", `; filename="c"`, "\r\nContent-Disposition: form-data; name=\"d\"", "\r\nContent-Transfer-Encoding: base64",
	}
	random, split := rand.New(rand.NewPCG(1, 0)), 0
	for range 30000 {
		body := usualBody
		for range 1 + random.IntN(2) {
			at := random.IntN(len(body) + 1)
			body = body[:at] + pieces[random.IntN(len(pieces))] + body[min(at+random.IntN(2)*random.IntN(12), len(body)):]
		}
		if agreeOn(t, body, "b") {
			split++
		}
	}
	if !agreeOn(t, usualBody, "b") || split < 1000 {
		t.Errorf("only %d bodies were split", split)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(usualBody, "multipart/form-data; boundary=b")
	f.Fuzz(func(t *testing.T, body, contentType string) {
		_, parameters, _ := mime.ParseMediaType(contentType)
		if got := Boundary(contentType); got != parameters["boundary"] {
			t.Fatalf("the boundary of %q is %q", contentType, got)
		}
		agreeOn(t, body, parameters["boundary"])
	})
}
