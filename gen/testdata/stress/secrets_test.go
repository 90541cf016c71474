package app

import (
	"strings"
	"testing"
)

func TestWriteOnlyPropertiesAreNeverSent(t *testing.T) {
	const secret = `{"name":"ann","pin":"1234"}`
	for key, value := range map[string]string{
		"any": secret, "when": secret, "mixed": secret, "wrapped": secret, "nullable": secret, "spelled": secret,
		"map": `{"a":` + secret + `}`, "matched": `{"a":` + secret + `}`, "both": `{"a":` + secret + `}`,
		"tuple": `["a",` + secret + `]`, "valued": `{"pin":"1234"}`,
	} {
		w := post("/secrets", `{"kids":[{"`+key+`":`+value+`}]}`)
		if w.Code != 200 || !strings.Contains(w.Body.String(), key) || strings.Contains(w.Body.String(), "1234") {
			t.Errorf("%s: got %d %s", key, w.Code, w.Body)
		}
	}
}
