// Package side gives the code of charter and of its peers one interface. prepare generates the rest of the glue.
package side

import (
	"encoding/json"
	"net/http"
)

// Origin is where every request of the benchmark seems to go.
const Origin = "http://bench.test"

// Pair is the code of both generators for one contract.
type Pair struct{ Charter, Ogen Side }

// Side is the code of one generator for one contract.
type Side struct {
	// Codecs makes a codec for each schema that is a request's JSON body.
	Codecs map[string]func() Codec
	// Server accepts any credential. It answers a JSON body with itself, and other requests with answer.
	Server func(answer []byte) (http.Handler, error)
	// Calls has send make requests to such a server. For each, it returns a call of a client that
	// sends the values and credentials that the server decoded. It is nil if the code has no client.
	Calls func(answer []byte, send func(server http.Handler), over *http.Client) ([]Call, error)
}

// Call is a call of a generated client, with its arguments.
type Call struct {
	Do func() error
	// Result points to what Do last returned. It is nil if the operation answers nothing.
	Result any
}

// Answer is a JSON text, which is decoded when it is first used.
type Answer struct {
	Text  []byte
	value any
}

// Decoded returns an answer as a T.
func Decoded[T any](a *Answer) (T, error) {
	if value, ok := a.value.(T); ok {
		return value, nil
	}
	var value T
	err := json.Unmarshal(a.Text, &value)
	a.value = value
	return value, err
}
