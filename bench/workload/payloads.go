package workload

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// payloads returns the inputs of payloads.yaml. Their names start with "api-".
func payloads() []Input {
	r := invention{rand.New(rand.NewPCG(3, 4))}
	const toggle = `{"enabled":false}`
	echo := func(name, schema, body string) Input {
		return post("api-"+name, "payloads", "/echo/"+schema, schema, body)
	}
	ask := func(name string, kind Kind, m Message) Input {
		return Input{Name: "api-" + name, Contract: "payloads", Kind: kind, Status: 200, Answer: Text(toggle), Messages: []Message{m}}
	}
	plain := func(name, method, target string, headers map[string]string) Input {
		return ask(name, Parameters, Message{Method: method, Target: target, Headers: headers})
	}
	contacts := r.contacts()
	refused := echo("refused", "Contacts", strings.Replace(contacts, `"score":`, `"score":-1000`, 1)).Refused()
	token := ask("token", Form, form("/token", "grant_type=authorization_code&client_id="+r.uuid()+"&code="+r.hex(48)+
		"&redirect_uri=https%3A%2F%2Fapp.example.com%2Fsignin%2Fdone&scope=openid+profile+reports%3Aread"))
	return []Input{
		echo("charge", "Charge", indented(sorted(r.charge()))),
		echo("push", "Push", r.push()),
		echo("chat", "Chat", r.chat()),
		echo("chunk", "Chunk", `{"id":"answer-7Qm2xKd91LpZ","created":1798761234,"choices":[{"index":0,"delta":{"content":" harbour"},"finish_reason":null}]}`),
		echo("deployment", "Deployment", sorted(r.deployment())),
		echo("hits", "Hits", r.hits()),
		echo("metrics", "Metrics", r.metrics()),
		echo("features", "Features", sorted(r.features())),
		echo("records", "Records", r.records()),
		echo("contacts", "Contacts", contacts),
		refused,
		echo("config", "Routing", indented(r.route(4))),
		echo("agenda", "Agenda", r.agenda()),
		echo("spans", "Spans", r.spans()),
		echo("mail", "Mail", r.mail()),
		echo("book", "Book", r.book()),
		echo("product", "Product", r.shuffled([]byte(r.product()))),
		echo("toggle", "Toggle", toggle),
		echo("login", "Login", `{"password": "copper-Meadow-41", "username": "m.okonkwo"}`),
		plain("search", "GET", "/search?q=late+parcel+%22north+quay%22&label=bug&label=help+wanted&since=2026-11-03T08%3A15%3A00Z&radius=2.5", nil),
		plain("bearer", "GET", "/v2/organizations/90417/flags/new-checkout", map[string]string{"Authorization": "Bearer " + r.hex(176)}),
		plain("cookie", "DELETE", "/reports/2026-12-31?ids=31,4159,26535&filter%5Bowner%5D=marta&filter%5Bdraft%5D=true",
			map[string]string{"Idempotency-Key": r.uuid(), "Cookie": "theme=dark; session=" + r.hex(32)}),
		token,
	}
}

// payloadsContract returns payloads.yaml, with an operation that echoes each body.
func payloadsContract() []byte {
	text, seen := file("payloads.yaml"), map[string]bool{"": true}
	for _, r := range payloads() {
		if !seen[r.Schema] {
			content := "{application/json: {schema: {$ref: '#/components/schemas/" + r.Schema + "'}}}"
			text = fmt.Appendf(text, "  %s: {post: {operationId: echo%s, requestBody: {required: true, content: %s}, responses: {'200': {description: Echoed., content: %[3]s}}}}\n",
				r.Messages[0].Target, r.Schema, content)
		}
		seen[r.Schema] = true
	}
	return text
}

func sorted(value string) string { return reordered([]byte(value), slices.Sort) }

func (r invention) hex(digits int) string {
	return r.phrase("0 1 2 3 4 5 6 7 8 9 a b c d e f", "", digits)
}

func (r invention) uuid() string {
	return r.hex(8) + "-" + r.hex(4) + "-4" + r.hex(3) + "-a" + r.hex(3) + "-" + r.hex(12)
}

func (r invention) date() string { return fmt.Sprintf("2026-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)) }

// instant returns a date and a time that ends with suffix.
func (r invention) instant(suffix string) string {
	return fmt.Sprintf("%sT%02d:%02d:%02d%s", r.date(), r.IntN(24), r.IntN(60), r.IntN(60), suffix)
}

func (r invention) labels(keys string) string {
	list := strings.Fields(keys)
	return "{" + several(len(list), func(i int) string { return fmt.Sprintf("%q:%q", list[i], r.words(1)) }) + "}"
}

func (r invention) charge() string {
	const billing = `{"name":"Marta Okonkwo","email":null,"phone":null,` +
		`"address":{"line1":"14 Quay Lane","line2":null,"city":"Northport","state":null,"postal_code":"40217","country":"NO"}}`
	refunds := several(2, func(int) string {
		return fmt.Sprintf(`{"id":"re_%s","amount":%d,"reason":null,"receipt_number":null,"fee":null}`, r.hex(24), r.IntN(900))
	})
	return fmt.Sprintf(`{"id":"ch_%s","object":"charge","amount":12950,"amount_refunded":700,"application":null,"application_fee":null,"currency":"eur",`+
		`"status":"succeeded","created":1798761234,"paid":true,"disputed":false,"description":%q,"failure_code":null,"failure_message":null,`+
		`"receipt_email":null,"receipt_number":null,"statement_text":null,"transfer_group":null,"on_behalf_of":"acct_%s","metadata":%s,"refunds":[%s],`+
		`"customer":{"id":"cus_%s","balance":0,"delinquent":false,"default_source":null,"discount":null,"locales":[],"shipping":%s},"billing_details":%[7]s}`,
		r.hex(24), r.words(4), r.hex(16), r.labels("order_id channel"), refunds, r.hex(14), billing)
}

func (r invention) push() string {
	const site, api = "https://code.example.com/northport/parcel-ledger", "https://api.code.example.com/repos/northport/parcel-ledger"
	account := func(login string) string {
		return fmt.Sprintf(`{"login":%q,"id":%d,"node_id":%q,"avatar_url":"https://avatars.example.com/u/%[2]d?v=4",`+
			`"followers_url":"https://api.code.example.com/users/%[1]s/followers","starred_url":"https://api.code.example.com/users/%[1]s/starred{/owner}{/repo}",`+
			`"type":"User","site_admin":false}`, login, r.IntN(1e7), r.hex(20))
	}
	commits := several(4, func(int) string {
		return fmt.Sprintf(`{"id":%q,"distinct":true,"message":"%s\n\n%s","timestamp":%q,"url":"%s/commit/%[1]s","added":[],"modified":["internal/%[6]s/%[7]s.go","go.sum"]}`,
			r.hex(40), r.words(5), r.words(20), r.instant("+01:00"), site, r.words(1), r.words(1))
	})
	return fmt.Sprintf(`{"ref":"refs/heads/main","before":%q,"after":%q,"repository":{"id":48121907,"full_name":"northport/parcel-ledger","private":false,"owner":%s,`+
		`"html_url":%q,"branches_url":"%s/branches{/branch}","contents_url":"%[5]s/contents/{+path}","issues_url":"%[5]s/issues{/number}",`+
		`"hooks_url":"%[5]s/hooks","releases_url":"%[5]s/releases{/id}","topics":["go","shipping"]},"sender":%s,"forced":false,`+
		`"compare":"%[4]s/compare/%.12[1]s...%.12[2]s","commits":[%[7]s]}`, r.hex(40), r.hex(40), account("northport"), site, api, account("mokonkwo"), commits)
}

func (r invention) chat() string {
	messages := several(9, func(i int) string {
		switch i % 4 {
		case 1:
			return fmt.Sprintf(`{"role":"user","content":[{"type":"text","text":%q},{"type":"image","url":"https://files.example.com/%s.png","detail":"auto"}]}`, r.words(25), r.hex(32))
		case 3:
			return fmt.Sprintf(`{"role":"user","content":%q}`, r.words(12))
		}
		return fmt.Sprintf(`{"role":"assistant","content":"%s:\n\n1. **%s** — %s\n2. \"%s\""}`, r.words(30), r.words(2), r.words(40), r.words(20))
	})
	return `{"model":"harbour-large","messages":[` + messages + `],"temperature":0.7,"max_tokens":null,"stream":true,"tools":[{"name":"find_parcel",` +
		`"parameters":{"type":"object","properties":{"number":{"type":"string"},"days":{"type":"integer"}},"required":["number"]}}]}`
}

func (r invention) deployment() string {
	labels := r.labels("app.example.io/name app.example.io/part-of tier release")
	containers := several(3, func(i int) string {
		env := several(6, func(int) string {
			return fmt.Sprintf(`{"name":%q,"value":%q}`, strings.ToUpper(r.phrase("db log http cache host level port", "_", 2)), r.words(1))
		})
		return fmt.Sprintf(`{"name":%q,"image":"registry.example.com/%[1]s@sha256:%s","args":["--listen=:8080","--verbose"],"ports":[{"port":%d,"protocol":"TCP"},{"port":"metrics"}],`+
			`"env":[%s],"resources":{"requests":{"cpu":"250m","memory":"128Mi"},"limits":{"memory":"512Mi"}}}`, r.words(1), r.hex(64), 8080+i, env)
	})
	return fmt.Sprintf(`{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"ledger","namespace":"billing","uid":%q,"creationTimestamp":%q,"labels":%s,"annotations":%s},`+
		`"spec":{"replicas":3,"selector":{"matchLabels":%[3]s},"template":{"metadata":{"labels":%[3]s},"containers":[%[5]s]}}}`,
		r.uuid(), r.instant("Z"), labels, r.labels("deployment.example.io/revision owner"), containers)
}

func (r invention) hits() string {
	return `{"took":14,"timed_out":false,"total":18342,"hits":[` + several(20, func(int) string {
		return fmt.Sprintf(`{"_id":%q,"_score":%v,"_source":{"published":%q,"title":%q,"tags":[%q,%q],"price":%.2f},"highlight":{"title":["%s <em>parcel</em>"],"body":[%q,%q]}}`,
			r.hex(20), 20*r.Float32(), r.date(), r.words(6), r.words(1), r.words(1), 300*r.Float64(), r.words(3), r.words(14), r.words(14))
	}) + "]}"
}

func (r invention) metrics() string {
	return `{"series":[` + several(25, func(i int) string {
		points := several(30, func(j int) string {
			return fmt.Sprintf(`{"timestamp":%d,"value":%.*f}`, 1798761000+10*j, 2*(i%4), 500*r.Float64())
		})
		return fmt.Sprintf(`{"metric":"service.%s.%s","type":"gauge","tags":["env:production","host:web-%d"],"points":[%s]}`, r.words(1), r.words(1), i, points)
	}) + "]}"
}

func (r invention) features() string {
	position := func(int) string { return fmt.Sprintf("[%.6f,%.6f]", -9+r.Float64(), 53+r.Float64()) }
	return `{"type":"FeatureCollection","features":[` + several(30, func(i int) string {
		geometry := `{"type":"Point","coordinates":` + position(0) + "}"
		if r.flag() {
			geometry = `{"type":"Polygon","coordinates":[[` + several(5+r.IntN(60), position) + "]]}"
		}
		return fmt.Sprintf(`{"id":%d,"geometry":%s,"properties":%s}`, i, geometry, r.labels("name use"))
	}) + "]}"
}

func (r invention) records() string {
	return `{"records":[` + several(60, func(i int) string {
		stack := ""
		if i%10 == 0 {
			stack = `,"stack":"` + strings.Repeat(`\tat Ledger.Store.Save(C:\\build\\ledger\\Store.cs:214)\r\n`, 8) + `"`
		}
		return fmt.Sprintf(`{"level":%q,"time":%q,"message":"\u001b[32mGET\u001b[0m \"/parcels?id=%d\u0026full=1\" %s","fields":{"status":200,"took":%.3f,"peer":"10.4.0.%d"}%s}`,
			r.pick("info info info warn error"), r.instant(fmt.Sprintf(".%06dZ", r.IntN(1e6))), r.IntN(1e5), r.words(4), r.Float64(), r.IntN(255), stack)
	}) + "]}"
}

func (r invention) contacts() string {
	return `{"data":[` + several(50, func(int) string {
		return fmt.Sprintf(`{"id":%q,"email":"%s.%s@example.org","first_name":%q,"status":%q,"created_at":%q,"birthday":%s,"score":%d}`,
			r.uuid(), r.words(1), r.words(1), r.words(1), r.pick("subscribed subscribed bounced archived"), r.instant("Z"), r.pick(`null null "1988-04-17"`), r.IntN(101))
	}) + `],"has_more":true,"next_cursor":"` + r.hex(44) + `"}`
}

func (r invention) route(depth int) string {
	own := fmt.Sprintf(`{"match":%s,"receiver":%q`, r.labels("severity team"), r.words(1))
	if r.flag() {
		own += fmt.Sprintf(`,"delivery":{"retry":{"backoff":{"first":"250ms","factor":1.5,"jitter":true},"attempts":%d},"timeout":"30s"}`, r.IntN(10))
	}
	if depth == 0 {
		return own + "}"
	}
	return own + `,"routes":[` + several(1+r.IntN(3), func(int) string { return r.route(depth - 1) }) + "]}"
}

// agenda is as Python writes JSON: with a space after each colon and comma, and only ASCII.
func (r invention) agenda() string {
	moment := func() string {
		return fmt.Sprintf(`{"dateTime":%q,"timeZone":"Europe/Zurich"}`, r.instant("+02:00"))
	}
	return strings.NewReplacer(`":`, `": `, ",", ", ").Replace(`{"items":[` + several(25, func(int) string {
		attendees := several(r.IntN(5), func(int) string {
			return `{"name":"` + r.pick(`J\u00fcrgen Zo\u00eb Marta \u0141ucja \u5065\u592a`) + `"}`
		})
		return fmt.Sprintf(`{"summary":"%s","start":%s,"end":%s,"attendees":[%s]}`, r.phrase(`R\u00e9union \u00fcber Budget Quartal \ud83c\udf89 caf\u00e9`, " ", 4), moment(), moment(), attendees)
	}) + "]}")
}

func (r invention) spans() string {
	trace := r.hex(32)
	return `{"spans":[` + several(40, func(int) string {
		start := 1798761234e9 + r.Int64N(1e9)
		return fmt.Sprintf(`{"traceId":%q,"spanId":%q,"name":%q,"startNanos":%d,"endNanos":%d,"attributes":[{"key":"http.route","value":{"stringValue":"/%s/{id}"}},`+
			`{"key":"http.status","value":{"intValue":200}},{"key":"cache.hit","value":{"boolValue":%t}}]}`, trace, r.hex(16), r.words(2), start, start+r.Int64N(1e8), r.words(1), r.flag())
	}) + "]}"
}

func (r invention) mail() string {
	rows := several(20, func(int) string { return `<tr><td style=\"padding:8px\">` + r.words(8) + `</td></tr>\n` })
	return fmt.Sprintf(`{"from":"billing@example.com","to":["marta@example.org","accounts@example.org"],"subject":%q,"html":"<table>%s</table>","attachments":[{"filename":"invoice.txt","content":%q}]}`,
		r.words(6), rows, base64.StdEncoding.EncodeToString([]byte(r.words(4000))))
}

func (r invention) book() string {
	level := func(int) string { return fmt.Sprintf(`["%.2f","%.8f"]`, 41000+100*r.Float64(), r.ExpFloat64()) }
	return `{"sequence":88213409127,"symbol":"COPPER-EUR","bids":[` + several(100, level) + `],"asks":[` + several(100, level) + "]}"
}

func (r invention) product() string {
	return `{"title":"Harbour jacket","vendor":"Northport","variants":[` + several(18, func(i int) string {
		return fmt.Sprintf(`{"id":%d,"sku":"HJ-%04d","barcode":null,"price":%d.95,"taxable":true,"grams":%d,"options":[%q,%q]}`,
			44810023400+int64(i), r.IntN(1e4), 60+r.IntN(40), 400+r.IntN(300), r.pick("S M L XL"), r.pick("navy olive rust"))
	}) + "]}"
}
