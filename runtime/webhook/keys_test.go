package webhook_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charter/charter/runtime/webhook"
)

var encode, body = base64.StdEncoding.EncodeToString, []byte(`{"a":1}`)

func keysOf(t testing.TB, texts ...string) *webhook.Keys {
	t.Helper()
	keys, err := webhook.ParseKeys(texts...)
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

func signed(t testing.TB, keys *webhook.Keys, id string) *http.Request {
	t.Helper()
	r := httptest.NewRequest(http.MethodPost, "/", nil)
	r.Header.Set("webhook-id", id)
	if err := keys.Sign(r, body); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	secret := webhook.NewSecret()
	r := signed(t, keysOf(t, secret), "")
	for _, text := range []string{secret + "\r\n", strings.TrimPrefix(secret, "whsec_"), strings.TrimRight(secret, "=")} {
		if err := keysOf(t, "", text).Verify(r, body); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestBadKeysAreRefusedAndNotShown(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                 "there is no webhook key",
		"whsec_":                            "key 2 has 0 bytes",
		"whsec_SECRETSECRET":                "key 2 has 9 bytes",
		"whsec_SECRET!":                     "key 2 is not base64",
		"SECRET_" + strings.Repeat("A", 32): "key 2 is not base64",
		"whpk_SECRET":                       "a public key needs 32",
		"whsk_SECRET":                       "a private key needs 32 or 64",
		"whsk_" + encode(make([]byte, 64)):  "its own public key",
	} {
		if _, err := webhook.ParseKeys("", text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %v", text, err)
		}
	}
	keys := keysOf(t, encode([]byte(strings.Repeat("Z", 32))))
	if printed := fmt.Sprintf("%+v %#v", keys, keys); strings.Contains(printed, "90 90") || strings.Contains(printed, "0x5a, ") {
		t.Error(printed)
	}
	r := signed(t, keys, "")
	if empty := new(webhook.Keys); empty.Verify(r, body) == nil || empty.Sign(r, body) == nil {
		t.Error("the zero Keys sign or verify")
	}
}

func TestEd25519SignsWhatTheSpecificationSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seed := []byte(strings.Repeat("s", ed25519.SeedSize))
		private := ed25519.NewKeyFromSeed(seed)
		want := "v1a," + encode(ed25519.Sign(private, []byte(`msg_1.946684800.{"a":1}`)))
		for _, raw := range [][]byte{seed, private} {
			r := signed(t, keysOf(t, "whsk_"+encode(raw)), "msg_1")
			if got := r.Header.Get("webhook-signature"); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		// Anyone could sign if a public key counted as a secret.
		public := encode(private[ed25519.SeedSize:])
		if keysOf(t, "whpk_"+public).Verify(signed(t, keysOf(t, "whsec_"+public), ""), body) == nil {
			t.Error("a public key verifies an HMAC")
		}
	})
}

func TestTheWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keys := keysOf(t, webhook.NewSecret())
		keys.Window = time.Minute
		r := signed(t, keys, "")
		time.Sleep(time.Minute)
		if err := keys.Verify(r, body); err != nil {
			t.Error(err)
		}
		time.Sleep(time.Second)
		if keys.Verify(r, body) == nil {
			t.Error("a message is accepted after the window")
		}
	})
}

func TestListsOfSignatures(t *testing.T) {
	keys := keysOf(t, webhook.NewSecret())
	r := signed(t, keys, "")
	good := r.Header.Get("webhook-signature")
	for list, want := range map[string]bool{
		"v2,?? nonsense v1,AAAA  " + good: true, "v1,AAAA\n" + good: true, strings.Repeat("v1,AAAA ", 15) + good: true,
		strings.Repeat("v1,AAAA ", 16) + good: false, "": false, "v1,": false, "v2" + good[2:]: false, good[:len(good)-4]: false,
	} {
		r.Header["Webhook-Signature"] = strings.Split(list, "\n")
		if err := keys.Verify(r, body); (err == nil) != want {
			t.Errorf("%q: got %v", list, err)
		}
	}
}

func TestTheZeroValueOfAParameterIsNoID(t *testing.T) {
	for _, id := range []string{"", "0", "00000000-0000-0000-0000-000000000000"} {
		if got := signed(t, keysOf(t, webhook.NewSecret()), id).Header.Get("webhook-id"); !strings.HasPrefix(got, "msg_") {
			t.Errorf("%q became %q", id, got)
		}
	}
}

func FuzzNothingVerifiesWithoutTheKey(f *testing.F) {
	_, public := webhook.NewKeyPair()
	keys, other := keysOf(f, webhook.NewSecret(), public), webhook.NewSecret()
	r := signed(f, keysOf(f, other), "")
	f.Add(other, r.Header.Get("webhook-timestamp"), r.Header.Get("webhook-signature"))
	f.Add(public, "-9223372036854775808", "v1a,AAAA v1, ,")
	f.Fuzz(func(t *testing.T, key, timestamp, signature string) {
		_, _ = webhook.ParseKeys(key)
		header := http.Header{"Webhook-Id": {"a"}, "Webhook-Timestamp": {timestamp}, "Webhook-Signature": {signature}}
		if keys.Verify(&http.Request{Header: header}, body) == nil {
			t.Error("it was accepted")
		}
	})
}
