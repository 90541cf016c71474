// Package auth issues and verifies the bearer tokens that name a caller.
package auth

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// KeyVariable names the environment variable from which the commands read the key.
const KeyVariable = "PLATFORM_KEY"

const (
	minKeyLength  = 32 // the size of HS256's hash, as RFC 7518 demands
	maxNameLength = 255
)

// Caller is the user who makes a request.
type Caller struct {
	User, Organisation string
	// Expires is when the token expires.
	Expires time.Time
}

// Key signs and verifies tokens. All nodes share it.
type Key struct{ secret []byte }

// NewKey returns the key for a secret of at least 32 bytes.
func NewKey(secret string) (*Key, error) {
	if len(secret) < minKeyLength {
		return nil, fmt.Errorf("%s must hold a secret of at least %d bytes, such as `openssl rand -hex 32` prints", KeyVariable, minKeyLength)
	}
	return &Key{[]byte(secret)}, nil
}

// Issue returns a token for caller.
func (k *Key) Issue(caller Caller) (string, error) {
	c := claims{Organisation: caller.Organisation}
	c.Subject, c.ExpiresAt = caller.User, jwt.NewNumericDate(caller.Expires)
	if err := c.Validate(); err != nil {
		return "", err
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, c).SignedString(k.secret)
}

// Verify returns the caller whom token names, if this key signed it and it has not expired.
func (k *Key) Verify(token string) (Caller, error) {
	var c claims
	_, err := jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return k.secret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired())
	if err != nil {
		return Caller{}, err
	}
	return Caller{User: c.Subject, Organisation: c.Organisation, Expires: c.ExpiresAt.Time}, nil
}

type claims struct {
	jwt.RegisteredClaims
	Organisation string `json:"org"`
}

// Validate accepts only names that both databases can store and index. The JWT parser calls it.
func (c claims) Validate() error {
	for _, name := range []string{c.Subject, c.Organisation} {
		if name == "" || len(name) > maxNameLength || strings.ContainsRune(name, 0) {
			return errors.New("a token names a user and an organisation, each in 1 to 255 bytes with no NUL")
		}
	}
	return nil
}
