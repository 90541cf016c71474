package workload

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// invention makes the bodies of shapes.yaml.
type invention struct{ *rand.Rand }

func several(count int, each func(i int) string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = each(i)
	}
	return strings.Join(entries, ",")
}

func (r invention) pick(choices string) string {
	list := strings.Fields(choices)
	return list[r.IntN(len(list))]
}

func (r invention) phrase(words, between string, count int) string {
	picked := make([]string, count)
	for i := range picked {
		picked[i] = r.pick(words)
	}
	return strings.Join(picked, between)
}

func (r invention) words(count int) string {
	return r.phrase("harbour ledger quiet north parcel window copper signal morning archive of the late draft meadow", " ", count)
}

func (r invention) flag() bool { return r.IntN(2) == 0 }

func (r invention) payments() string {
	return `{"payments":[` + several(40, func(int) string {
		common := fmt.Sprintf(`{"amount":%d,"memo":%q,`, 1+r.IntN(90000), r.words(3))
		switch r.IntN(3) {
		case 0:
			return common + fmt.Sprintf(`"last4":"%04d","expiry":"2029-%02d"}`, r.IntN(10000), 1+r.IntN(12))
		case 1:
			return common + fmt.Sprintf(`"account":"XX%020d","instant":%t}`, r.Int64(), r.flag())
		}
		return common + fmt.Sprintf(`"voucher":"GIFT-%06d"}`, r.IntN(1000000))
	}) + "]}"
}

func (r invention) filter() string {
	comparisonOr := func(other func() string) func(int) string {
		return func(int) string {
			if r.flag() {
				return other()
			}
			value := []string{strconv.Quote(r.words(1)), strconv.Itoa(r.IntN(5000)), strconv.FormatBool(r.flag())}[r.IntN(3)]
			return fmt.Sprintf(`{"field":%q,"operator":%q,"value":%s}`, r.words(1), r.pick("eq ne lt gt"), value)
		}
	}
	presence := func() string { return fmt.Sprintf(`{"has":%q}`, r.words(1)) }
	disjunction := func() string { return `{"some":[` + several(2+r.IntN(4), comparisonOr(presence)) + "]}" }
	return `{"all":[` + several(20, comparisonOr(disjunction)) + "]}"
}

func (r invention) staff() string {
	return `{"employees":[` + several(30, func(int) string {
		return fmt.Sprintf(`{"id":%d,"updatedAt":"2026-%02d-%02dT%02d:%02d:%02d.%03dZ","givenName":%q,"familyName":%q,"grade":%d,"remote":%t}`,
			1+r.IntN(1e7), 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60), r.IntN(60), r.IntN(1000), r.words(1), r.words(1), 1+r.IntN(12), r.flag())
	}) + "]}"
}

func (r invention) folder(depth int) string {
	own := fmt.Sprintf(`{"name":%q,"size":%d`, r.words(2), r.IntN(1<<24))
	if depth == 0 {
		return own + "}"
	}
	return own + `,"children":[` + several(2+r.IntN(3), func(int) string { return r.folder(depth - 1) }) + "]}"
}

func (r invention) readings() string {
	times := several(500, func(i int) string { return strconv.Itoa(1790000000 + 60*i + r.IntN(5)) })
	values := several(500, func(int) string { return fmt.Sprint(float64(r.IntN(12000)-4000) / 100) })
	return `{"times":[` + times + `],"values":[` + values + "]}"
}

func (r invention) embedding() string {
	return `{"vector":[` + several(768, func(int) string { return fmt.Sprint(r.NormFloat64() / 20) }) + "]}"
}

func (r invention) counters() string {
	return `{"counts":{` + several(200, func(i int) string { return fmt.Sprintf(`"%s.%d":%d`, r.words(1), i, r.IntN(100000)) }) + "}}"
}

func (r invention) inventory() string {
	return `{"stock":{` + several(60, func(i int) string {
		return fmt.Sprintf(`"item-%05d":{"shelf":"%s-%d","count":%d}`, 37*i, r.pick("A B C D"), r.IntN(40), r.IntN(900))
	}) + "}}"
}

func (r invention) profile() string {
	_, schema, _ := strings.Cut(string(Contract("shapes")), "\n    Profile:")
	var members []string
	for i, property := range regexp.MustCompile(`(\w+): \{type: (\w+)`).FindAllStringSubmatch(schema, -1) {
		values := map[string]string{"string": strconv.Quote(r.words(2)), "integer": strconv.Itoa(r.IntN(10000)), "boolean": strconv.FormatBool(r.flag())}
		if i == 0 || r.IntN(5) > 0 {
			members = append(members, strconv.Quote(property[1])+":"+values[property[2]])
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (r invention) article() string {
	scripts := []func() string{
		func() string {
			return r.phrase("港 の 朝 は 静か で 荷物 が 届く 倉庫 、 記録 を 残す 。", "", 80)
		},
		func() string {
			return r.phrase("утром в гавани тихо и посылки приходят на склад ведётся запись", " ", 45)
		},
		func() string {
			return r.phrase("το πρωί λιμάνι είναι ήσυχο και δέματα φτάνουν 📦 2027", " ", 45)
		},
	}
	return `{"title":"港の記録","paragraphs":[` + several(15, func(i int) string { return `"` + scripts[i%len(scripts)]() + `"` }) + "]}"
}

func (r invention) log() string {
	return `{"entries":[` + several(50, func(i int) string {
		return fmt.Sprintf(`{"sequence":%d,"source":%q,"message":%q,"retried":%t}`, 880000+i, r.words(1), r.words(3+r.IntN(8)), r.flag())
	}) + "]}"
}

func (r invention) cluster() string {
	keys := strings.Fields("app tier zone owner release")
	return `{"machines":[` + several(30, func(i int) string {
		labels := several(1+r.IntN(4), func(i int) string { return fmt.Sprintf("%q:%q", keys[i], r.words(1)) })
		return fmt.Sprintf(`{"id":%d,"name":"%s-%d","labels":{%s},"cores":%d,"ready":%t}`, 1+r.IntN(1e6), r.words(1), i, labels, 1<<r.IntN(7), r.flag())
	}) + "]}"
}
