package gen_test

import (
	"testing"

	"github.com/charter/charter/gen/internal/gentest"
)

const initializedContract = `
openapi: 3.1.0
info: {title: Shop, version: "1"}
x-charter-errors:
  OVER: {status: 422, details: {$ref: '#/components/schemas/Order'}}
paths:
  /orders:
    post:
      operationId: addOrder
      requestBody: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
      responses: {'204': {description: Done.}}
components:
  schemas:
    Order:
      type: object
      required: [item]
      properties:
        item: {type: string, minLength: 1}
        parts: {type: object, additionalProperties: {$ref: '#/components/schemas/Order'}}
`

// Go orders the initializers of variables only by the names that they mention, and runs them before any init function.
func TestTypesWorkInTheInitializersOfTheirOwnPackage(t *testing.T) {
	t.Parallel()
	files := generateText(t, initializedContract).Files
	const head = `package api

import ("context"; "encoding/json"; "fmt"; "net/http/httptest"; "strings")

var _, _, _ = json.Valid, httptest.NewRequest, strings.NewReader

type shop struct{}

func (shop) AddOrder(context.Context, *Order) error { return nil }

var Result = fmt.Sprint(func() any {`
	cases := []struct{ name, body, want string }{
		{"unmarshal", "return json.Unmarshal([]byte(`{\"item\":\"a\",\"parts\":{\"b\":{\"item\":\"\"}}}`), new(Order)) != nil", "true"},
		{"recursive", "return strings.Contains(fmt.Sprint(new(Order).UnmarshalJSON([]byte(`{\"item\":\"a\",\"parts\":{\"b\":{}}}`))), `/parts/b`)", "true"},
		{"marshal", `text, _ := json.Marshal(Order{Item: "a"}); return string(text)`, `{"item":"a"}`},
		{"details", `order, _ := ErrOver.Details(ErrOver.With(Order{Item: "a"})); return order.Item`, "a"},
		{"client", `c, _ := NewClient("http://localhost"); return strings.Contains(c.AddOrder(context.Background(), &Order{}).Error(), "/item")`, "true"},
		{"server", "w, r := httptest.NewRecorder(), httptest.NewRequest(`POST`, `/orders`, strings.NewReader(`{\"item\":\"a\"}`))\n" +
			"r.Header.Set(`Content-Type`, `application/json`); NewServer(shop{}).ServeHTTP(w, r); return w.Code", "204"},
	}
	module := gentest.New(t)
	var imports, prints, want string
	for _, c := range cases {
		module.Write(c.name, files)
		module.Write(c.name, map[string][]byte{"a.go": []byte(head + c.body + "}())\n")})
		imports += "import " + c.name + ` "example.test/app/` + c.name + "\"\n"
		prints += "fmt.Println(" + c.name + ".Result)\n"
		want += c.want + "\n"
	}
	module.Write(".", map[string][]byte{"main.go": []byte("package main\nimport \"fmt\"\n" + imports + "func main() {\n" + prints + "}\n")})
	if got := string(module.Go(nil, "run", ".")); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
