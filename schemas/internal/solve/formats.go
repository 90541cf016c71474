package solve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// stringFormat is what is known of a format besides its check.
type stringFormat struct {
	// samples are ordered: realistic, then short, then unusual. A # is replaced by a serial
	// number. A * is replaced by digits and a ~ by labels, as many as the minimum length
	// needs.
	samples []string
	// shape matches every string of the format, and if exact, no other.
	shape string
	exact bool
	// wider are formats that accept all that this one does.
	wider []string
}

const (
	dateShape  = `\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`
	timeShape  = `([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)`
	octetShape = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	countShape = `^(0|[1-9]\d{0,19})$`
)

var (
	emails = []string{"ada#*@example.com", "ada@~example.com", "a@b.test", "Ada.L+x@example.org"}
	hosts  = []string{"api#*.example.com", "~example.com", "a.test", "A-1.test", "test"}
	uris   = []string{"https://example.com/items/#*", "https://example.com", "a:b", "http://example.com/?q=1", "urn:example:#*"}
)

var formats = map[string]stringFormat{
	"byte":                  {samples: []string{"Y2hhcnRlcg==", "", "YQ==", "+/+/"}, shape: `^[A-Za-z0-9+/=]*$`},
	"date":                  {shape: "^" + dateShape + "$"},
	"date-time":             {samples: []string{"2024-03-14T09:26:53.5*+01:00"}, shape: "^" + dateShape + "[Tt]" + timeShape + "$"},
	"time":                  {samples: []string{"09:26:53.5*+01:00"}, shape: "^" + timeShape + "$"},
	"duration":              {samples: []string{"PT#M", "P1D", "P1*Y"}, shape: `^P[0-9YMWDTHS]{2,}$`},
	"email":                 {samples: emails, shape: `.@.`},
	"idn-email":             {samples: append(emails, "é@example.com"), shape: `@`},
	"hostname":              {samples: hosts, shape: `^[A-Za-z0-9.-]+$`},
	"idn-hostname":          {samples: append(hosts, "é.example.com"), shape: `[^]`},
	"ipv4":                  {samples: []string{"192.0.2.#", "203.0.113.255"}, shape: "^" + octetShape + `(\.` + octetShape + "){3}$", exact: true},
	"ipv6":                  {samples: []string{"2001:db8::#", "2001:db8::", "2001:0db8:0000:0000:0000:0000:0000:0001"}, shape: `^[0-9A-Fa-f:.]{2,45}$`},
	"uri":                   {samples: uris, shape: `^[A-Za-z][A-Za-z0-9+.-]*:`, wider: []string{"uri-reference", "iri", "iri-reference"}},
	"uri-reference":         {samples: append(uris, "/items/#*", "a", ""), wider: []string{"iri-reference"}},
	"iri":                   {samples: append(uris, "https://example.com/é"), shape: `^[A-Za-z][A-Za-z0-9+.-]*:`, wider: []string{"iri-reference"}},
	"iri-reference":         {samples: append(uris, "/items/#*", "é", "")},
	"uri-template":          {samples: []string{"https://example.com/items/#*/{id}", "{a}", ""}},
	"json-pointer":          {samples: []string{"/items/#*", "/a", ""}, shape: `^(/|$)`},
	"relative-json-pointer": {samples: []string{"0/items/#*", "0"}, shape: `^\d`},
	"regex":                 {samples: []string{"^[a-z]+#*$", "a", ""}},
	"uuid":                  {samples: []string{"3F2B8C1E-5A47-0D09-0E6B-7C1D2A4F8B30"}, shape: `^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`, exact: true},
	"int64":                 {samples: []string{"#", "0", "-1", "9223372036854775807"}, shape: `^(0|-?[1-9]\d{0,18})$`},
	"uint64":                {samples: []string{"#", "0", "18446744073709551615"}, shape: countShape, wider: []string{Version}},
	Version:                 {samples: []string{"#", "0", "18446744073709551615"}, shape: countShape, wider: []string{"uint64"}},
}

// isChecked reports whether the validator checks the format.
func isChecked(name string) bool {
	_, _, ofIntegers := wire.IntegerFormat(name)
	return ofIntegers || format.Lookup(name) != nil
}

// isStringFormat reports whether the format refuses some strings.
func isStringFormat(name string) bool {
	_, known := formats[name]
	return known || format.Lookup(name) != nil
}

func formatIncludes(outer, inner string) bool {
	return outer == inner || slices.Contains(formats[inner].wider, outer)
}

// format returns the schema that has only that format.
func (sp *Space) format(name string) *model.Schema {
	if sp.formats[name] == nil {
		s := model.Schema{Types: wire.String, Format: name}
		if name == Version {
			s.Format, s.Version = "", true
		}
		sp.formats[name] = sp.Derive(s)
	}
	return sp.formats[name]
}

// formatSamples returns strings of the format, which differ from call to call.
func (s *Solver) formatSamples(name string, length, used int) (samples []string) {
	moment := time.Date(2024, 1, 1, 9, 0, 0, 0, time.UTC).AddDate(0, 0, used*30+s.rand.IntN(30)).Add(time.Duration(s.rand.IntN(30_000)) * time.Second)
	switch name {
	case "uuid":
		samples = append(samples, fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", s.rand.Uint32(), s.rand.IntN(1<<16), s.rand.IntN(1<<12), s.rand.IntN(1<<12), s.rand.Uint64()>>16))
	case "date":
		samples = append(samples, moment.Format(time.DateOnly))
	case "date-time":
		samples = append(samples, moment.Format(time.RFC3339))
	case "time":
		samples = append(samples, moment.Format("15:04:05Z"))
	case "byte":
		if length > 0 || used > 0 {
			samples = append(samples, strings.Repeat("YWJj", (length+3)/4+used))
		}
	}
	for _, sample := range formats[name].samples {
		sample = strings.Replace(sample, "#", strconv.Itoa(used+1), 1)
		missing := max(length+1-len(sample), 0)
		sample = strings.Replace(sample, "*", strings.Repeat("0", missing), 1)
		samples = append(samples, strings.Replace(sample, "~", strings.Repeat("a.", missing/2)+strings.Repeat("a", missing%2), 1))
	}
	return samples
}
