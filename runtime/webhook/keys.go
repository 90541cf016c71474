package webhook

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	secretPrefix  = "whsec_"
	privatePrefix = "whsk_"
	publicPrefix  = "whpk_"

	// The specification asks for 24 bytes, but senders in wide use have issued 18.
	minSecretSize = 16
)

// key holds its bytes only in functions, so that printing it shows no secret.
type key struct {
	// version comes before each of the key's signatures.
	version string
	// sign is nil for a public key.
	sign      func(content []byte) []byte
	signedAny func(content []byte, signatures [][]byte) bool
}

// NewSecret returns a random secret, for one receiver to share with the sender.
func NewSecret() string {
	secret := make([]byte, sha256.Size)
	_, _ = rand.Read(secret) // it never fails
	return secretPrefix + base64.StdEncoding.EncodeToString(secret)
}

// NewKeyPair returns a random Ed25519 key for the sender, and the public key with which receivers verify.
func NewKeyPair() (private, public string) {
	publicKey, privateKey, _ := ed25519.GenerateKey(nil) // it never fails
	return privatePrefix + base64.StdEncoding.EncodeToString(privateKey), publicPrefix + base64.StdEncoding.EncodeToString(publicKey)
}

// ParseKeys reads secrets (whsec_, or base64 with no prefix), private keys (whsk_) and public keys (whpk_).
// To rotate, give the new key and the old one. An empty text is skipped, so the old one may be an unset variable.
func ParseKeys(texts ...string) (*Keys, error) {
	keys := new(Keys)
	for i, text := range texts {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		k, err := parseKey(text)
		if err != nil {
			return nil, fmt.Errorf("webhook key %d %w", i+1, err)
		}
		keys.list = append(keys.list, k)
	}
	if keys.list == nil {
		return nil, errNoKeys
	}
	return keys, nil
}

var errNoKeys = errors.New("there is no webhook key")

func parseKey(text string) (key, error) {
	prefix := text[:strings.IndexByte(text, '_')+1]
	raw, err := decodeBase64(text[len(prefix):])
	switch {
	case err != nil || !slices.Contains([]string{"", secretPrefix, privatePrefix, publicPrefix}, prefix):
		return key{}, errors.New("is not base64 after " + secretPrefix + ", " + privatePrefix + " or " + publicPrefix)
	case prefix == privatePrefix:
		return privateKey(raw)
	case prefix == publicPrefix:
		return publicKey(raw)
	}
	return secretKey(raw)
}

func decodeBase64(text string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
}

func secretKey(secret []byte) (key, error) {
	if len(secret) < minSecretSize {
		return key{}, fmt.Errorf("has %d bytes, and a secret needs at least %d", len(secret), minSecretSize)
	}
	sign := func(content []byte) []byte {
		mac := hmac.New(sha256.New, secret)
		mac.Write(content)
		return mac.Sum(nil)
	}
	return key{version: "v1", sign: sign, signedAny: func(content []byte, signatures [][]byte) bool {
		expected := sign(content)
		return slices.ContainsFunc(signatures, func(signature []byte) bool { return hmac.Equal(signature, expected) })
	}}, nil
}

// privateKey reads a seed, which the public key may follow.
func privateKey(raw []byte) (key, error) {
	if len(raw) != ed25519.SeedSize && len(raw) != ed25519.PrivateKeySize {
		return key{}, fmt.Errorf("has %d bytes, and a private key needs %d or %d", len(raw), ed25519.SeedSize, ed25519.PrivateKeySize)
	}
	private := ed25519.NewKeyFromSeed(raw[:ed25519.SeedSize])
	if !hmac.Equal(private[:len(raw)], raw) {
		return key{}, errors.New("does not end with its own public key")
	}
	k, err := publicKey(private[ed25519.SeedSize:])
	k.sign = func(content []byte) []byte { return ed25519.Sign(private, content) }
	return k, err
}

func publicKey(public []byte) (key, error) {
	if len(public) != ed25519.PublicKeySize {
		return key{}, fmt.Errorf("has %d bytes, and a public key needs %d", len(public), ed25519.PublicKeySize)
	}
	return key{version: "v1a", signedAny: func(content []byte, signatures [][]byte) bool {
		return slices.ContainsFunc(signatures, func(signature []byte) bool { return ed25519.Verify(public, content, signature) })
	}}, nil
}
