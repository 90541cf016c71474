package webhook

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
)

const (
	idHeader        = "Webhook-Id"
	timestampHeader = "Webhook-Timestamp"
	signatureHeader = "Webhook-Signature"

	defaultWindow = 5 * time.Minute
	// maxSignatures bounds the work of a request, since Ed25519 reads the body again for each.
	maxSignatures = 16
)

// Keys sign and verify as the Standard Webhooks specification says. [ParseKeys] makes them. They are safe for concurrent use.
type Keys struct {
	// Window is how far a message's timestamp may be from the receiver's clock, either way. The default is five minutes.
	Window time.Duration

	list []key
}

// Sign is a [Signer]. It sets the timestamp, and a signature for each key. It keeps the ID that
// [WithID] or a parameter gave, and otherwise makes a random one.
func (k *Keys) Sign(r *http.Request, body []byte) error {
	if len(k.list) == 0 {
		return errNoKeys
	}
	id := r.Header.Get(idHeader)
	if isUnset(id) {
		id = "msg_" + rand.Text()
	}
	if strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' || c == '.' }) {
		return fmt.Errorf("the webhook ID %q must be printable ASCII, with no space and no dot", id)
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	content := signedContent(id, timestamp, body)
	var signatures []string
	for _, key := range k.list {
		if key.sign == nil {
			return errors.New("a public key cannot sign")
		}
		signatures = append(signatures, key.version+","+base64.StdEncoding.EncodeToString(key.sign(content)))
	}
	r.Header.Set(idHeader, id)
	r.Header.Set(timestampHeader, timestamp)
	r.Header.Set(signatureHeader, strings.Join(signatures, " "))
	return nil
}

// isUnset reports whether id is the zero value of a required parameter. Receivers would drop
// every message after the first as a repeat of it.
func isUnset(id string) bool {
	return id == "" || id == "0" || id == "00000000-0000-0000-0000-000000000000"
}

func signedContent(id, timestamp string, body []byte) []byte {
	return slices.Concat([]byte(id+"."+timestamp+"."), body)
}

// Verify is a [Verifier]. It accepts a message that one of the keys signed within the window.
func (k *Keys) Verify(r *http.Request, body []byte) error {
	for _, name := range []string{idHeader, timestampHeader} {
		// A second line would reach the handler as part of the value, although it is not signed.
		if lines := r.Header[name]; len(lines) != 1 || lines[0] == "" {
			return refusal("The request must have one " + strings.ToLower(name) + " header.")
		}
	}
	timestamp, window := r.Header.Get(timestampHeader), cmp.Or(k.Window, defaultWindow)
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil {
		return refusal("The webhook-timestamp header must be a number of seconds since 1970.")
	}
	if time.Since(time.Unix(seconds, 0)).Abs() > window {
		return refusal("The webhook-timestamp header is more than " + window.String() + " from the receiver's clock.")
	}
	signatures, err := signaturesOf(r.Header)
	if err != nil {
		return err
	}
	content := signedContent(r.Header.Get(idHeader), timestamp, body)
	if !slices.ContainsFunc(k.list, func(key key) bool { return key.signedAny(content, signatures[key.version]) }) {
		return refusal("The webhook-signature header has no valid signature.")
	}
	return nil
}

// signaturesOf returns a request's signatures by version. It skips malformed ones, which may be of a later version.
func signaturesOf(header http.Header) (map[string][][]byte, error) {
	byVersion, count := map[string][][]byte{}, 0
	for field := range strings.FieldsSeq(strings.Join(header[signatureHeader], " ")) {
		count++
		if count > maxSignatures {
			return nil, refusal("The webhook-signature header has more than " + strconv.Itoa(maxSignatures) + " signatures.")
		}
		version, text, _ := strings.Cut(field, ",")
		if signature, err := decodeBase64(text); err == nil {
			byVersion[version] = append(byVersion[version], signature)
		}
	}
	if count == 0 {
		return nil, refusal("The request must have a webhook-signature header.")
	}
	return byVersion, nil
}

func refusal(detail string) error { return runtime.ErrUnauthenticated.WithDetail(detail) }
