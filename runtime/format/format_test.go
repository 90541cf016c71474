package format

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

type texts = []string

var cases = map[string]struct{ valid, invalid texts }{
	"byte":      {texts{"", "QQ==", "QUI=", "QUJD+/+/"}, texts{"QQ", "Q===", "QQ==QQ==", "QUJD\n", "-_-_"}},
	"date":      {texts{"2024-02-29", "2000-02-29", "0000-01-01"}, texts{"1900-02-29", "2024-04-31", "2024-13-01", "2024-00-01", "20x4-01-01", "2024-1-01"}},
	"date-time": {texts{"2031-05-04t10:00:00.5z", "2016-12-31T18:59:60-05:00"}, texts{"2031-05-04 10:00:00Z", "2031-05-04T10:00:00", "2031-05-04T10:00:00.Z", "2031-05-04T10:00:60Z"}},
	"duration":  {texts{"P3W", "P1M2DT3M4S"}, texts{"P1DT", "P1Y1D", "PT1.5S", "P1W1D"}},
	"email": {
		texts{"a.b+c@d-e.example", `"a\"@"@b`, "a@[ipv6:::1]", "a@[10.0.0.1]"},
		texts{"a", "a@", "a.@b", "a@b.", "a@-b", "a@b@c", `"a"b@c`, "\"\n\"@b", "é@b", "a@[::1]", "a@" + strings.Repeat("b", 64)},
	},
	"hostname":  {texts{"db-1.example", "ab--c", "xn--mnchen-3ya.example"}, texts{"a_b", "a..b", "a.", "münchen", "xn--a", "xn--999999999999999999a"}},
	"idn-email": {texts{"zoë@münchen.example"}, texts{"zoë", "zoë@-é"}},
	"idn-hostname": {
		texts{"münchen.Example", "例え。テスト", "שלום.example", strings.Repeat("a", 55) + "ü"},
		texts{"mÜnchen", "ａbc", "ab--c", "a☃", "שלום.1a", strings.Repeat("a", 56) + "ü"},
	},
	"ipv4":                  {texts{"0.0.0.0", "255.25.2.199"}, texts{"1.2.3", "1.2.3.4.", "1.2.3.256", "1.2.3.04"}},
	"ipv6":                  {texts{"::", "1::", "1:2:3:4:5:6:7:8", "::ffff:1.2.3.4"}, texts{":::", "1::2::3", "1.2.3.4::", "1:2:3:4::5:6:7:8", "fe80::1%eth0"}},
	"iri":                   {texts{"https://例え.example/é?\ue000"}, texts{"/é", "https://a/\ue000"}},
	"iri-reference":         {texts{"/é#é"}, texts{"é:a", "é é"}},
	"json-pointer":          {texts{"", "/", "/a~0~1"}, texts{"a", "/~", "/~2"}},
	"regex":                 {texts{`^(?<a>\d)+$`}, texts{"(", "(?i)a"}},
	"relative-json-pointer": {texts{"0", "12#", "1/a"}, texts{"", "01", "1a"}},
	"time":                  {texts{"23:59:59.999+23:59", "00:59:60+01:00"}, texts{"24:00:00Z", "10:00:00+0100"}},
	"uri":                   {texts{"a:", "https://u:p@[::1]:80/a%20b?c=/?#d", "x://[v1.a]"}, texts{"", ":a", "/a", "a:b c", "a:b#c#d", "a://b:c", "a://[::1]x", "a:%2"}},
	"uri-reference":         {texts{"", "../a:b", "//a", "?a:b"}, texts{"a_:b", "é", "/a[1]"}},
	"uri-template":          {texts{"/a{/b*}{?c.d:12,e}"}, texts{"{a", "a}", "{a:0}", "{a:1*}", "{a-b}"}},
	"uuid":                  {texts{"f81D4FAE-7dec-11d0-a765-00a0c91e6bf6"}, texts{"f81d4fae7dec11d0a76500a0c91e6bf6", "g81d4fae-7dec-11d0-a765-00a0c91e6bf6", "f81d4fae-7dec-11d0-a765-00a0c91e6bf-"}},
}

func TestFormats(t *testing.T) {
	for name := range checks {
		c, check := cases[name], Lookup(name)
		if len(c.valid) == 0 || len(c.invalid) == 0 {
			t.Errorf("%s has no cases", name)
		}
		for i, text := range append(c.valid, c.invalid...) {
			data := []byte(text)
			if want := i < len(c.valid); check(data) != want {
				t.Errorf("%s: %q: want %t", name, text, want)
			}
			if name != "regex" && testing.AllocsPerRun(10, func() { check(data) }) > 0 {
				t.Errorf("%s: %q allocates", name, text)
			}
		}
	}
	if Lookup("password") != nil {
		t.Error("an unknown format has a check")
	}
}

func TestParseDateTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		day := time.Date(0, 1, 1+random.IntN(3_652_425), 0, 0, random.IntN(86_400), random.IntN(2)*random.IntN(1e9),
			time.FixedZone("", 60*random.IntN(2)*(random.IntN(2879)-1439)))
		text := day.Format(time.RFC3339Nano)
		if got, ok := ParseDateTime([]byte(text)); !ok || !got.Equal(day) || got.Format(time.RFC3339Nano) != text {
			t.Fatalf("%s: got %v, %t", text, got, ok)
		}
	}
	if _, ok := ParseDateTime([]byte("2016-12-31T23:59:60Z")); ok {
		t.Error("a leap second became a time.Time")
	}
	text := []byte("2031-05-04T10:00:00+05:30")
	if testing.AllocsPerRun(10, func() { ParseDateTime(text) }) > 0 {
		t.Error("a repeated offset allocates")
	}
}

// FuzzFormats runs every check, and compares those that the standard library has too.
func FuzzFormats(f *testing.F) {
	for _, c := range cases {
		for _, text := range append(c.valid, c.invalid...) {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		addr, _ := netip.ParseAddr(text)
		_, dateErr := time.Parse(time.DateOnly, text)
		_, byteErr := base64.StdEncoding.DecodeString(text)
		raw, _ := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
		wants := map[string]bool{
			"ipv4": addr.Is4(),
			"ipv6": addr.Is6() && addr.Zone() == "",
			"date": dateErr == nil,
			"byte": byteErr == nil && !strings.ContainsAny(text, "\r\n"),
			"uuid": len(raw) == 16 && strings.EqualFold(text, fmt.Sprintf("%x-%x-%x-%x-%x", raw[:4], raw[4:6], raw[6:8], raw[8:10], raw[10:])),
		}
		for name, check := range checks {
			got := check([]byte(text))
			if want, known := wants[name]; known && got != want {
				t.Errorf("%s: %q: got %t", name, text, got)
			}
		}
		if id, ok := ParseUUID([]byte(text)); ok && string(id[:]) != string(raw) {
			t.Errorf("%q: got %x", text, id)
		}
		if got, ok := ParseDateTime([]byte(text)); ok {
			if want, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err != nil || !got.Equal(want) {
				t.Errorf("%q: got %v, want %v, %v", text, got, want, err)
			}
		}
	})
}

func BenchmarkHotFormats(b *testing.B) {
	id, at, email := []byte("f81d4fae-7dec-11d0-a765-00a0c91e6bf6"), []byte("2031-05-04T10:00:00Z"), []byte("ines.costa@example.com")
	b.Run("uuid", func(b *testing.B) {
		for b.Loop() {
			ParseUUID(id)
		}
	})
	b.Run("date-time", func(b *testing.B) {
		for b.Loop() {
			ParseDateTime(at)
		}
	})
	b.Run("email", func(b *testing.B) {
		for b.Loop() {
			isEmail(email)
		}
	})
}
