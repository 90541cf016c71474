package auth_test

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/charter/charter/examples/platform/internal/auth"
)

var secret = strings.Repeat("s", 32)

func TestTokenNamesItsCaller(t *testing.T) {
	key, _ := auth.NewKey(secret)
	want := auth.Caller{User: "u1", Organisation: "o1", Expires: time.Unix(time.Now().Unix()+3600, 0)}
	token, err := key.Issue(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := key.Verify(token); got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if _, err := key.Issue(auth.Caller{User: "u1"}); err == nil {
		t.Error("a token was issued with no organisation")
	}
}

func TestShortSecretIsRefused(t *testing.T) {
	if _, err := auth.NewKey(secret[1:]); err == nil {
		t.Error("31 bytes made a key")
	}
}

func TestBadTokensAreRefused(t *testing.T) {
	sign := func(method jwt.SigningMethod, key any, claim string, value any) string {
		claims := jwt.MapClaims{"sub": "u1", "org": "o1", "exp": time.Now().Unix() + 3600}
		claims[claim] = value
		if value == nil {
			delete(claims, claim)
		}
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		if err != nil {
			t.Fatal(err)
		}
		return token
	}
	key, _ := auth.NewKey(secret)
	hs256, ours := jwt.SigningMethodHS256, []byte(secret)
	if _, err := key.Verify(sign(hs256, ours, "", nil)); err != nil {
		t.Fatalf("the sound token: %v", err)
	}
	for name, token := range map[string]string{
		"garbage":         "a.b.c",
		"another key":     sign(hs256, []byte(secret+"x"), "", nil),
		"another method":  sign(jwt.SigningMethodHS512, ours, "", nil),
		"unsigned":        sign(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", nil),
		"expired":         sign(hs256, ours, "exp", time.Now().Unix()-1),
		"never expires":   sign(hs256, ours, "exp", nil),
		"no user":         sign(hs256, ours, "sub", nil),
		"no organisation": sign(hs256, ours, "org", nil),
		"long name":       sign(hs256, ours, "org", strings.Repeat("o", 256)),
		"NUL":             sign(hs256, ours, "sub", "u\x00"),
	} {
		if caller, err := key.Verify(token); err == nil {
			t.Errorf("%s: accepted as %+v", name, caller)
		}
	}
}
