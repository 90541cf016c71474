package gateway_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
)

// speller writes random requests for testdata/readings.yaml, with some of their parts in unusual ways.
type speller struct {
	*rand.Rand
	// unusual is whether any choice so far was not the one that every client makes.
	unusual bool
	// rarity is how seldom a choice is unusual.
	rarity int
}

// or returns usual, or now and then one of the others.
func (s *speller) or(usual string, others ...string) string {
	if s.IntN(s.rarity) > 0 {
		return usual
	}
	s.unusual = true
	return pick(s.Rand, others...)
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// text returns a value, in which each delimiter is likely.
func (s *speller) text() string {
	text := "v"
	for range s.IntN(4) {
		text += pick(s.Rand, "a", "Z", "7", "é", "😀", " ", "+", "%", "%41", "&", ";", "=", ",", `"`, "'", `\`, "?", "#", "[", "]", ".", "-")
	}
	return text + "w"
}

func (s *speller) escaped(text string) string {
	usual := strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	return s.or(usual, text, url.QueryEscape(text), url.PathEscape(text), "", "%76", usual+"%", usual+"%zz", usual+"%00", usual+"%ff",
		"%EF%BB%BF"+usual, " "+usual, `"`+usual+`"`, usual+"%2Fx", usual+"/x", "..", "%2e", usual+";role=x", usual+"#&note=x")
}

func (s *speller) integer() string {
	usual := fmt.Sprint(1 + s.IntN(99))
	return s.or(usual, usual+".0", usual+"e1", usual+"0E-1", "0."+usual+"e2", usual+"%651", "0"+usual, "+"+usual, " "+usual, "-"+usual, "0x1")
}

func (s *speller) key(name string) string {
	return s.or(name, strings.ToUpper(name), name+" ", " "+name, "+"+name, name+"[]", name+"[0]", name+"[", "["+name+"]", "?"+name, "\ufeff"+name,
		fmt.Sprintf("%%%02x%s", name[0], name[1:]), name+"%00", name+"%zz", name+"\t", "limit", "note", "role", "count", "other")
}

// fields returns names with their values. An integer's is empty.
func (s *speller) fields(integer, text, list string) (fields [][2]string) {
	names := []string{integer, list}
	for range s.IntN(3) {
		names = append(names, list)
	}
	if s.IntN(4) > 0 {
		names = append(names, text)
	}
	names = append(names, s.or("undeclared", integer, text))
	s.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		value := ""
		if name != integer {
			value = s.text()
		}
		fields = append(fields, [2]string{name, value})
	}
	return fields
}

func (s *speller) form(integer, text, list string) string {
	form := s.or("", "&", "?", "\ufeff", strings.Repeat("&", 1000), strings.Repeat("z&", 1000))
	for i, field := range s.fields(integer, text, list) {
		if i > 0 {
			form += s.or("&", ";", "&&", "&amp;")
		}
		value := s.escaped(field[1])
		if field[1] == "" {
			value = s.integer()
		}
		form += s.key(field[0]) + s.or("=", "", "==", "%3D") + value
	}
	return form
}

func (s *speller) json() string {
	quoted := func() string {
		usual, _ := json.Marshal(s.text())
		return s.or(string(usual), `"\ud800"`, `"\u0000"`, "\"\xff\"", `"\ud83d\ude00"`, "null")
	}
	key := func(name string) string {
		return `"` + s.or(name, strings.ToUpper(name), fmt.Sprintf(`\u%04x%s`, name[0], name[1:]), "role", "__proto__", name+`\u0000`) + `":`
	}
	return s.or("", "\ufeff", " ") + "{" + key("role") + quoted() + "," + key("count") + s.integer() + "," + key("other") + quoted() + "," +
		key("label") + "[" + quoted() + "]}" + s.or("", `{"role":"x"}`, "\x00", "\n")
}

func (s *speller) multipart() string {
	const hidden = "--B0UND\r\nContent-Disposition: form-data; name=\"role\"\r\n\r\nx\r\n"
	eol := func() string { return s.or("\r\n", "\n", " \r\n", "\r\n ") }
	body := s.or("", "preamble\r\n", "x"+hidden, "\r\n")
	for _, field := range s.fields("count", "role", "label") {
		name, value := s.key(field[0]), field[1]
		if value == "" {
			value = s.integer()
		}
		quoted, _ := json.Marshal(value)
		label := s.or("", "application/json", "application/json", "text/plain", "text/plain; charset=utf-16", "text/plain; charset=latin1")
		if label == "application/json" {
			value = pick(s.Rand, value, string(quoted), string(quoted)+"  ", "["+string(quoted)+"]")
		}
		body += "--B0UND" + eol() + s.or("Content-Disposition: ", "content-disposition:", "Content-Disposition : ") + "form-data; " +
			s.or(`name="`+name+`"`, "name="+name, `NAME="`+name+`"`, `name="\`+name+`"`, `name="other"; name*=utf-8''`+name, `name="role"; name*=utf-8''other`, `name*0="`+name+`"`) +
			s.or("", `; filename="a"`, `; filename=""`, `; filename*=utf-8''a`, `; x="; name=role"`, "\r\nContent-Disposition: form-data; name=\"role\"") + eol()
		if label != "" {
			body += "Content-Type: " + label + eol()
		}
		body += s.or("", "Content-Transfer-Encoding: base64\r\n", "Content-Transfer-Encoding: quoted-printable\r\n", "X-Other: 1\r\n") + eol() +
			s.or(value, "", "\ufeff"+value, value+"\n"+hidden, value+"\r\n--B0UNDx", value+"\r\n") + eol()
	}
	return body + s.or("--B0UND--\r\n", "--B0UND--", "--B0UND--\r\n"+hidden+"--B0UND--\r\n")
}

func (s *speller) cookies() string {
	cookie := func(name string) string { return s.key(name) + s.or("=", " =", "= ", "") + s.escaped(s.text()) }
	separator := func() string { return s.or("; ", ";", ", ", " ", "\r\nCookie: ", ";\t") }
	return "Cookie: " + cookie(s.or("first", "plan")) + separator() + cookie("plan") + separator() + cookie(s.or("last", "plan")) + "\r\n"
}

// request returns the bytes of a request, and its body's media type.
func (s *speller) request() (request, mediaType string) {
	var body, parameters string
	switch mediaType = pick(s.Rand, "application/json", "application/x-www-form-urlencoded", "multipart/form-data"); mediaType {
	case "application/json":
		body = s.json()
	case "multipart/form-data":
		body, parameters = s.multipart(), s.or("; boundary=B0UND", `;BOUNDARY="B0UND"`, "; boundary=x; boundary*=utf-8''B0UND", `; a="boundary=x"; boundary=B0UND`)
	default:
		body = s.form("count", "role", "label")
	}
	tenant := func() string {
		return s.or("X-Tenant", "x-tenant", "X_Tenant") + ": " + s.text() + s.or("", " ", "\r\n x", "\xff") + "\r\n"
	}
	name := s.text()
	s.unusual = s.unusual || strings.Contains(name, `\.`) // which may hide a dot segment
	head := "POST /things/" + s.escaped(name) + "?" + s.form("limit", "note", "tag") + " HTTP/1.1\r\nHost: gateway\r\n" +
		tenant() + s.or("", "X-Tenant: x\r\n", "X-Tenant:\r\n", "Connection: X-Other\r\n") + s.cookies() +
		"Content-Type: " + s.or(mediaType, strings.ToUpper(mediaType)) + parameters + s.or("", "; charset=utf-8", "; charset=latin1", ";", "; charset=utf-16; x") + "\r\n"
	if s.IntN(4) == 0 {
		return head + "Transfer-Encoding: chunked\r\n\r\n" + chunked(body, ""), mediaType
	}
	return head + fmt.Sprint("Content-Length: ", len(body), "\r\n\r\n", body), mediaType
}
