// Package workload holds the contracts and messages of the benchmark. Those in this package are invented.
// Real ones are other people's work, and are read from folders that variables name.
//
// To add an input, write a contract NAME.yaml and a list of [Input] in NAME.inputs.json, here or in the folder of payloads.
package workload

import (
	"embed"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

//go:embed *.yaml *.inputs.json bodies
var files embed.FS

// These environment variables name the folders that the program collect writes.
const (
	// DocumentsVariable's folder has a contract, openapi.json, and SCHEMA.json for the schema of each request body.
	// The held-out documents are in its HeldOutFolder.
	DocumentsVariable = "CHARTER_DOCUMENTS"
	// PayloadsVariable's folder has pairs of NAME.yaml and NAME.inputs.json.
	PayloadsVariable = "CHARTER_PAYLOADS"
	// ContractsVariable's folder has contracts to generate and compile.
	ContractsVariable = "CHARTER_CONTRACTS"
)

// InputsSuffix ends the name of a file that lists the inputs of a contract.
const InputsSuffix = ".inputs.json"

// HeldOutFolder is the folder, in that of the documents, of those that charter was not tuned on.
const HeldOutFolder = "held-out"

// Kind says what most of the work on an input is.
type Kind string

// The kinds of input.
const (
	JSON       Kind = "json"
	Parameters Kind = "parameters"
	Form       Kind = "form"
	Routes     Kind = "routes"
)

// Input is a list of messages to one contract. A round cycles through them.
type Input struct {
	Name     string
	Contract string `json:"-"`
	Kind     Kind
	// Status is what each message must get.
	Status int
	// Schema names the schema of a JSON body, which is answered with itself.
	Schema string `json:",omitempty"`
	// Answer is the JSON that a message of another kind gets, if any.
	Answer Text `json:",omitempty"`
	// ServerOnly leaves the input out of the rows for encoding and for clients.
	ServerOnly bool `json:",omitempty"`
	// HeldOut is set if charter was not tuned on the input.
	HeldOut  bool `json:",omitempty"`
	Messages []Message
}

// Message is one request.
type Message struct {
	Method, Target string
	Headers        map[string]string `json:",omitempty"`
	Body           Text              `json:",omitempty"`
}

// Text is bytes that JSON holds as a string, and not as base64.
type Text []byte

// MarshalText returns t.
func (t Text) MarshalText() ([]byte, error) { return t, nil }

// UnmarshalText copies text.
func (t *Text) UnmarshalText(text []byte) error {
	*t = slices.Clone(text)
	return nil
}

// Post returns an input that sends JSON bodies to an operation that echoes them.
func Post(name, contract, target, schema string, bodies ...Text) Input {
	in := Input{Name: name, Contract: contract, Kind: JSON, Status: http.StatusOK, Schema: schema}
	for _, body := range bodies {
		in.Messages = append(in.Messages, Message{Method: "POST", Target: target, Headers: map[string]string{"Content-Type": "application/json"}, Body: body})
	}
	return in
}

// Refused returns the input, marked as one whose messages are invalid.
func (in Input) Refused() Input {
	in.Status = http.StatusBadRequest
	return in.serverOnly()
}

func (in Input) serverOnly() Input {
	in.ServerOnly = true
	return in
}

// AnswerTo returns the body of the answer to a valid message.
func (in Input) AnswerTo(m Message) []byte {
	if in.Kind == JSON {
		return m.Body
	}
	return in.Answer
}

// All returns every input. Callers must not change the list.
var All = sync.OnceValue(func() []Input {
	inputs := append(tuned(), listedIn(files)...)
	if folder := os.Getenv(PayloadsVariable); folder != "" {
		must(os.Stat(folder))
		inputs = append(inputs, listedIn(os.DirFS(folder))...)
	}
	return inputs
})

func listedIn(folder fs.FS) (inputs []Input) {
	for _, name := range must(fs.Glob(folder, "*"+InputsSuffix)) {
		var listed []Input
		if err := json.Unmarshal(must(fs.ReadFile(folder, name)), &listed); err != nil {
			panic(name + ": " + err.Error())
		}
		for _, in := range listed {
			in.Contract = strings.TrimSuffix(name, InputsSuffix)
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// Contract returns the text of the contract that an input names.
func Contract(name string) []byte {
	switch name {
	case "routes":
		return routes()
	case "payloads":
		return payloadsContract()
	}
	if text, err := files.ReadFile(name + ".yaml"); err == nil {
		return text
	}
	return must(os.ReadFile(filepath.Join(os.Getenv(PayloadsVariable), name+".yaml")))
}

func file(name string) []byte { return must(files.ReadFile(name)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
